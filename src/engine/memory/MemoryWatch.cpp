#include "engine/memory/MemoryWatch.h"

#include "core/Units.h"
#include "data/Batches.h"
#include "engine/memory/HostAllocator.h"
#include "engine/memory/Vram.h"
#include "system/Processes.h"

#include <algorithm>
#include <chrono>

namespace headroom {
namespace {

constexpr std::chrono::milliseconds SamplePeriod(20);
constexpr int SamplesPerLook = 5;
constexpr int SamplesPerReport = 25;
constexpr int SamplesPerCensus = 250;

/// For what can grow outside the allocator between two samples.
constexpr std::int64_t ReserveBytes = std::int64_t{6} << 20;

std::optional<MemoryHolder> firstOf(const std::vector<MemoryHolder>& holders)
{
    return holders.empty() ? std::nullopt : std::optional(holders.front());
}

} // namespace

MemoryWatch::MemoryWatch(Forecast forecast, c10::Device device, RamProbe probe)
    : m_forecast(std::move(forecast))
    , m_device(device)
    , m_probe(std::move(probe))
    , m_interval{.largestOther = firstOf(m_forecast.main().others)}
    , m_systemPeak(peakResidentBytes())
{
    if (m_forecast.vram) {
        limitVram(m_device, m_forecast.vram->budgetBytes - m_forecast.vram->peak().owners[Owner::Runtime]);
    }
    tensorPool().takeSample(); // the peak so far is not this run's
    takePeakVramUsage(m_device);
    refresh();
    m_thread = std::jthread([this](const std::stop_token& stop) { watch(stop); });
}

MemoryWatch::~MemoryWatch()
{
    m_thread = {};
    tensorPool().setLimit(PagePool::NoLimit);
    unlimitVram(m_device);
}

void MemoryWatch::reportTo(std::function<void(const MemoryEvent&)> report)
{
    const std::scoped_lock lock(m_mutex);
    if (report) {
        m_report = report;
    }
    sample();
    this->report();
    m_report = std::move(report);
}

void MemoryWatch::enter(Phase phase, std::int64_t dataBytes)
{
    const std::scoped_lock lock(m_mutex);
    const bool isNew = phase != m_ledger.entries().phase;
    if (isNew) {
        sample();
        tensorPool().trim();
        trimVram();
    }
    if (std::exchange(m_expectedData, dataBytes) != dataBytes || isNew) {
        sample();
    }
    m_ledger.setPhase(phase);
    renewVramLimit();
}

void MemoryWatch::overdraw(const std::function<void()>& work)
{
    const auto set = [this](bool overdrawn) {
        const std::scoped_lock lock(m_mutex);
        m_overdrawn = overdrawn;
        sample();
        renewVramLimit();
    };
    set(true);
    try {
        work();
    } catch (...) {
        set(false);
        throw;
    }
    set(false);
}

void MemoryWatch::renewVramLimit()
{
    if (m_forecast.vram) {
        const std::int64_t limit =
            m_overdrawn ? m_forecast.vram->totalBytes : m_forecast.vram->budgetBytes - m_contextBytes;
        if (std::exchange(m_vramLimit, limit) != limit) {
            limitVram(m_device, limit);
        }
    }
}

std::int64_t MemoryWatch::leftByOthers(bool onGpu) const
{
    return onGpu ? m_contextBytes + vramUsage(m_device).reservedBytes + m_interval.vramAvailableBytes : m_ramCeiling;
}

bool MemoryWatch::isCrowded(bool onGpu) const
{
    const std::scoped_lock lock(m_mutex);
    const MemoryForecast& memory = onGpu ? m_forecast.main() : m_forecast.ram;
    return leftByOthers(onGpu) < std::min(memory.budgetBytes, memory.peakBytes() + (2 * ReserveBytes));
}

void MemoryWatch::refresh()
{
    const std::scoped_lock lock(m_mutex);
    lookAround();
    sample();
}

std::string MemoryWatch::explainShortage(bool onGpu) const
{
    const std::scoped_lock lock(m_mutex);
    const MemoryForecast& memory = onGpu ? m_forecast.main() : m_forecast.ram;
    const std::string_view kind = onGpu ? "VRAM" : "RAM";
    const std::int64_t left = leftByOthers(onGpu);
    if (left >= memory.budgetBytes) {
        return fmt::format("The run reached its {} budget of {}.", kind, formatBytes(memory.budgetBytes));
    }
    const std::optional<MemoryHolder> other = firstOf(onGpu ? gpuOf(m_device).others : largestRamHolders());
    return fmt::format("Other programs left the run {} of {}{}.", formatBytes(left), kind,
                       other ? ": " + describeHolder(*other, memory.totalBytes) : "");
}

std::int64_t MemoryWatch::peakRamBytes()
{
    const std::scoped_lock lock(m_mutex);
    sample();
    return m_peakRam;
}

std::int64_t MemoryWatch::peakVramBytes()
{
    const std::scoped_lock lock(m_mutex);
    return m_peakVram;
}

void MemoryWatch::watch(const std::stop_token& stop)
{
    std::unique_lock lock(m_mutex);
    for (std::int64_t count = 1; !stop.stop_requested(); ++count) {
        m_sleeping.wait_for(lock, stop, SamplePeriod, [] { return false; });
        try {
            if (count % SamplesPerLook == 0) {
                lookAround();
            }
            sample();
            if (count % SamplesPerCensus == 0 && m_device.is_cpu()) {
                m_interval.largestOther = firstOf(largestRamHolders());
            }
            if (count % SamplesPerReport == 0) {
                report();
            }
        } catch (const std::exception&) {
            continue; // the heap is full, say: the training loop meets that too, and ends the run in good order
        }
    }
}

void MemoryWatch::lookAround()
{
    // The larger of two readings, lest what the worker allocates or frees meanwhile be put down to others.
    const std::int64_t before = residentBytes();
    const HostMemory host = m_probe();
    const std::int64_t own = std::max(before, residentBytes());
    m_ramCeiling = std::min(m_forecast.ram.budgetBytes, own + host.availableBytes - SystemFloorBytes);
    m_interval.ramAvailableBytes = host.availableBytes;
    m_interval.ramTotalBytes = host.totalBytes;
    if (m_device.is_cuda()) {
        const VramUsage usage = vramUsage(m_device);
        const GpuInfo gpu = gpuOf(m_device);
        // The difference of two figures holds only if neither moved between them.
        if (usage.reservedBytes == vramUsage(m_device).reservedBytes) {
            m_contextBytes = contextBytes(gpu, usage);
        }
        m_interval.vramAvailableBytes = gpu.freeBytes;
        m_interval.vramTotalBytes = gpu.totalBytes;
        m_interval.largestOther = firstOf(gpu.others);
    }
}

void MemoryWatch::sample()
{
    const auto [pool, outside] = tensorPool().takeSample();
    const Ledger::Entries entries = m_ledger.takeEntries();
    const std::int64_t data = preparedBytes();
    const std::int64_t limit = m_ramCeiling - outside - std::max<std::int64_t>(m_expectedData - data, 0) - ReserveBytes;
    tensorPool().setLimit(m_overdrawn ? PagePool::NoLimit : limit);

    // The system's own peak catches a spike outside the pool, if it is the highest yet.
    const std::int64_t earlierPeak = std::exchange(m_systemPeak, peakResidentBytes());
    const std::int64_t ram =
        std::max(outside + pool.usedBytes + pool.cachedBytes, m_systemPeak > earlierPeak ? m_systemPeak : 0);
    const OwnerBytes ramOwners = entries.split({.tensorBytes = pool.usedBytes + heapTensorBytes(),
                                                .cachedBytes = pool.cachedBytes,
                                                .dataBytes = data,
                                                .totalBytes = ram},
                                               m_device.is_cpu());
    // The interval is split as its busiest moment was, and what it held beyond that was cached.
    const auto absorb = [](OwnerBytes& interval, std::int64_t& peak, const OwnerBytes& owners) {
        const auto busy = [](const OwnerBytes& each) { return each.total() - each[Owner::Cached]; };
        if (busy(owners) > busy(interval)) {
            interval = owners;
        }
        peak = std::max(peak, owners.total());
        interval[Owner::Cached] += peak - interval.total();
    };
    absorb(m_interval.ramOwners, m_interval.ramBytes, ramOwners);
    m_peakRam = std::max(m_peakRam, ram);

    if (m_device.is_cuda()) {
        const auto [tensors, reserved] = takePeakVramUsage(m_device);
        absorb(m_interval.vramOwners, m_interval.vramBytes,
               entries.split(
                   {.tensorBytes = tensors, .cachedBytes = reserved - tensors, .totalBytes = reserved + m_contextBytes},
                   true));
        m_peakVram = std::max(m_peakVram, m_interval.vramBytes);
    }
}

void MemoryWatch::report()
{
    const MemoryEvent event = m_interval;
    m_interval.ramBytes = m_interval.vramBytes = 0;
    m_interval.ramOwners = m_interval.vramOwners = {};
    try {
        if (m_report) {
            m_report(event);
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): a full disk, which the training loop meets too
    }
}

} // namespace headroom
