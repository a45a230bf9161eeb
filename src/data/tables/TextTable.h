#pragma once

#include "core/Options.h"
#include "data/Listing.h"

#include <filesystem>
#include <string>
#include <vector>

namespace headroom {

/// A table whose rows hold texts.
struct TextTable {
    std::vector<Column> columns;      ///< named as a SoundTable's
    std::vector<std::int64_t> places; ///< a row each: its line, or in a .json file its number; both from 1
    std::vector<Problem> problems;
};

/// Finds the header, if there is one. A plain text file with no columns has a text on each line.
/// Throws BadInput that names it.
TextTable readTextTable(const std::filesystem::path& root, const std::string& name, const Options& options);

} // namespace headroom
