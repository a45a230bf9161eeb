#pragma once

#include "cluster/Team.h"
#include "core/RunEvent.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace headroom {

/// How one rank of a run works, and how it has fared.
struct RankReport {
    /// Of one kind of memory. All 0 for the VRAM of a rank that has none.
    struct Memory {
        std::int64_t budgetBytes = 0;
        std::int64_t forecastBytes = 0;
        std::int64_t peakBytes = 0;
    };

    std::string host;
    std::string device;
    int threads = 0;
    std::int64_t microBatch = 0;
    Memory ram;
    Memory vram;
    std::vector<RecoveryEvent> recoveries; ///< since its last report
};

/// A meeting. The leader gets every rank's report, by rank, and the others none.
std::vector<RankReport> gatherReports(Team& team, const RankReport& own);
/// Names each rank's machine, device and budget.
Notice noticeOf(const std::vector<RankReport>& reports);
/// Writes a run folder's ranks.json, or with no reports removes it.
void writeReports(const std::filesystem::path& run, const std::vector<RankReport>& reports);

} // namespace headroom
