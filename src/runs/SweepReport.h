#pragma once

#include "runs/RunCatalog.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

/// Which checkpoint of each run is reported.
enum class Pick : std::uint8_t { Last, Best };

inline constexpr std::string_view BestFlatters =
    "Each best checkpoint was chosen on the very examples that score it, so these figures flatter.";

/// A metric over the finished runs in which it is defined.
struct Spread {
    double mean = 0;
    std::optional<double> deviation; ///< the sample's, over n - 1; nothing for one run
    std::int64_t runs = 0;
};

std::optional<Spread> spreadOf(const RunRecords& runs, Pick pick, std::string_view metric);

/// The runs of a sweep that have begun.
struct SweepReport {
    SweepPlace place;                 ///< its first run's, for what they all share
    std::vector<RunRecords> settings; ///< for each setting of the grid, its folds

    RunRecords runs() const;
    std::int64_t finishedRuns() const;
};

/// The sweeps that some of `runs` are in, in the order of their first mention.
std::vector<SweepReport> sweepsAmong(const RunRecords& runs);

/// In words: a row for each setting, or without a grid, one for each fold and then their mean and deviation.
struct SweepTable {
    std::vector<std::string> headings;
    std::vector<std::vector<std::string>> rows;
    std::optional<std::size_t> marked; ///< the row of the mean, or of the setting that scores best
};

SweepTable tableOf(const SweepReport& sweep, Pick pick);
Json toJson(const SweepReport& sweep);

/// Lines of aligned columns.
std::string formatColumns(const std::vector<std::string>& headings, const std::vector<std::vector<std::string>>& rows);
/// Both of its tables, for a terminal.
std::string describeSweep(const SweepReport& sweep);

} // namespace headroom
