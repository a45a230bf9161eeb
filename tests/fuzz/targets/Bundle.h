#pragma once

#include <map>
#include <string>
#include <string_view>

// A fuzzer's input is one string, and most parsers read a folder. So an input is a bundle of files, each under a line
// "==> NAME <==", as `tail -n +1 *` prints them.

namespace headroom::fuzz {

/// Contents, by path.
using Files = std::map<std::string, std::string>;

std::string bundled(const Files& files);

/// Leaves out a file whose name could lead out of a folder.
Files unbundled(std::string_view bundle);

} // namespace headroom::fuzz
