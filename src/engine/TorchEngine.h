#pragma once

#include "core/Engine.h"

#include <memory>

namespace headroom {

class Team;

/// The engine on libtorch. Make one for the life of the process: it owns the worker thread.
std::unique_ptr<Engine> makeTorchEngine();
/// One that trains and evaluates as a rank of `team`, all of whose ranks must ask the same of theirs.
std::unique_ptr<Engine> makeTorchEngine(std::shared_ptr<Team> team);

} // namespace headroom
