#include "core/RunSummary.h"

#include "core/Error.h"
#include "core/WholeNumbers.h"

namespace headroom {
namespace {

Json scoredStepToJson(const std::optional<ScoredStep>& scored)
{
    if (!scored) {
        return nullptr;
    }
    return {{"step", scored->step}, {"metrics", toJson(scored->metrics)}};
}

std::optional<ScoredStep> scoredStepAt(const Json& summary, std::string_view key)
{
    const Json json = memberOr(summary, key, Json());
    if (json.is_null()) {
        return std::nullopt;
    }
    return ScoredStep{.step = wholeNumber(json.at("step")),
                      .metrics = scoresFromJson(memberOr(json, "metrics", Json()))};
}

} // namespace

Json toJson(const RunSummary& summary)
{
    return {{"run_dir", summary.folder.string()},
            {"status", nameOf(summary.status)},
            {"message", summary.message},
            {"steps", summary.steps},
            {"total_steps", summary.totalSteps},
            {"seconds", summary.seconds},
            {"best", scoredStepToJson(summary.best)},
            {"last", scoredStepToJson(summary.last)},
            {"memory",
             {{"budget_bytes", valueOrNull(summary.budgetBytes)},
              {"predicted_peak_bytes", valueOrNull(summary.predictedPeakBytes)},
              {"peak_bytes", summary.peakBytes},
              {"vram_budget_bytes", valueOrNull(summary.vramBudgetBytes)},
              {"predicted_peak_vram_bytes", valueOrNull(summary.predictedVramBytes)},
              {"peak_vram_bytes", summary.peakVramBytes},
              {"exhausted", summary.outOfMemory}}}};
}

RunSummary runSummaryFromJson(const Json& json)
{
    try {
        const std::optional<RunStatus> status = runStatusNamed(json.at("status").get<std::string>());
        if (!status) {
            throw badInput("A run's summary has the unknown status {}.", toText(json.at("status")));
        }
        const Json memory = memberOr(json, "memory", Json());
        return {.folder = memberOr<std::string>(json, "run_dir", ""),
                .status = *status,
                .message = memberOr<std::string>(json, "message", ""),
                .steps = wholeOr(json, "steps", 0),
                .totalSteps = wholeOr(json, "total_steps", 0),
                .seconds = memberOr(json, "seconds", 0.0),
                .best = scoredStepAt(json, "best"),
                .last = scoredStepAt(json, "last"),
                .peakBytes = wholeOr(memory, "peak_bytes", 0),
                .peakVramBytes = wholeOr(memory, "peak_vram_bytes", 0),
                .budgetBytes = optionalWhole(memory, "budget_bytes"),
                .predictedPeakBytes = optionalWhole(memory, "predicted_peak_bytes"),
                .vramBudgetBytes = optionalWhole(memory, "vram_budget_bytes"),
                .predictedVramBytes = optionalWhole(memory, "predicted_peak_vram_bytes"),
                .outOfMemory = memberOr(memory, "exhausted", false)};
    } catch (const Json::exception& error) {
        throw badInput("A run's summary is damaged: {}.", error.what());
    }
}

} // namespace headroom
