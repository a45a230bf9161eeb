#pragma once

#include "data/SourceClips.h"

#include <span>
#include <vector>

// `exclude`, and the edits that miss. Labels.h applies those of the labels.

namespace headroom {

/// Warns of each id or class that an edit names and the data lacks. The data set has its `originalClasses`.
void reportStaleEdits(Dataset& dataset, std::span<const SourceClips> sources, const Options& options);

/// Takes out the clips that `exclude` names, or whose files it names. Throws BadInput if that leaves none.
void excludeClips(Dataset& dataset, std::vector<ListedClip>& clips, const Options& options);

} // namespace headroom
