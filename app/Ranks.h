#pragma once

#include "app/Console.h"
#include "cluster/Team.h"

#include <functional>
#include <memory>
#include <string_view>

namespace headroom {

/// Runs a command, and gives its exit code. Under mpirun or srun, one that ranks can share is given their team: rank 0
/// then speaks for them all, and all end with its exit code. Any other is given a team of one.
int runOnRanks(std::string_view command, Console& console, const std::function<int(const std::shared_ptr<Team>&)>& run);

} // namespace headroom
