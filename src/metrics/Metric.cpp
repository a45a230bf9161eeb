#include "metrics/Metric.h"

#include "core/Error.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

namespace headroom {
namespace {

constexpr auto Metrics = std::to_array<MetricInfo>({
    {.name = "loss", .title = "Loss", .greaterIsBetter = false},
    {.name = "accuracy", .title = "Accuracy", .shownAsPercent = true},
    {.name = "precision", .title = "Macro precision", .shownAsPercent = true},
    {.name = "recall", .title = "Macro recall", .shownAsPercent = true},
    {.name = "f1", .title = "Macro F1", .shownAsPercent = true},
    {.name = "roc_auc", .title = "ROC AUC"},
    {.name = "map", .title = "mAP"},
    {.name = "bleu", .title = "BLEU", .decimals = 1},
    {.name = "chrf", .title = "chrF", .decimals = 1},
    {.name = "wer", .title = "WER", .greaterIsBetter = false, .shownAsPercent = true},
    {.name = "cer", .title = "CER", .greaterIsBetter = false, .shownAsPercent = true},
    {.name = "mean_iou", .title = "Mean IoU", .shownAsPercent = true},
    {.name = "mean_iou_per_image", .title = "Mean IoU per image", .shownAsPercent = true},
    {.name = "gen_len", .title = "Tokens an output", .decimals = 1, .ranksModels = false},
    {.name = "hit_limit", .title = "Outputs cut off", .decimals = 0, .ranksModels = false},
});

const MetricInfo* findMetric(std::string_view name)
{
    constexpr std::string_view TrainerPrefix = "eval_";
    if (name.starts_with(TrainerPrefix)) {
        name.remove_prefix(TrainerPrefix.size());
    }
    const auto found = std::ranges::find(metricTable(), name, &MetricInfo::name);
    return found == metricTable().end() ? nullptr : &*found;
}

} // namespace

std::span<const MetricInfo> metricTable()
{
    return Metrics;
}

const MetricInfo& metricInfo(std::string_view name)
{
    const MetricInfo* const metric = findMetric(name);
    if (metric == nullptr) {
        throw badInput("There is no metric named \"{}\". The metrics are {}.", name,
                       fmt::join(Metrics | std::views::transform(&MetricInfo::name), ", "));
    }
    return *metric;
}

std::string formatScore(std::string_view metric, std::optional<double> value)
{
    if (!value || !std::isfinite(*value)) {
        return "undefined";
    }
    // A run by a later version may hold a metric that is not in the table.
    const MetricInfo* const info = findMetric(metric);
    return info != nullptr && info->shownAsPercent
               ? fmt::format("{:.1f}%", *value * 100)
               : fmt::format("{:.{}f}", *value, info != nullptr ? info->decimals : 3);
}

} // namespace headroom
