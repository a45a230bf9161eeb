#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <utility>

namespace headroom {

/// What a draw is for, so that no two uses of one seed are correlated. Stored runs depend on the values: only append.
enum class Stream : std::uint8_t {
    Split,
    Subset,
    Order,
    Augment,
    Mixup,
    Weights,
    Dropout,
    LayerDrop,
    Mask,
    Demo,
    DropPath,
    Bootstrap
};

/// SplitMix64 with distributions of its own, because the standard library's differ between implementations.
/// It is named by a place, such as {step, example}, so a draw never depends on which thread came first.
class Random {
public:
    Random(std::uint64_t seed, Stream stream, std::initializer_list<std::int64_t> place = {});

    std::uint64_t next();
    /// In [0, bound); `bound` is positive.
    std::int64_t below(std::int64_t bound);
    /// In [low, high).
    double uniform(double low = 0, double high = 1);
    double normal();
    /// From Beta(alpha, alpha).
    double beta(double alpha);

    template <typename T>
    void shuffle(std::span<T> values)
    {
        for (std::int64_t count = std::ssize(values); count > 1; --count) {
            std::swap(values[count - 1], values[below(count)]);
        }
    }

private:
    std::uint64_t m_state;
};

} // namespace headroom
