#pragma once

#include "core/TaskKind.h"
#include "metrics/Interval.h"
#include "runs/RunFolder.h"

namespace headroom {

/// The 95% intervals of a checkpoint's scores, from its predictions. Throws BadInput if those are missing or damaged.
Intervals readScoreIntervals(const Checkpoint& checkpoint, TaskKind task, const Job& job);

} // namespace headroom
