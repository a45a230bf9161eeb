#pragma once

#include "cluster/Team.h"

#include <memory>

namespace headroom {

/// Whether mpirun or srun started this process as one of several, and HEADROOM_MPI does not say to run alone.
bool isOneOfSeveralRanks();

/// Loads MPI and joins the job's other ranks. From then on, it leaves those on this machine their part of its cores.
/// Throws BadInput if Headroom's MPI does not understand the launcher. Once in a process.
std::shared_ptr<Team> joinTeam();

} // namespace headroom
