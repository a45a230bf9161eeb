#pragma once

#include "core/Options.h"
#include "data/Source.h"

#include <string>
#include <string_view>
#include <vector>

namespace headroom {

/// The source's likeliest table of texts, and after it those that are parts of one whole with it. None if no `task` is
/// given and one of them names sound files. Adds to `problems` the tables that it passes over.
std::vector<std::string> chooseTextTables(const Source& source, const Options& options, std::vector<Problem>& problems);

/// The split that a file's name or folder stands for, as in dev.tsv, newstest.en or test_2016.de; empty for none.
std::string splitOfTextFile(const std::string& file, const Options& options);

/// Whether `subset` is one or more whole words of the path.
bool isOfSubset(std::string_view path, std::string_view subset);

} // namespace headroom
