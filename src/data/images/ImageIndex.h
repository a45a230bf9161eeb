#pragma once

#include "data/SourceClips.h"

#include <memory>
#include <span>
#include <vector>

namespace headroom {

struct MaskContents;

/// Reads the masks, leaves out the pairs that cannot be used, and gives the others their sizes and blocks. Null if none
/// is left.
std::shared_ptr<const MaskContents> scanImages(Dataset& dataset, std::vector<ListedClip>& clips,
                                               std::span<const SourceClips> sources, const Options& options,
                                               const Job& job);

/// Gives the data set its classes, its entries' labels and its ImageData. It comes after the split, which would hold
/// out far too much or too little if it had to share out every class of every image.
void labelImages(Dataset& dataset, const MaskContents& masks);

} // namespace headroom
