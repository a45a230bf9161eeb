// The one file that needs CUDA's own headers.

#include "engine/memory/Vram.h"

#include <ATen/ATen.h>
#include <ATen/DeviceAccelerator.h>

#ifdef HEADROOM_CUDA_HEADERS
#include <c10/cuda/CUDACachingAllocator.h>
#endif

#include <algorithm>

namespace headroom {

void limitVram(c10::Device device, [[maybe_unused]] std::int64_t bytes)
{
    // No tensor is made for the context's sake, as the limit in force might refuse it.
    at::globalContext().lazyInitDevice(device.type());
    [[maybe_unused]] const auto total = static_cast<double>(at::accelerator::getMemoryInfo(device.index()).second);
#ifdef HEADROOM_CUDA_HEADERS
    c10::cuda::CUDACachingAllocator::setMemoryFraction(std::clamp(static_cast<double>(bytes) / total, 0.0, 1.0),
                                                       device.index());
#endif
}

} // namespace headroom
