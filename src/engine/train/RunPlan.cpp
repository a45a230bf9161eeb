#include "engine/train/RunPlan.h"

#include "core/Presets.h"
#include "core/Units.h"
#include "metrics/Metric.h"
#include "metrics/TaskMetrics.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

/// A count of steps, or below 1 a share of the run, as in the Trainer.
std::int64_t interval(double value, std::int64_t totalSteps)
{
    const double steps = value < 1 ? std::ceil(value * static_cast<double>(totalSteps)) : value;
    return std::max<std::int64_t>(std::llround(steps), 1);
}

/// `what` is "eval" or "save".
std::int64_t cadence(const Options& options, const std::string& what, const RunPlan& plan)
{
    constexpr double TenTimesARun = 0.1;
    const std::string strategy = options.text(what + "_strategy");
    if (strategy == "steps") {
        return interval(options.optionalNumber(what + "_steps").value_or(TenTimesARun), plan.totalSteps);
    }
    return strategy == "epoch" ? plan.stepsPerEpoch : 0;
}

std::int64_t totalStepsOf(const Options& options, std::int64_t stepsPerEpoch)
{
    const double byEpochs = std::ceil(options.number("num_train_epochs") * static_cast<double>(stepsPerEpoch));
    return options.optionalInteger("max_steps").value_or(std::llround(byEpochs));
}

} // namespace

RunPlan::RunPlan(const Options& options, const DataProfile& data)
    : batchSize(options.integer("batch_size"))
    , stepsPerEpoch(std::max<std::int64_t>(divideUp(data.trainExamples, batchSize), 1))
    , totalSteps(totalStepsOf(options, stepsPerEpoch))
    , evalEvery(data.evalExamples > 0 ? cadence(options, "eval", *this) : 0)
    , saveEvery(cadence(options, "save", *this))
    , logEvery(interval(options.number("logging_steps"), totalSteps))
    , evaluatesOnStart(evaluates() && options.flag("eval_on_start"))
    , savesBest(evaluates() && (options.flag("load_best_model_at_end") || options.text("save_strategy") != "no"))
    , checkpointLimit(options.integer("save_total_limit"))
    , patience(options.optionalInteger("early_stopping_patience").value_or(0))
    , bestMetric(metricInfo(options.text("metric_for_best_model")).name)
    , greaterIsBetter(options.optionalFlag("greater_is_better").value_or(metricInfo(bestMetric).greaterIsBetter))
    , reusesBackbone(headroom::reusesBackbone(options))
{
    if (const auto ranks = [&data](std::string_view name) { return canRank(name, data.task); }; !ranks(bestMetric)) {
        auto own = metricsOf(data.task) | std::views::filter(ranks);
        throw badInput("metric_for_best_model is {}, which {} does not have. Choose one of {}.", bestMetric,
                       infoOf(data.task).name, fmt::join(own, ", "));
    }
    if (bestMetric == "map" && !data.multiLabel) {
        throw badInput("metric_for_best_model is map, which is for clips with several labels, and these have one. "
                       "Choose another metric, such as roc_auc, or set multi_label.");
    }
}

bool RunPlan::evaluatesAt(std::int64_t step) const
{
    return step == 0 ? evaluatesOnStart : evaluates() && (step % evalEvery == 0 || step >= totalSteps);
}

bool RunPlan::savesAt(std::int64_t step) const
{
    return step > 0 && (step >= totalSteps || (saveEvery > 0 && step % saveEvery == 0));
}

std::int64_t RunPlan::evaluationsAfter(std::int64_t step) const
{
    return evaluates() && step < totalSteps ? divideUp(totalSteps, evalEvery) - (step / evalEvery) : 0;
}

std::int64_t RunPlan::savesAfter(std::int64_t step) const
{
    const std::int64_t regular = saveEvery > 0 ? divideUp(totalSteps, saveEvery) - (step / saveEvery) : 1;
    const bool bestAddsSome = savesBest && (saveEvery == 0 || evalEvery % saveEvery != 0);
    return regular + (bestAddsSome ? std::max<std::int64_t>(evaluationsAfter(step) - 1, 0) : 0);
}

std::int64_t RunPlan::checkpointsAtOnce() const
{
    const std::int64_t written = savesAfter(0);
    const std::int64_t kept = std::max<std::int64_t>(checkpointLimit, savesBest ? 2 : 1);
    return checkpointLimit == 0 ? written : std::min(written, kept + 1);
}

} // namespace headroom
