#pragma once

#include "core/Engine.h"
#include "data/Batches.h"
#include "engine/tasks/Task.h"

#include <cstdint>
#include <functional>
#include <optional>

namespace headroom {

/// Streams every batch of the data set's Validation rows through `add`, which gives its examples to the scorer and is
/// told how far the evaluation had come. Throws Failed if none could be read.
Evaluation evaluateAll(const Dataset& dataset, BatchStream& batches, Scorer& scorer,
                       const std::function<void(const Batch& batch, const Progress& progress)>& add);

/// If some outputs reached the limit on their tokens.
std::optional<Notice> noticeOfCutOffs(const Evaluation& evaluation, std::int64_t limit);

} // namespace headroom
