#include "runs/SweepReport.h"

#include "metrics/Metric.h"
#include "runs/RunStory.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace headroom {
namespace {

using Metrics = std::vector<const MetricInfo*>;

bool isFinished(const std::shared_ptr<const RunRecord>& run)
{
    return run->summary.status == RunStatus::Finished;
}

SweepPlace placeOf(const RunRecord& run)
{
    return run.sweep.value_or(SweepPlace{});
}

/// Those that any finished run has, the one that picks the best first.
Metrics metricsOf(const RunRecords& runs, Pick pick)
{
    Metrics metrics;
    for (const MetricInfo& metric : metricTable()) {
        if (spreadOf(runs, pick, metric.name)) {
            const bool leads = metric.name == runs.front()->options.text("metric_for_best_model");
            metrics.insert(leads ? metrics.begin() : metrics.end(), &metric);
        }
    }
    return metrics;
}

/// "88.5 ± 2.1%".
std::string formatSpread(std::string_view metric, const std::optional<Spread>& spread)
{
    if (!spread) {
        return "–";
    }
    std::string mean = formatScore(metric, spread->mean);
    if (!spread->deviation) {
        return mean;
    }
    std::erase(mean, '%');
    return fmt::format("{} ± {}", mean, formatScore(metric, spread->deviation));
}

std::vector<std::string> rowOf(std::string name, std::string state, const RunRecords& runs, const Metrics& metrics,
                               Pick pick)
{
    std::vector<std::string> row{std::move(name), std::move(state)};
    for (const MetricInfo* metric : metrics) {
        row.push_back(formatSpread(metric->name, spreadOf(runs, pick, metric->name)));
    }
    return row;
}

std::optional<std::size_t> bestSetting(const SweepReport& sweep, const MetricInfo& metric, Pick pick)
{
    // A mean over fewer folds is no fair rival.
    const auto merit = [&](const RunRecords& runs) -> std::optional<double> {
        const std::optional<Spread> spread = spreadOf(runs, pick, metric.name);
        if (!spread || spread->runs < sweep.place.folds) {
            return std::nullopt;
        }
        return metric.greaterIsBetter ? spread->mean : -spread->mean;
    };
    const auto best = std::ranges::max_element(sweep.settings, {}, merit);
    return merit(*best) ? std::optional(static_cast<std::size_t>(best - sweep.settings.begin())) : std::nullopt;
}

Json spreadsAsJson(const RunRecords& runs, Pick pick)
{
    Json json = Json::object();
    for (const MetricInfo& metric : metricTable()) {
        if (const std::optional<Spread> spread = spreadOf(runs, pick, metric.name)) {
            json[metric.name] = {
                {"mean", spread->mean}, {"std", valueOrNull(spread->deviation)}, {"runs", spread->runs}};
        }
    }
    return json;
}

std::size_t lettersIn(std::string_view text)
{
    const auto startsLetter = [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; };
    return static_cast<std::size_t>(std::ranges::count_if(text, startsLetter));
}

} // namespace

std::optional<Spread> spreadOf(const RunRecords& runs, Pick pick, std::string_view metric)
{
    std::vector<double> scores;
    for (const auto& run : runs) {
        const std::optional<ScoredStep>& step = pick == Pick::Last ? run->summary.last : run->summary.best;
        if (const auto score = step && isFinished(run) ? scoreOf(step->metrics, metric) : std::nullopt) {
            scores.push_back(*score);
        }
    }
    if (scores.empty()) {
        return std::nullopt;
    }
    const auto count = static_cast<double>(scores.size());
    Spread spread{.mean = std::reduce(scores.begin(), scores.end()) / count, .runs = std::ssize(scores)};
    if (scores.size() > 1) {
        const auto squaredMiss = [&spread](double score) { return std::pow(score - spread.mean, 2); };
        spread.deviation =
            std::sqrt(std::transform_reduce(scores.begin(), scores.end(), 0.0, std::plus(), squaredMiss) / (count - 1));
    }
    return spread;
}

RunRecords SweepReport::runs() const
{
    RunRecords all;
    for (const RunRecords& folds : settings) {
        all.insert(all.end(), folds.begin(), folds.end());
    }
    return all;
}

std::int64_t SweepReport::finishedRuns() const
{
    return std::ranges::count_if(runs(), isFinished);
}

