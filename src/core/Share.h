#pragma once

#include <cstdint>
#include <span>

namespace headroom {

/// One rank's part of a list that ranks divide among them. The parts lie in the ranks' order and differ in size by one
/// at most, and none is larger than rank 0's. The default is all of it.
struct Share {
    int rank = 0;
    int ranks = 1;

    std::int64_t first(std::int64_t count) const { return ((count * rank) + ranks - 1) / ranks; }
    std::int64_t size(std::int64_t count) const
    {
        return Share{.rank = rank + 1, .ranks = ranks}.first(count) - first(count);
    }
    std::int64_t largest(std::int64_t count) const { return Share{.ranks = ranks}.size(count); }

    std::span<const std::int64_t> of(std::span<const std::int64_t> rows) const
    {
        return rows.subspan(first(std::ssize(rows)), size(std::ssize(rows)));
    }
};

/// Where a rank stands in its job. The default is that of a program that runs alone.
struct Seat {
    Share share;
    int ranksOnMachine = 1;
    int placeOnMachine = 0; ///< among those
};

} // namespace headroom
