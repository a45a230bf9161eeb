#include "runs/RunCatalog.h"

#include "core/DataSources.h"
#include "core/ModelCatalog.h"
#include "core/OptionTable.h"
#include "core/Presets.h"
#include "core/Units.h"
#include "metrics/Metric.h"
#include "runs/RunFolder.h"
#include "runs/RunList.h"
#include "runs/RunStory.h"
#include "system/Folders.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace fs = std::filesystem;
using namespace std::chrono_literals;

namespace headroom {
namespace {

/// Some file systems keep times no finer than this, so a younger one may hide a later change.
constexpr auto StampGrain = 2s;

fs::file_time_type stampOf(const fs::path& path)
{
    std::error_code absent;
    return fs::last_write_time(path, absent);
}

std::string lastPartOf(const std::string& path)
{
    return (fs::path(path) / "").parent_path().filename().string();
}

} // namespace

std::optional<double> RunRecord::bestScore() const
{
    return summary.best ? scoreOf(summary.best->metrics, options.text("metric_for_best_model")) : std::nullopt;
}

std::string RunRecord::describeBest() const
{
    if (!bestScore()) {
        return {};
    }
    const MetricInfo& metric = metricInfo(options.text("metric_for_best_model"));
    return fmt::format("{} {}", formatScore(metric.name, bestScore()), titleInSentence(metric));
}

RunRecord readRunRecord(const fs::path& folder)
{
    RunRecord record{
        .folder = folder, .notes = readRunNotes(folder), .sweep = readSweepPlace(folder), .bytes = folderBytes(folder)};
    std::error_code absent;
    if (const fs::file_time_type written = fs::last_write_time(folder / "run.json", absent); !absent) {
        record.started = std::chrono::file_clock::to_sys(written);
    }
    try {
        const RunFolder run(folder);
        record.options = run.options();
        record.summary = run.summary();
    } catch (const std::exception& error) {
        record.readable = false;
        record.summary = {.folder = folder, .status = RunStatus::Failed, .message = error.what()};
    }
    return record;
}

std::string modelTitleOf(const Options& options)
{
    const std::string model = options.isSet("model") ? options.text("model") : modelOf(options);
    const CatalogModel* known = findCatalogModel(model);
    return known != nullptr ? std::string(known->title) : lastPartOf(model);
}

std::string dataTitleOf(const Options& options)
{
    std::vector<std::string> titles = sourcePaths(options);
    std::ranges::transform(titles, titles.begin(), lastPartOf);
    return fmt::format("{}", fmt::join(titles, " + "));
}

std::string describeAge(std::chrono::system_clock::time_point then)
{
    const auto age = std::chrono::system_clock::now() - then;
    if (age < 1min) {
        return "just now";
    }
    if (age < 1h) {
        return fmt::format("{} min ago", age / 1min);
    }
    return age < 24h ? fmt::format("{} h ago", age / 1h) : countOf(age / 24h, "day") + " ago";
}

std::vector<std::string_view> differingOptions(const RunRecords& runs)
{
    std::vector<std::string_view> names;
    for (const OptionSpec& spec : optionTable()) {
        const auto differs = [&](const auto& run) {
            return run->options.value(spec.name) != runs.front()->options.value(spec.name);
        };
        if (std::ranges::any_of(runs, differs)) {
            names.push_back(spec.name);
        }
    }
    return names;
}

RunRecords RunCatalog::list(const Job& job)
{
    RunRecords records;
    std::map<fs::path, Known> known;
    for (const fs::path& folder : listRuns()) {
        job.throwIfStopped();
        // Every file that a record is read from is replaced by a rename, which changes its folder's time.
        Known now{.stamps = {stampOf(folder), stampOf(folder / "checkpoints")}};
        const bool settled = std::ranges::max(now.stamps) < fs::file_time_type::clock::now() - StampGrain;
        const auto before = m_known.find(folder);
        now.record = before != m_known.end() && before->second.stamps == now.stamps
                         ? before->second.record
                         : std::make_shared<const RunRecord>(readRunRecord(folder));
        records.push_back(now.record);
        if (settled && !now.record->isLive()) {
            known.emplace(folder, std::move(now));
        }
    }
    m_known = std::move(known);
    return records;
}

} // namespace headroom
