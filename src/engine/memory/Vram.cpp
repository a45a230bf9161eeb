#include "engine/memory/Vram.h"

#include <ATen/ATen.h>
#include <ATen/DeviceAccelerator.h>
#include <ATen/core/CachingHostAllocator.h>

#include <limits>

namespace headroom {
namespace {

using Stat = c10::CachingAllocator::Stat;

VramUsage read(c10::Device device, std::int64_t Stat::* figure)
{
    if (!device.is_cuda() || !hasCudaContext()) {
        return {};
    }
    const auto allPools = static_cast<std::size_t>(c10::CachingAllocator::StatType::AGGREGATE);
    const auto stats = at::getDeviceAllocator(at::kCUDA)->getDeviceStats(device.index());
    return {.tensorBytes = stats.allocated_bytes.at(allPools).*figure,
            .reservedBytes = stats.reserved_bytes.at(allPools).*figure};
}

} // namespace

bool hasCudaContext()
{
    return at::hasCUDA() && at::getDeviceAllocator(at::kCUDA)->initialized();
}

VramUsage vramUsage(c10::Device device)
{
    return read(device, &Stat::current);
}

VramUsage takePeakVramUsage(c10::Device device)
{
    const VramUsage peak = read(device, &Stat::peak);
    if (peak.reservedBytes > 0) {
        at::getDeviceAllocator(at::kCUDA)->resetPeakStats(device.index());
    }
    return peak;
}

GpuInfo gpuOf(c10::Device device)
{
    const std::vector<GpuInfo> gpus = device.is_cuda() ? visibleGpus() : std::vector<GpuInfo>();
    return device.is_cuda() && device.index() < std::ssize(gpus) ? gpus[device.index()] : GpuInfo{};
}

std::int64_t contextBytes(const GpuInfo& gpu, const VramUsage& usage)
{
    // With the kernels that training loads. In a container the driver often cannot say which process is ours.
    constexpr std::int64_t Expected = std::int64_t{600} << 20;
    return gpu.ownBytes > usage.reservedBytes ? gpu.ownBytes - usage.reservedBytes : Expected;
}

void unlimitVram(c10::Device device) noexcept
{
    try {
        if (device.is_cuda()) {
            limitVram(device, std::numeric_limits<std::int64_t>::max());
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): whatever uses the card next meets the fault too
    }
}

void trimVram()
{
    if (hasCudaContext()) {
        at::accelerator::emptyCache();
        at::getHostAllocator(at::kCUDA)->empty_cache(); // the pinned blocks by which batches went there
    }
}

} // namespace headroom
