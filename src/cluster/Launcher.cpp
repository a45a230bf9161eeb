#include "cluster/Launcher.h"

#include "core/Units.h"
#include "system/Folders.h"
#include "system/Module.h"
#include "system/Processor.h"

#include <algorithm>
#include <charconv>

namespace headroom {
namespace {

std::optional<int> countIn(const char* variable)
{
    const std::optional<std::string> text = environmentVariable(variable);
    if (!text) {
        return std::nullopt;
    }
    int count = 0;
    const auto [end, error] = std::from_chars(text->data(), text->data() + text->size(), count);
    if (error != std::errc() || end != text->data() + text->size() || count < 1) {
        throw badInput("{} should be a whole number above 0, but is `{}`.", variable, *text);
    }
    return count;
}

int launchedRanks()
{
    // Slurm's comes last, since mpirun may start its helpers by srun. SLURM_NTASKS would be set in a batch script too.
    for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
        if (const std::optional<int> count = countIn(variable)) {
            return *count;
        }
    }
    return 1;
}

/// The ranks that may run on this one's processors, itself included. Just one, if the launcher bound each to its own.
int rivalsForCores(Team& team)
{
    const std::vector<int> own = allowedProcessors();
    const auto isRival = [&](const Json& other) {
        return other.at("host") == team.host() &&
               std::ranges::find_first_of(own, other.at("processors").get<std::vector<int>>()) != own.end();
    };
    return static_cast<int>(
        std::ranges::count_if(team.meet("processors", {{"host", team.host()}, {"processors", own}}), isRival));
}

} // namespace

bool isOneOfSeveralRanks()
{
    const std::string setting = environmentVariable("HEADROOM_MPI").value_or("auto");
    if (setting != "auto" && setting != "off") {
        throw badInput("HEADROOM_MPI should be auto or off, but is `{}`.", setting);
    }
    return setting == "auto" && launchedRanks() > 1;
}

std::shared_ptr<Team> joinTeam()
{
    const std::chrono::seconds patience(countIn("HEADROOM_RANK_TIMEOUT").value_or(60));
    std::unique_ptr<Wire> wire = loadModule<MpiModule>("mpi").connect(patience);
    if (const int found = wire->ranks(); found != launchedRanks()) {
        wire->leave();
        throw badInput(
            "The launcher started {}, but Headroom's MPI finds {}. Use the mpirun of the MPI that Headroom "
            "was built with, or give srun --mpi=pmi2 or --mpi=pmix. For separate runs, set HEADROOM_MPI=off.",
            countOf(launchedRanks(), "rank"), found);
    }
    auto team = std::make_shared<Team>(std::move(wire));
    divideCoresAmong(rivalsForCores(*team));
    return team;
}

} // namespace headroom
