#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace headroom {

/// Up to 101 of some sorted values, at evenly spaced ranks from the first to the last.
template <typename Value>
std::vector<Value> evenRanks(const std::vector<Value>& sorted)
{
    std::vector<Value> ranks(std::min<std::size_t>(sorted.size(), 101));
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
        ranks[rank] = sorted[rank * (sorted.size() - 1) / std::max<std::size_t>(ranks.size() - 1, 1)];
    }
    return ranks;
}

/// How the lengths on one side of the training examples are spread, in frames or tokens. All 0 for a side that a task
/// does not have.
struct LengthSpread {
    /// The most that a micro-batch of up to this many examples may hold. Long examples that happen to meet are parted,
    /// so memory need not be set aside for a micro-batch of nothing but the longest.
    std::int64_t limit(std::int64_t examples) const;
    /// The lengths in the micro-batch that takes the most memory within that limit.
    std::vector<std::int64_t> worst(std::int64_t examples) const;

    std::int64_t shortest = 0; ///< as long as can be, where the lengths are guesses
    std::int64_t mean = 0;
    std::int64_t longest = 0;
};

/// Likewise for the validation examples, whose batches are never parted.
struct EvaluatedLengths {
    /// Has as much in all as the longest examples that there are, and the very longest among it.
    std::vector<std::int64_t> worst(std::int64_t examples) const;

    std::vector<std::int64_t> longest{0}; ///< falling; the last stands for all the rest
    std::int64_t usual = 0;               ///< at which a batch is timed
    double total = 0;                     ///< of one evaluation
};

} // namespace headroom
