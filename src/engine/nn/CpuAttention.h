#pragma once

#include "engine/cpu/AttentionKernel.h"
#include "engine/nn/Attention.h"

namespace headroom {

/// engine/cpu's attention, with its gradient. `queries` is [rows, width] and `keysValues` [other rows, 2 * width]; or
/// that is undefined, and `queries` holds all three. With gradients on, the spans must cover every row once.
at::Tensor attendOnCpu(const Attention& attention, const at::Tensor& queries, const at::Tensor& keysValues,
                       std::vector<cpu::AttentionSpan> spans);

} // namespace headroom
