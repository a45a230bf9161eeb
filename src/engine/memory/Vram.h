#pragma once

#include "system/Gpu.h"

#include <c10/core/Device.h>

#include <cstdint>

namespace headroom {

/// What libtorch's allocator holds on a GPU.
struct VramUsage {
    std::int64_t tensorBytes = 0;
    std::int64_t reservedBytes = 0; ///< the tensors, and what is cached for reuse
};

// These create no CUDA context, give zeros for the CPU, and may be called from any thread.

bool hasCudaContext();
VramUsage vramUsage(c10::Device device);
/// The most since the last call.
VramUsage takePeakVramUsage(c10::Device device);
/// What the driver says of the card; zeros without a driver.
GpuInfo gpuOf(c10::Device device);
/// What the CUDA context holds, or is expected to once there is one.
std::int64_t contextBytes(const GpuInfo& gpu, const VramUsage& usage);

/// Creates the context, and makes an allocation past `bytes` throw c10::OutOfMemoryError. On the worker thread.
/// In a build without CUDA's headers, only the card's own size does.
void limitVram(c10::Device device, std::int64_t bytes);
/// Ends that limit. Does nothing on the CPU, or to a card that has faulted.
void unlimitVram(c10::Device device) noexcept;

/// Gives the cached blocks back to the cards. On the worker thread.
void trimVram();

} // namespace headroom
