#include "engine/train/Evaluate.h"

#include "core/Units.h"
#include "engine/train/Replicas.h"
#include "system/File.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace headroom {
namespace {

/// In proportion to the time that it takes. Texts come longest first, so their count alone would mislead.
double workOf(const Dataset& dataset, std::int64_t row)
{
    return infoOf(dataset.task).reads() ? static_cast<double>(1 + dataset.entries[row].textBytes) : 1;
}

/// Returns the examples that a follower skipped, for the leader to name.
std::vector<Problem> scoreShare(const Scoring& scoring, BatchStream& batches, Scorer& scorer)
{
    const Dataset& dataset = scoring.dataset;
    const Share share = scoring.team.seat().share;
    const std::vector<std::int64_t> rows = dataset.rowsOf(Split::Validation);
    Progress progress{.activity = "Evaluating", .total = std::ssize(rows)};
    double workLeft = 0;
    for (const std::int64_t row : share.of(rows)) {
        workLeft += workOf(dataset, row);
    }
    scoring.add(scorer, {}, progress); // the first batch may be long in coming
    double workDone = 0;
    std::vector<Problem> unnamed;
    const auto started = std::chrono::steady_clock::now();
    while (const std::optional<Batch> batch = batches.next()) {
        if (scoring.team.leads()) {
            scoring.onSkipped(batch->skipped);
        } else {
            std::ranges::copy(batch->skipped, std::back_inserter(unnamed));
        }
        scoring.add(scorer, batch->examples, progress);
        for (const PreparedExample& example : batch->examples) {
            const double work = workOf(dataset, example.row) / static_cast<double>(example.windows);
            workDone += work;
            workLeft -= work;
            if (example.window + 1 == example.windows) { // the other ranks are taken to keep pace
                progress.done = std::min(progress.done + share.ranks, progress.total);
            }
        }
        if (workDone > 0) {
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
            progress.secondsLeft = taken.count() * std::max(workLeft, 0.0) / workDone;
        }
    }
    return unnamed;
}

/// The leader counts each follower's results after its own, and so in the order that one rank would have.
void mergeParts(Team& team, Scorer& scorer, const std::filesystem::path& part)
{
    const std::vector<Json> sums = team.meet("scores", team.leads() ? Json() : scorer.finishPart());
    for (int rank = 1; rank < team.ranks(); ++rank) {
        team.passFile(rank, part);
        if (team.leads()) {
            scorer.merge(sums[rank], part);
        }
    }
}

Evaluation resultOf(Scorer& scorer, const Dataset& dataset)
{
    Evaluation evaluation = scorer.result();
    if (evaluation.examples == 0) {
        throw failure("None of the validation {}s could be read. {}", infoOf(dataset.task).noun,
                      infoOf(dataset.task).hasClasses() ? "Has the data been moved?" : "The warnings say why.");
    }
    for (std::size_t label = 0; label < evaluation.iouByClass.size(); ++label) {
        evaluation.iouByClass[label].first = dataset.classes[label]; // a task knows them by number alone
    }
    return evaluation;
}

} // namespace

Evaluation evaluateAll(const Scoring& scoring, BatchStream& batches)
{
    Team& team = scoring.team;
    std::optional<File> part; // a follower's results, on their way to the leader
    if (!team.isAlone()) {
        part = File::temporary(std::filesystem::temp_directory_path());
    }
    const std::unique_ptr<Scorer> scorer =
        scoring.task.scorer(part && !team.leads() ? part->alias() : scoring.predictions);
    scoring.onSkipped(addUpSkipped(team, scoreShare(scoring, batches, *scorer)));
    if (part) {
        mergeParts(team, *scorer, part->alias());
    }
    Evaluation evaluation = team.leads() ? resultOf(*scorer, scoring.dataset) : Evaluation();
    const Json metrics = team.fromLeader("metrics", toJson(evaluation.metrics));
    if (!team.leads()) {
        evaluation.metrics = scoresFromJson(metrics);
    }
    return evaluation;
}

std::optional<Notice> noticeOfCutOffs(const Evaluation& evaluation, std::int64_t limit)
{
    const std::int64_t count = std::llround(scoreOf(evaluation.metrics, "hit_limit").value_or(0));
    if (count == 0) {
        return std::nullopt;
    }
    return Notice{
        .severity = Severity::Warning,
        .title = fmt::format("{} of {} reached the limit", formatCount(count), countOf(evaluation.examples, "output")),
        .detail = fmt::format("An output is cut off at {}, which max_new_tokens sets. One that runs on so "
                              "far is usually repeating itself.",
                              countOf(limit, "token"))};
}

} // namespace headroom
