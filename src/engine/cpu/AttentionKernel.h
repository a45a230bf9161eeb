#pragma once

#include "engine/cpu/DropMask.h"
#include "engine/cpu/Matrix.h"

#include <cstdint>
#include <vector>

namespace headroom::cpu {

/// The rows of one sequence's queries, and of the keys and values that they attend to.
struct AttentionSpan {
    std::int64_t firstQuery = 0;
    std::int64_t queries = 0;
    std::int64_t firstKey = 0;
    std::int64_t keys = 0;
};

/// Attention over sequences of any lengths, a block of scores at a time. Unlike libtorch's fused kernel it has dropout,
/// and a gradient for the bias. It runs on libtorch's threads, and the result does not depend on their number.
struct AttentionKernel {
    /// Each is [rows, heads * a head's width].
    template <typename View>
    struct Three {
        View queries;
        View keys;
        View values;
    };

    /// `logTotals` is [query rows, heads]: of each softmax's exponentials.
    void forward(const OutputMatrix& output, const OutputMatrix& logTotals) const;

    /// Takes what forward() gave, and writes each span's rows of `gradients`. It adds to `ofBias`, unless that is
    /// empty.
    void backward(const Matrix& output, const Matrix& logTotals, const Matrix& ofOutput,
                  const Three<OutputMatrix>& gradients, const OutputMatrix& ofBias) const;

    Three<Matrix> inputs;
    std::vector<AttentionSpan> spans;
    std::int64_t heads = 1;
    float scale = 1;
    bool causal = false; ///< the queries are then the last of the keys
    DropMask dropout;
    Matrix bias; ///< [heads * the most queries, the most keys], or empty
};

} // namespace headroom::cpu
