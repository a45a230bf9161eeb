#pragma once

#include "data/FileTree.h"
#include "data/Listing.h"

namespace headroom {

/// Gives the rows that have no split the one that a list names them in: Pascal VOC's ImageSets/Segmentation/val.txt, or
/// any train.txt with an image a line. Beside a list of train, those that none names are "unlisted".
void applySplitLists(Listing& listing, const FileTree& tree);

} // namespace headroom
