#pragma once

#include "cluster/Team.h"
#include "core/Engine.h"
#include "data/Batches.h"
#include "engine/tasks/Task.h"

#include <cstdint>
#include <functional>
#include <optional>

namespace headroom {

/// An evaluation of a data set's Validation rows, of which each rank takes its share.
struct Scoring {
    const Dataset& dataset;
    const Task& task;
    Team& team;
    std::filesystem::path predictions; ///< where the leader keeps every example's result; empty for nowhere
    /// Gives a batch's examples to the scorer, and is told how far the evaluation had come.
    std::function<void(Scorer& scorer, Examples examples, const Progress& progress)> add;
    std::function<void(const std::vector<Problem>&)> onSkipped;
};

/// `batches` are this rank's share. All ranks get the metrics, and the leader the rest. Throws Failed if no example
/// could be read.
Evaluation evaluateAll(const Scoring& scoring, BatchStream& batches);

/// If some outputs reached the limit on their tokens.
std::optional<Notice> noticeOfCutOffs(const Evaluation& evaluation, std::int64_t limit);

} // namespace headroom
