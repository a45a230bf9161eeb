#pragma once

#include "core/RunSummary.h"
#include "engine/train/LossScale.h"
#include "engine/train/RunPlan.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace headroom {

/// Where a run stands: a checkpoint's state.json. The data's order, every random draw and the learning rate follow
/// from the seed and `step`, so nothing else of them need be kept.
struct TrainingState {
    /// Takes in an evaluation of the current step, and says whether it is the best so far. An undefined score never
    /// is, nor is the untrained model's. Of equal scores, the one with the lower loss is.
    bool record(const Scores& scores, const RunPlan& plan);

    bool isOutOfPatience(const RunPlan& plan) const
    {
        return plan.patience > 0 && evaluationsWithoutGain >= plan.patience;
    }

    std::int64_t step = 0;
    Scores metrics;                ///< of this step; empty until it is evaluated
    std::vector<float> thresholds; ///< those that `metrics` were scored at; config.json keeps them, not state.json
    std::optional<ScoredStep> best;
    std::int64_t evaluationsWithoutGain = 0;
    WorkSizes sizes;     ///< kept on resuming, as they decide how sums are rounded
    int ranks = 1;       ///< that the sizes were chosen for
    LossScale lossScale; ///< used in fp16 alone
};

Json toJson(const TrainingState& state);
/// Throws BadInput that names the file.
TrainingState readTrainingState(const std::filesystem::path& file);

} // namespace headroom
