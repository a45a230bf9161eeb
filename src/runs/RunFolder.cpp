#include "runs/RunFolder.h"

#include "core/Error.h"
#include "core/RunFile.h"
#include "runs/CheckpointFolders.h"
#include "runs/Destination.h"
#include "system/File.h"
#include "system/Folders.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace fs = std::filesystem;

namespace headroom {
namespace {

bool isFile(const fs::path& path)
{
    std::error_code absent;
    return fs::is_regular_file(path, absent);
}

/// Nothing if it is damaged, or a live run has just pruned it.
std::optional<Checkpoint> readCheckpoint(const fs::path& folder, std::int64_t step)
{
    try {
        const Json state = readJsonFile(folder / TrainingStateFolder / TrainingStateFile);
        return Checkpoint{.step = step,
                          .folder = folder,
                          .metrics = scoresFromJson(memberOr(state, "metrics", Json())),
                          .bytes = folderBytes(folder)};
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// By the rules that a run follows: the best score of a trained model, and of equal ones the lower loss. Else the last.
const Checkpoint& bestOf(const std::vector<Checkpoint>& checkpoints, const Options& options)
{
    const std::string metric = options.text("metric_for_best_model");
    const double sign = options.optionalFlag("greater_is_better").value_or(metric != "loss") ? 1 : -1;
    const auto merit = [&](const Checkpoint& checkpoint) {
        const std::optional<double> score = scoreOf(checkpoint.metrics, metric);
        const double loss = scoreOf(checkpoint.metrics, "loss").value_or(0);
        return score && checkpoint.step > 0 ? std::optional(std::pair(sign * *score, -loss)) : std::nullopt;
    };
    const Checkpoint& best = *std::ranges::max_element(checkpoints, {}, merit);
    return merit(best) ? best : checkpoints.back();
}

} // namespace

RunFolder::RunFolder(const fs::path& path)
    : m_path(resolved(path))
{
    if (!isRunFolder(m_path)) {
        std::error_code absent;
        throw badInput("{} is not a run folder: {}.", path.string(),
                       fs::exists(m_path, absent) ? "expected run.json and events.jsonl in it" : "it does not exist");
    }
    const Json version = memberOr(readJsonFile(optionsFile()), "format_version", Json(RunFormatVersion));
    if (version != RunFormatVersion) {
        throw badInput("The run {} has format_version {}, and this release of Headroom reads {}.", m_path.string(),
                       toText(version), RunFormatVersion);
    }
}

bool RunFolder::isRunFolder(const fs::path& path)
{
    // A run.json alone may be one that someone wrote beside their data.
    return isFile(path / "run.json") && (isFile(path / "events.jsonl") || isFile(path / "summary.json"));
}

fs::path RunFolder::checkpointFolder(std::int64_t step) const
{
    return checkpointsFolder() / fmt::format("{}{}", StepPrefix, step);
}

Options RunFolder::options() const
{
    Options options = readRunFile(optionsFile(), {});
    options.unset("output_dir");
    return options;
}

RunSummary RunFolder::summary() const
{
    // Asked before and after the reading, so that a run which starts or ends meanwhile is not taken for a crash.
    const bool hadWriter = hasWriter();
    RunSummary summary;
    if (isFile(summaryFile())) {
        const Json json = readJsonFile(summaryFile());
        try {
            summary = runSummaryFromJson(json);
        } catch (const Error& error) {
            throw badInput("{}: {}", summaryFile().string(), error.what());
        }
    }
    summary.folder = m_path;
    if (summary.status == RunStatus::Running && !hadWriter && !hasWriter()) {
        summary.status = RunStatus::Interrupted;
    }
    return summary;
}

bool RunFolder::hasWriter() const
{
    return isFile(lockFile()) && File(lockFile(), File::Mode::Read).isLocked();
}

std::vector<Checkpoint> RunFolder::checkpoints() const
{
    std::vector<Checkpoint> whole;
    for (const std::int64_t step : savedSteps(*this)) {
        if (std::optional<Checkpoint> checkpoint = readCheckpoint(checkpointFolder(step), step)) {
            whole.push_back(std::move(*checkpoint));
        }
    }
    return whole;
}

Checkpoint RunFolder::checkpoint(std::string_view which) const
{
    const std::vector<Checkpoint> all = checkpoints();
    if (all.empty()) {
        const std::string_view otherwise = savedSteps(*this).empty() ? "" : " that is not damaged";
        throw badInput("The run {} has no checkpoint{}.", m_path.string(), hasWriter() ? " yet" : otherwise);
    }
    if (which.empty()) {
        which = options().flag("load_best_model_at_end") ? "best" : "last";
    }
    if (which == "last") {
        return all.back();
    }
    if (which == "best") {
        // After a crash the summary may lag behind the checkpoints, and its best step need not have been saved.
        const RunSummary state = summary();
        const auto named = std::ranges::find(all, state.best ? state.best->step : -1, &Checkpoint::step);
        return named != all.end() && state.status != RunStatus::Interrupted ? *named : bestOf(all, options());
    }
    const auto found = std::ranges::find(all, stepNamed(which).value_or(-1), &Checkpoint::step);
    if (found == all.end()) {
        throw badInput("The run {} has no checkpoint \"{}\". Choose best, last, or one of its steps: {}.",
                       m_path.string(), which, fmt::join(all | std::views::transform(&Checkpoint::step), ", "));
    }
    return *found;
}

} // namespace headroom
