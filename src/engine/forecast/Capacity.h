#pragma once

#include "cluster/Team.h"
#include "core/Engine.h"
#include "engine/forecast/Pace.h"
#include "engine/memory/MemoryWatch.h"

#include <optional>

namespace headroom {

/// What RAM, or one GPU, has for a run.
struct Room {
    /// With a margin for the forecast's error.
    bool holds(std::int64_t peakBytes) const;
    /// A forecast of these phases. `leastPeakBytes` is the peak of the smallest plan.
    MemoryForecast forecast(std::vector<PhasePeak> phases, std::int64_t leastPeakBytes) const;

    std::int64_t totalBytes = 0;
    std::int64_t usableBytes = 0; ///< what other programs leave
    std::int64_t budgetBytes = 0;
    std::int64_t runtimeBytes = 0; ///< what the process holds besides the run, once the run has started
    std::vector<MemoryHolder> others;
};

/// How the engine sees the machine that it is on. Tests describe others.
struct Site {
    EngineInfo engine;
    std::optional<Pace> cpuPace; ///< from measureCpuPace(), if that has run
    RamProbe ram = hostMemory;
    std::shared_ptr<Team> team = std::make_shared<Team>();
};

/// The machine as a run would find it now.
struct Capacity {
    /// Reads the budgets from `options`. From any thread.
    Capacity(const Options& options, c10::Device device, int threads, const Site& site);

    Room ram;
    std::optional<Room> vram;
    Pace pace; ///< of the device that works, in fp32
};

} // namespace headroom
