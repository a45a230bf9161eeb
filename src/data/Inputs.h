#pragma once

#include "data/Clips.h"
#include "data/FileTree.h"

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

/// Each input that is a file, and those that `filesOf` picks under each folder, all in Validation. An id is the path as
/// given. A folder that holds no `wanted`, such as "sound files", is added to `problems`.
std::vector<ListedClip> listInputs(std::span<const std::filesystem::path> inputs,
                                   std::vector<std::string> (*filesOf)(const FileTree&), std::string_view wanted,
                                   std::vector<Problem>& problems, const Job& job);

} // namespace headroom
