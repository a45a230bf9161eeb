#pragma once

#include "core/Json.h"
#include "data/Dataset.h"

#include <filesystem>
#include <vector>

namespace headroom {

/// Copies the texts that the run uses to a file beside `index`, and adds to the index's `header` what tells of them.
/// Returns each entry's place in the copy; negative for one that is not in it.
std::vector<std::int64_t> freezeTexts(const Dataset& dataset, const std::filesystem::path& index, Json& header);

/// Gives the data set its task, its languages and that file as its texts. Throws BadInput if the file is damaged.
void thawTexts(Dataset& dataset, const std::filesystem::path& index, const Json& header);

} // namespace headroom
