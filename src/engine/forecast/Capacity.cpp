#include "engine/forecast/Capacity.h"

#include "data/Batches.h"
#include "engine/memory/HostAllocator.h"
#include "engine/memory/Vram.h"
#include "system/Processes.h"
#include "system/Processor.h"

#include <algorithm>

namespace headroom {
namespace {

constexpr std::int64_t MiB = std::int64_t{1} << 20;

// What a run adds to the process outside its tensors and batches. docs/memory.md says how each was found.
constexpr std::int64_t RunBytes = 6 * MiB;
constexpr std::int64_t BytesAThread = 4 * MiB;
constexpr std::int64_t KernelBytes = 64 * MiB; ///< unless timing the CPU has brought them in already
constexpr std::int64_t CudaLibraryBytes = 1200 * MiB;

std::int64_t withMargin(std::int64_t peakBytes)
{
    return peakBytes + (20 * MiB) + (peakBytes / 100);
}

std::int64_t budgetOf(const Options& options, std::string_view name, std::int64_t usableBytes)
{
    const std::int64_t margin = std::max(2 * SystemFloorBytes, usableBytes / 20);
    return options.optionalInteger(name).value_or(std::max<std::int64_t>(usableBytes - margin, 0) / MiB * MiB);
}

Room vramOf(const Options& options, const GpuInfo& gpu, const VramUsage& usage)
{
    // Where the driver will not say, only a budget bounds the plan, and the card's own error does the rest.
    const std::int64_t usable =
        gpu.totalBytes > 0 ? gpu.freeBytes + std::max(gpu.ownBytes, usage.reservedBytes) : MiB * MiB;
    return {.totalBytes = std::max(gpu.totalBytes, usable),
            .usableBytes = usable,
            .budgetBytes = budgetOf(options, "vram_budget", usable),
            .runtimeBytes = contextBytes(gpu, usage),
            .others = gpu.others};
}

} // namespace

bool Room::holds(std::int64_t peakBytes) const
{
    return withMargin(peakBytes) <= std::min(budgetBytes, usableBytes - SystemFloorBytes);
}

MemoryForecast Room::forecast(std::vector<PhasePeak> phases, std::int64_t leastPeakBytes) const
{
    constexpr std::int64_t Drift = 6 * MiB; // of the runtime, from one start of the program to the next
    MemoryForecast memory{.phases = std::move(phases),
                          .budgetBytes = budgetBytes,
                          .minimumBudgetBytes = (withMargin(leastPeakBytes) + Drift + MiB - 1) / MiB * MiB,
                          .totalBytes = totalBytes,
                          .usableBytes = usableBytes,
                          .others = others};
    memory.fits = holds(memory.peakBytes());
    return memory;
}

Capacity::Capacity(const Options& options, c10::Device device, int threads, const Site& site)
    : pace(site.cpuPace.value_or(nominalPace(c10::kCPU)))
{
    const HostMemory host = site.ram();
    // A run in progress will have given its memory back by the time that this one starts.
    const std::int64_t held = tensorPool().outsideBytes() - heapTensorBytes() - preparedBytes();
    const std::int64_t ownPart = host.availableBytes / site.team->seat().ranksOnMachine;
    const std::int64_t usable = std::min(ownPart + residentBytes(), host.totalBytes);
    ram = {.totalBytes = host.totalBytes,
           .usableBytes = usable,
           .budgetBytes = budgetOf(options, "memory_budget", usable),
           .runtimeBytes = held + RunBytes + (site.cpuPace ? 0 : KernelBytes),
           .others = largestRamHolders()};
    if (device.is_cuda()) {
        const GpuInfo gpu = gpuOf(device);
        vram = vramOf(options, gpu, vramUsage(device));
        ram.runtimeBytes += hasCudaContext() ? 0 : CudaLibraryBytes;
        pace = ratedPace(gpu);
    } else {
        ram.runtimeBytes += threads * BytesAThread;
        const double share = std::min(1.0, static_cast<double>(threads) / usableCores());
        pace.productFlops *= share;
        pace.convolutionFlops *= share;
    }
}

} // namespace headroom
