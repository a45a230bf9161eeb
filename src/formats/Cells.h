#pragma once

#include <string>

namespace headroom {

/// A spreadsheet runs a cell such as =1+1, unless an apostrophe comes first. A number such as -1 is left alone.
std::string asInertText(const std::string& text);

/// Inert, and quoted where it needs to be.
std::string csvCell(const std::string& text);

} // namespace headroom
