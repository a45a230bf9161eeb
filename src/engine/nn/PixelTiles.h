#pragma once

#include "core/Pixels.h"

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <vector>

namespace headroom {

/// The loss and the argmax of coarse logits, as if those had been enlarged bilinearly to a mask's size. Only a few rows
/// of the enlargement ever exist. Labels are int16, with -1 for an ignored pixel.
struct PixelTiles {
    struct Verdict {
        at::Tensor labels;  ///< [height, width]: the likeliest class; the first, of several as likely
        at::Tensor lossSum; ///< with no class weights or smoothing; 0 where there is no truth
    };

    /// The sum of the pixels' cross-entropies. `logits` is [images, rows, columns, classes], and `truth`
    /// [images, height, width].
    at::Tensor lossSum(const at::Tensor& logits, const at::Tensor& truth) const;

    /// For one image, with no gradient. `truth` may be undefined.
    Verdict judge(const at::Tensor& logits, ImageSize size, const at::Tensor& truth) const;

    std::vector<double> classWeights; ///< one a class, as cross_entropy takes them
    double smoothing = 0;
    std::int64_t tileValues = std::int64_t{1} << 21; ///< the logits in a tile, which has at least one row
};

} // namespace headroom
