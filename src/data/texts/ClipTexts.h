#pragma once

#include "data/SourceClips.h"

#include <span>
#include <vector>

namespace headroom {

/// Copies each clip's texts from the listing of its source into the data set's store, and names their languages.
/// Where the output is text, `relabel` replaces that. Those without an input, and pairs without an output, are reported
/// and left out.
void storeTexts(Dataset& dataset, std::vector<ListedClip>& clips, std::span<const SourceClips> sources,
                const Options& options, const Job& job);

} // namespace headroom
