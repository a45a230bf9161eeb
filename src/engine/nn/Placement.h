#pragma once

#include "engine/cpu/Matrix.h"

#include <ATen/core/Tensor.h>

namespace headroom {

/// Copies a tensor from the host without waiting for the device, which may still be busy with earlier work.
at::Tensor sendTo(at::Device device, const at::Tensor& tensor);

/// Whether the kernels of engine/cpu take it: it is in fp32 on the CPU, or stands for such a tensor in a dry run.
bool suitsCpuKernels(const at::Tensor& tensor);

/// A tensor of two dimensions as those kernels see it; empty for an undefined one.
cpu::OutputMatrix matrixOf(const at::Tensor& tensor);

} // namespace headroom
