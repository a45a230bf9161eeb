#pragma once

#include "engine/cpu/Matrix.h"
#include "engine/cpu/Scratch.h"

// Matrix products in fp32. libtorch's take whole tensors, where attention has small blocks that share a factor, and
// come from MKL, which is tuned for Intel's processors alone.

namespace headroom::cpu {

/// What a product is added to.
struct Start {
    bool fromResult = false;     ///< what the result holds; else zero,
    const float* bias = nullptr; ///< or, if there is one, this row
};

/// The right factor of several products, laid out in the order in which they read it.
class PackedFactor {
public:
    void pack(const Matrix& right);

    /// The shapes may take only its first rows and columns. On the calling thread.
    void multiply(const Matrix& left, const OutputMatrix& result, Start start = {}) const;

private:
    Scratch m_scratch;
    const float* m_panels = nullptr; ///< each a tile wide, and of all the rows
    std::int64_t m_rows = 0;
};

/// Whether large products too are quicker here than in libtorch. HEADROOM_PRODUCTS, `own` or `libtorch`, overrules it.
bool outrunsLibtorch();

/// On the calling thread.
void multiply(const Matrix& left, const Matrix& right, const OutputMatrix& result, Start start = {});
/// On libtorch's threads. The result is the same, bit for bit.
void multiplyInParallel(const Matrix& left, const Matrix& right, const OutputMatrix& result, Start start = {});

} // namespace headroom::cpu
