#pragma once

#include "engine/tasks/Classification.h"
#include "engine/tasks/WindowPool.h"
#include "metrics/LabelRules.h"

#include <functional>

namespace headroom {

/// Runs `task` on the examples, pools their outputs, and calls `onClip` with the last window of each clip that they
/// complete. All tensors are made before `pool` is touched, so running out of memory leaves it as it was.
void poolOutputs(const Classification& task, Examples examples, WindowPool& pool,
                 const std::function<void(const PreparedExample&)>& onClip);

/// Scores a classifier, which must outlive it. Where `rules` have several labels a clip and no thresholds, it tunes
/// them.
std::unique_ptr<Scorer> makeClipScorer(const Classification& task, int classes, const LabelRules& rules,
                                       const std::filesystem::path& predictions);

} // namespace headroom
