#pragma once

#include "engine/cpu/Matrix.h"

#include <cstdint>
#include <vector>

namespace headroom::cpu {

/// Room for intermediate values, which belongs to the thread that made it. It grows, until releaseScratch().
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    /// Begins on a cache line. What it held before is lost.
    float* values(std::int64_t count);
    /// Its rows begin on cache lines, an odd number of them apart, so that they do not evict each other.
    OutputMatrix matrix(std::int64_t rows, std::int64_t columns);

private:
    std::vector<float> m_values;
};

/// Frees that of the calling thread, and of libtorch's threads that work for it. Returns the bytes.
std::int64_t releaseScratch();

} // namespace headroom::cpu
