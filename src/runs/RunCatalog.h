#pragma once

#include "core/Job.h"
#include "core/Options.h"
#include "core/RunSummary.h"
#include "runs/RunNotes.h"
#include "runs/Sweep.h"

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace headroom {

/// What a list says of one run. None of it comes from the run's events.
struct RunRecord {
    std::filesystem::path folder;
    RunNotes notes;
    Options options;
    RunSummary summary; ///< Failed, with the reason, if the folder cannot be read
    bool readable = true;
    std::optional<SweepPlace> sweep;
    std::chrono::system_clock::time_point started; ///< or last resumed
    std::int64_t bytes = 0;

    std::string name() const { return nameOfRun(folder, notes); }
    bool isLive() const { return summary.status == RunStatus::Running; }
    /// Of the metric that picks the best checkpoint.
    std::optional<double> bestScore() const;
    /// "93.8% accuracy"; empty if nothing was scored.
    std::string describeBest() const;
};

using RunRecords = std::vector<std::shared_ptr<const RunRecord>>;

/// Never throws for a damaged folder.
RunRecord readRunRecord(const std::filesystem::path& folder);

/// Short names for what some options train, and on what, found without opening either: "Small CNN", "esc10".
std::string modelTitleOf(const Options& options);
std::string dataTitleOf(const Options& options);

/// "just now", "5 min ago", "3 h ago", "12 days ago".
std::string describeAge(std::chrono::system_clock::time_point then);

/// The names of the options on which some runs do not all agree, in the table's order.
std::vector<std::string_view> differingOptions(const RunRecords& runs);

/// Lists the user's runs again and again, reading only those that may have changed. For one thread at a time.
class RunCatalog {
public:
    /// Newest first. A run that was not read again has the same record as before.
    RunRecords list(const Job& job = {});

private:
    struct Known {
        std::array<std::filesystem::file_time_type, 2> stamps; ///< of the folder, and of its checkpoints
        std::shared_ptr<const RunRecord> record;
    };

    std::map<std::filesystem::path, Known> m_known;
};

} // namespace headroom
