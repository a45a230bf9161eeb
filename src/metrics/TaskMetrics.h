#pragma once

#include "core/TaskKind.h"

#include <span>
#include <string_view>

namespace headroom {

/// The names of the metrics that an evaluation may give, the foremost first.
std::span<const std::string_view> metricsOf(TaskKind task);

/// Whether the task has this metric, and it can pick a best checkpoint.
bool canRank(std::string_view metric, TaskKind task);

} // namespace headroom
