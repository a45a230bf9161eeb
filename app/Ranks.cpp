#include "app/Ranks.h"

#include "cluster/Launcher.h"
#include "system/Gpu.h"
#include "system/Memory.h"
#include "system/Signals.h"

namespace headroom {
namespace {

std::shared_ptr<Team> teamFor(const Command& command)
{
    if (!command.isShared || !isOneOfSeveralRanks()) {
        return std::make_shared<Team>();
    }
    // These set the environment, and MPI starts threads and may start CUDA.
    boundHiddenCaches();
    numberGpusByBus();
    return joinTeam();
}

} // namespace

int runOnRanks(const Command& command, Console& console, const TeamWork& work)
{
    const std::shared_ptr<Team> team = teamFor(command);
    console.setMuted(!team->leads());
    // To the very end: if a signal killed a rank that had done, the launcher would kill the leader as it saves.
    std::stop_source stop;
    const InterruptWatcher watcher([&] {
        stop.request_stop();
        console.tell("Stopping. Press Ctrl-C again to quit at once.");
    });
    int exitCode = 0;
    try {
        exitCode = work(team, stop.get_token());
        // The leader has told of a run's failure already. A follower may have to, if it is the leader that is lost.
        if (!team->hasFailed() || !team->leads()) {
            team->meet("the end");
        }
    } catch (const std::exception& exception) {
        const Error error = team->share(asError(exception));
        console.setMuted(!team->leads() && !team->isCutOff());
        exitCode = report(error, console);
    }
    return team->disband(exitCode);
}

} // namespace headroom
