#pragma once

#include "engine/nn/Packed.h"

#include <cstdint>
#include <optional>

namespace headroom {

struct Attention {
    /// Each sequence attends to itself. `qkv` is [rows, 3 * width], and the result [rows, width].
    at::Tensor within(const at::Tensor& qkv, Lengths lengths) const;

    /// Each sequence of `queries`, [rows, width], attends to its own of `keysValues`, [other rows, 2 * width].
    at::Tensor across(const at::Tensor& queries, Lengths lengths, const PackedStates& keysValues) const;

    /// Likewise for sequences of one length, to what a DecoderCache holds: [sequences, keys, 2 * width].
    at::Tensor toCached(const at::Tensor& queries, const at::Tensor& keysValues) const;

    std::int64_t heads = 1;
    double dropout = 0;
    /// No query sees a later key. There are then as many queries as keys, or there is only the last.
    bool causal = false;
    std::optional<double> scale; ///< of the scores; by default, one over the root of a head's width
    /// Added to the scores, where it is defined: [heads, queries, keys] for the longest sequence. It does its own
    /// masking.
    at::Tensor bias;
};

} // namespace headroom
