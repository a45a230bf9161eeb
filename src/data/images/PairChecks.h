#pragma once

#include "data/images/ClassNames.h"
#include "data/images/PairScan.h"

#include <vector>

namespace headroom {

/// How all the masks of a data set are read.
enum class MaskStyle : std::uint8_t {
    Values,        ///< grey levels or palette indices
    Colours,       ///< a grey level then stands for its colour too
    BlackAndWhite, ///< with soft edges, so each level counts as the nearer of 0 and 255
};

/// Reports the pairs that cannot be learned from, and takes them out of both `clips` and `facts`. Notes those that are
/// in doubt.
MaskStyle siftPairs(std::vector<ListedClip>& clips, std::vector<PairFacts>& facts, const ClassNames& names,
                    std::vector<Problem>& problems);

/// Adds `problem` once for all these examples, if there are any, and says in its message which they are.
void reportTogether(std::vector<Problem>& problems, Problem problem, std::vector<std::string> ids);

} // namespace headroom
