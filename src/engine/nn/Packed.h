#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <span>
#include <vector>

namespace headroom {

/// The lengths of sequences that lie end to end in one [rows, width] tensor. Nothing is padded, so no arithmetic is
/// spent on padding, and no example can feel its neighbours.
using Lengths = std::span<const std::int64_t>;

/// A few rows at one end of each sequence, such as a head reads.
struct Ends {
    static Ends first(std::int64_t count = 1) { return {.count = count}; }
    static Ends last() { return {.count = 1, .isLast = true}; }

    /// [sequences * count, width].
    at::Tensor of(const at::Tensor& rows, Lengths lengths) const;

    std::int64_t count = 1;
    bool isLast = false;
};

/// Sequences of vectors, end to end.
struct PackedStates {
    /// [sequences, width], each of these.
    at::Tensor means() const;
    at::Tensor lasts() const;

    at::Tensor rows; ///< [rows, width]
    std::vector<std::int64_t> lengths;
};

/// Sequences of token ids, end to end. They stay in host memory, where a dry run can read them too.
struct PackedTokens {
    void add(std::span<const std::int64_t> sequence);
    std::vector<std::span<const std::int64_t>> sequences() const;
    /// Each token's place in its own sequence, counted from `first`.
    std::vector<std::int64_t> positions(std::int64_t first = 0) const;
    /// Throws BadInput if there is no sequence, or one is empty or longer than `longest`.
    void checkLengths(std::int64_t longest) const;

    std::vector<std::int64_t> ids;
    std::vector<std::int64_t> lengths;
    std::vector<std::int64_t>
        types; ///< for each id, which text of a pair it is from; may be empty if there are no pairs
};

/// As a tensor of int64.
at::Tensor indexTensor(std::span<const std::int64_t> indices, at::Device device);

} // namespace headroom
