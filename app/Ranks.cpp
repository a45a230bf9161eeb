#include "app/Ranks.h"

#include "cluster/Launcher.h"

#include <algorithm>
#include <array>

namespace headroom {

int runOnRanks(std::string_view command, Console& console, const std::function<int(const std::shared_ptr<Team>&)>& run)
{
    constexpr auto Shared = std::to_array<std::string_view>({"plan", "train", "resume", "evaluate"});
    if (std::ranges::find(Shared, command) == Shared.end() || !isOneOfSeveralRanks()) {
        return run(std::make_shared<Team>());
    }
    const std::shared_ptr<Team> team = joinTeam();
    console.setMuted(!team->leads());
    int exitCode = 0;
    try {
        exitCode = run(team);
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
