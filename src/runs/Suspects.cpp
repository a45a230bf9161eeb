#include "runs/Suspects.h"

#include "runs/Sweep.h"

#include <algorithm>
#include <limits>
#include <ranges>
#include <tuple>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// Of equal losses, the later. Nothing if none was evaluated after some training.
std::optional<Checkpoint> lowestLossOf(const RunFolder& run)
{
    std::vector<Checkpoint> scored = run.checkpoints();
    std::erase_if(scored, [](const Checkpoint& each) { return each.step == 0 || !fs::exists(predictionsOf(each)); });
    if (scored.empty()) {
        return std::nullopt;
    }
    return std::ranges::min(scored | std::views::reverse, {}, [](const Checkpoint& each) {
        return scoreOf(each.metrics, "loss").value_or(std::numeric_limits<double>::infinity());
    });
}

/// Only a classifier's checkpoint is scored by ROC AUC.
VerdictSource sourceOf(const RunFolder& run, const Checkpoint& checkpoint)
{
    if (!checkpoint.metrics.contains("roc_auc")) {
        throw badInput("The run {} does not classify clips or texts, so it has no labels to suspect.", run.name());
    }
    return {
        .examples = RunExamples(run.path()), .step = checkpoint.step, .predictions = openClassPredictions(checkpoint)};
}

std::vector<VerdictSource> sourcesOf(const RunFolder& run)
{
    const std::vector<fs::path> folds = foldRunsOf(run.path());
    std::vector<VerdictSource> sources;
    for (const fs::path& path : folds.empty() ? std::vector{run.path()} : folds) {
        const RunFolder fold(path);
        // A model that is half trained doubts everything, and would crowd the others' suspects out.
        const bool counts = folds.empty() || fold.summary().status == RunStatus::Finished;
        if (const std::optional<Checkpoint> checkpoint = counts ? lowestLossOf(fold) : std::nullopt) {
            sources.push_back(sourceOf(fold, *checkpoint));
        }
    }
    if (sources.empty() && folds.empty()) {
        throw badInput("The run {} has no checkpoint that was evaluated. Suspects come from a run with a validation "
                       "split, or from a cross-validation.",
                       run.name());
    }
    if (sources.empty()) {
        throw badInput("No fold of this cross-validation has finished. Let one finish, or resume it.");
    }
    return sources;
}

bool isLessBelieved(const Verdict& one, const Verdict& other)
{
    return std::tie(one.labelProbability, one.source, one.row) <
           std::tie(other.labelProbability, other.source, other.row);
}

} // namespace

Suspects findSuspects(const fs::path& run, std::int64_t most, const Job& job)
{
    const RunFolder folder(run);
    Suspects suspects{.list = {.sources = sourcesOf(folder)},
                      .folds = readSweepPlace(folder.path()).value_or(SweepPlace()).folds};
    std::vector<Verdict>& heap = suspects.list.verdicts; // the most believed on top, to make way
    for (int number = 0; const VerdictSource& source : suspects.list.sources) {
        suspects.examples += source.predictions.reader->size();
        source.predictions.reader->forEach([&](const ScoredExample& example) {
            job.throwIfStopped();
            if (const std::optional<Verdict> verdict = verdictOn(example)) {
                heap.emplace_back(*verdict).source = number;
                std::ranges::push_heap(heap, isLessBelieved);
            }
            if (std::ssize(heap) > most) {
                std::ranges::pop_heap(heap, isLessBelieved);
                heap.pop_back();
            }
        });
        ++number;
    }
    std::ranges::sort_heap(heap, isLessBelieved);
    return suspects;
}

} // namespace headroom