std::vector<SweepReport> sweepsAmong(const RunRecords& runs)
{
    std::vector<std::string> ids;
    // By index, so that a copy of a run's folder does not count twice.
    std::map<std::string, std::map<std::int64_t, std::shared_ptr<const RunRecord>>> members;
    for (const auto& run : runs) {
        if (const std::optional<SweepPlace>& place = run->sweep) {
            if (!members.contains(place->id)) {
                ids.push_back(place->id);
            }
            members[place->id].try_emplace(place->index, run);
        }
    }

    std::vector<SweepReport> sweeps;
    for (const std::string& id : ids) {
        SweepReport& sweep = sweeps.emplace_back(SweepReport{.place = placeOf(*members[id].begin()->second)});
        for (const auto& [index, run] : members[id]) {
            if (sweep.settings.empty() || placeOf(*sweep.settings.back().front()).setting != placeOf(*run).setting) {
                sweep.settings.emplace_back();
            }
            sweep.settings.back().push_back(run);
        }
    }
    return sweeps;
}

SweepTable tableOf(const SweepReport& sweep, Pick pick)
{
    const bool hasGrid = !sweep.place.setting.empty();
    const Metrics metrics = metricsOf(sweep.runs(), pick);
    SweepTable table{.headings = {hasGrid ? "Setting" : "Fold", "State"}};
    for (const MetricInfo* metric : metrics) {
        table.headings.emplace_back(metric->title);
    }

    for (const RunRecords& runs : sweep.settings) {
        for (const auto& run : hasGrid ? RunRecords() : runs) {
            table.rows.push_back(rowOf(placeOf(*run).fold, titleOf(run->summary.status), {run}, metrics, pick));
        }
        const std::string state =
            sweep.place.folds > 0
                ? fmt::format("{} of {} folds", std::ranges::count_if(runs, isFinished), sweep.place.folds)
                : titleOf(runs.front()->summary.status);
        const std::string name = hasGrid ? describeSetting(placeOf(*runs.front()).setting) : "Mean ± deviation";
        table.rows.push_back(rowOf(name, state, runs, metrics, pick));
    }
    if (!hasGrid) {
        table.marked = table.rows.size() - 1;
    } else if (!metrics.empty()) {
        table.marked = bestSetting(sweep, *metrics.front(), pick);
    }
    return table;
}

Json toJson(const SweepReport& sweep)
{
    Json settings = Json::array();
    for (const RunRecords& runs : sweep.settings) {
        Json summaries = Json::array();
        for (const auto& run : runs) {
            summaries.push_back(toJson(run->summary));
            summaries.back()["fold"] = sweep.place.folds > 0 ? Json(placeOf(*run).fold) : Json();
        }
        settings.push_back({{"setting", toJson(placeOf(*runs.front()).setting)},
                            {"last", spreadsAsJson(runs, Pick::Last)},
                            {"best", spreadsAsJson(runs, Pick::Best)},
                            {"runs", summaries}});
    }
    return {{"id", sweep.place.id},        {"title", sweep.place.title},
            {"planned", sweep.place.runs}, {"finished", sweep.finishedRuns()},
            {"folds", sweep.place.folds},  {"settings", settings}};
}

std::string formatColumns(const std::vector<std::string>& headings, const std::vector<std::vector<std::string>>& rows)
{
    std::vector<std::vector<std::string>> all{headings};
    all.insert(all.end(), rows.begin(), rows.end());
    std::vector<std::string> lines(all.size());
    for (std::size_t column = 0; column < headings.size(); ++column) {
        const std::size_t start = column == 0 ? 0 : lettersIn(std::ranges::max(lines, {}, lettersIn)) + 2;
        for (std::size_t line = 0; line < all.size(); ++line) {
            if (const std::string& cell = all[line].at(column); !cell.empty()) {
                lines[line] += std::string(start - lettersIn(lines[line]), ' ') + cell;
            }
        }
    }
    return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string describeSweep(const SweepReport& sweep)
{
    const SweepTable last = tableOf(sweep, Pick::Last);
    const SweepTable best = tableOf(sweep, Pick::Best);
    return fmt::format("{}: {} of {} runs finished.\n\nLast checkpoints:\n{}\n\nBest checkpoints:\n{}\n{}",
                       sweep.place.title, sweep.finishedRuns(), sweep.place.runs,
                       formatColumns(last.headings, last.rows), formatColumns(best.headings, best.rows), BestFlatters);
}

} // namespace headroom
