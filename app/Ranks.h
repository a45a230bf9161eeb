#pragma once

#include "app/Command.h"

#include <functional>
#include <memory>
#include <stop_token>

namespace headroom {

class Team;

/// Gives the exit code. The token stops on Ctrl-C.
using TeamWork = std::function<int(const std::shared_ptr<Team>& team, const std::stop_token& stop)>;

/// Does a command's work. Under mpirun or srun, one that ranks can share is given their team: rank 0 then speaks for
/// them all, and all end with its exit code. Any other is given a team of one. Call it while there is one thread.
int runOnRanks(const Command& command, Console& console, const TeamWork& work);

} // namespace headroom
