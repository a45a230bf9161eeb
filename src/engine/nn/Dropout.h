#pragma once

#include "engine/cpu/DropMask.h"

#include <ATen/core/Tensor.h>

namespace headroom {

/// The next mask of the draws that Pass::seedDropout began, for a tensor that suits the CPU's kernels.
cpu::DropMask nextDropMask(const at::Tensor& tensor, double probability);

/// As in training. libtorch's own draws one value at a time on the CPU, on one thread, and keeps a float for each.
at::Tensor dropSome(const at::Tensor& input, double probability);

} // namespace headroom
