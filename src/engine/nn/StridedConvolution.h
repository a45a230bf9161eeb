#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>

namespace headroom {

/// From a convolution's [outputs, channels, taps] to [outputs, taps * channels].
at::Tensor byTaps(const at::Tensor& weight);

/// A convolution along [frames, channels], with no padding. `weight` is as byTaps() gives it.
///
/// It is made of matrix products, since oneDNN and cuDNN would plan anew, and keep the plan, for every length. The
/// frames under `stride` neighbouring taps are a matrix as they lie, so no window is copied.
at::Tensor stridedConvolution(const at::Tensor& frames, const at::Tensor& weight, std::int64_t stride);

} // namespace headroom
