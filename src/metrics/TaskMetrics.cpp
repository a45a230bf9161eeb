#include "metrics/TaskMetrics.h"

#include "metrics/Metric.h"

#include <algorithm>
#include <array>

namespace headroom {

std::span<const std::string_view> metricsOf(TaskKind task)
{
    static constexpr auto OfClasses =
        std::to_array<std::string_view>({"accuracy", "map", "precision", "recall", "f1", "roc_auc", "loss"});
    static constexpr auto OfTexts = std::to_array<std::string_view>({"bleu", "chrf", "loss", "gen_len", "hit_limit"});
    static constexpr auto OfTranscripts =
        std::to_array<std::string_view>({"wer", "cer", "loss", "gen_len", "hit_limit"});
    static constexpr auto OfMasks =
        std::to_array<std::string_view>({"mean_iou", "mean_iou_per_image", "accuracy", "loss"});
    if (infoOf(task).segments) {
        return OfMasks;
    }
    if (infoOf(task).classifies) {
        return OfClasses;
    }
    return infoOf(task).hears ? OfTranscripts : OfTexts;
}

bool canRank(std::string_view metric, TaskKind task)
{
    return std::ranges::count(metricsOf(task), metric) > 0 && metricInfo(metric).ranksModels;
}

} // namespace headroom
