#include "app/Command.h"

namespace headroom {

std::vector<Command> allCommands()
{
    return {inspectCommand(), planCommand(),          trainCommand(),  resumeCommand(),     queueCommand(),
            sweepCommand(),   crossValidateCommand(), runsCommand(),   evaluateCommand(),   suspectsCommand(),
            predictCommand(), exportCommand(),        doctorCommand(), completionsCommand()};
}

} // namespace headroom
