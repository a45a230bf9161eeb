#include "engine/train/Evaluate.h"

#include "core/Units.h"

#include <chrono>
#include <cmath>

namespace headroom {
namespace {

/// In proportion to the time that it takes. Texts come longest first, so their count alone would mislead.
double workOf(const Dataset& dataset, std::int64_t row)
{
    return infoOf(dataset.task).reads() ? static_cast<double>(1 + dataset.entries[row].textBytes) : 1;
}

} // namespace

Evaluation evaluateAll(const Dataset& dataset, BatchStream& batches, Scorer& scorer,
                       const std::function<void(const Batch& batch, const Progress& progress)>& add)
{
    Progress progress{.activity = "Evaluating"};
    double workLeft = 0;
    for (const std::int64_t row : dataset.rowsOf(Split::Validation)) {
        workLeft += workOf(dataset, row);
        ++progress.total;
    }
    add({}, progress); // the first batch may be long in coming
    double workDone = 0;
    const auto started = std::chrono::steady_clock::now();
    while (const std::optional<Batch> batch = batches.next()) {
        add(*batch, progress);
        for (const PreparedExample& example : batch->examples) {
            const double work = workOf(dataset, example.row) / static_cast<double>(example.windows);
            workDone += work;
            workLeft -= work;
            progress.done += example.window + 1 == example.windows ? 1 : 0;
        }
        if (workDone > 0) {
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - started;
            progress.secondsLeft = taken.count() * std::max(workLeft, 0.0) / workDone;
        }
    }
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
