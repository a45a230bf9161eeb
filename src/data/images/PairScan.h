#pragma once

#include "core/Job.h"
#include "data/Clips.h"
#include "data/images/MaskCensus.h"
#include "data/images/PictureReader.h"

#include <span>
#include <string>
#include <vector>

namespace headroom {

/// What reading an image's header and all of its mask showed.
struct PairFacts {
    ImageInfo image;          ///< for a streamed row, with its mask's size
    ImageInfo mask;           ///< before it is lined up
    MaskCensus census;        ///< after it is; empty if it cannot be
    std::uint64_t digest = 0; ///< of the image of a local row
    std::string fault;        ///< why one of them cannot be read
    bool isFaultOfMask = false;
};

/// One for each clip. It holds a mask a thread, and reads only the pairs that have changed since it last did.
std::vector<PairFacts> scanPairs(std::span<const ListedClip> clips, const PictureReader& reader, const Job& job);

} // namespace headroom
