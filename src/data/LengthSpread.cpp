#include "data/LengthSpread.h"

#include "core/Units.h"

#include <algorithm>

namespace headroom {

std::int64_t LengthSpread::limit(std::int64_t examples) const
{
    const std::int64_t usual = examples * (mean + (mean / 8));
    return std::clamp(usual, longest + ((examples - 1) * shortest), examples * longest);
}

std::vector<std::int64_t> LengthSpread::worst(std::int64_t examples) const
{
    std::int64_t spare = limit(examples) - (examples * shortest);
    std::vector<std::int64_t> lengths(examples, shortest);
    for (std::int64_t& length : lengths) {
        const std::int64_t added = std::min(spare, longest - shortest);
        length += added;
        spare -= added;
    }
    return lengths;
}

std::vector<std::int64_t> EvaluatedLengths::worst(std::int64_t examples) const
{
    // The others are made equal, as a rehearsal then needs one call for them all.
    std::int64_t others = 0;
    for (std::int64_t rank = 1; rank < examples; ++rank) {
        others += longest[std::min(rank, std::ssize(longest) - 1)];
    }
    std::vector lengths(examples, divideUp(others, std::max<std::int64_t>(examples - 1, 1)));
    if (examples > 0) {
        lengths.front() = longest.front();
    }
    return lengths;
}

} // namespace headroom
