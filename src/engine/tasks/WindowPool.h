#pragma once

#include "data/Batches.h"

#include <cstdint>
#include <span>
#include <vector>

namespace headroom {

/// Joins the outputs for a clip's windows as they come, and keeps one number a class. With one label a clip, a class's
/// probability is its mean over the windows; with several, its highest.
class WindowPool {
public:
    explicit WindowPool(bool multiLabel);

    /// `outputs` are Classification's, for one example. True if they complete its clip, which the functions below
    /// then describe. A clip that misses a window is never complete.
    bool add(const PreparedExample& example, std::span<const float> outputs);

    std::vector<float> probabilities() const;
    /// Cross-entropy, or with several labels the mean of the classes' binary ones.
    double loss(const ClassTarget& target) const;

private:
    bool m_multiLabel;
    std::int64_t m_row = -1;
    std::int64_t m_windows = 0;   ///< so far
    std::vector<double> m_pooled; ///< the highest logits, or the logs of the sums of the probabilities
};

} // namespace headroom
