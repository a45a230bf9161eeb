#pragma once

#include "core/Options.h"
#include "data/Source.h"
#include "data/tables/SoundTable.h"

#include <vector>

namespace headroom {

/// Reads the source's best table, and after it those that are parts of one whole with it: other splits, or its
/// namesakes in other folders. Empty if no table describes the sound. Adds to `problems` those that it passes over,
/// but for JSON and text files that were never meant as tables.
std::vector<SoundTable> chooseTables(const Source& source, const Options& options, const Job& job,
                                     std::vector<Problem>& problems);

/// Says that `table` is not read.
Problem passedOverFor(const std::string& chosen, const std::string& table);

/// Its splits list only some of the clips, by design.
bool isCommonVoice(const SoundTable& table);

} // namespace headroom
