#pragma once

#include "app/Console.h"
#include "core/Engine.h"
#include "core/Job.h"
#include "core/Json.h"
#include "core/OptionTable.h"

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

/// What a command takes besides the options of the table.
struct CommandParameter {
    enum class Kind : std::uint8_t { Required, Optional, Several, Switch };

    std::string_view name; ///< "--to" for a flag, "DATA" for a positional one
    Kind kind = Kind::Required;
    std::string_view value;                    ///< what the help calls a flag's value
    std::string_view help;                     ///< without it, the help leaves the flag out
    std::span<const std::string_view> choices; ///< for a shell to offer as the first positional one
};

/// Every command takes it.
inline constexpr CommandParameter JsonParameter{
    .name = "--json", .kind = CommandParameter::Kind::Switch, .help = "Write the result as JSON."};

/// A command line, taken apart.
struct Arguments {
    std::map<std::string_view, std::vector<std::string>> parameters; ///< those given, by name
    Json flags = Json::object();                                     ///< the options, as typed

    bool has(std::string_view name) const { return parameters.contains(name); }
    /// Empty if it was not given.
    std::string text(std::string_view name) const { return has(name) ? parameters.at(name).back() : ""; }
    bool wantsJson() const { return has(JsonParameter.name); }
};

struct Context {
    Engine& engine;
    Console& console;
    Job job; ///< reports to the console, and stops on Ctrl-C
};

struct Command {
    std::string_view name;
    std::string_view summary;
    std::vector<CommandParameter> parameters;
    /// Picks the options that the help lists; it takes the others too. Null for a command that takes none.
    bool (*listsOption)(const OptionSpec&) = nullptr;
    /// Returns the exit code, or throws Error.
    int (*run)(const Arguments&, const Context&) = nullptr;
    /// In place of `run`: the commands that the next word chooses among. Their names begin with this one's.
    std::vector<Command> actions;
    /// Under mpirun or srun, whether the ranks do it together. Otherwise each does it alone.
    bool isShared = false;
};

Command inspectCommand();
Command planCommand();
Command trainCommand();
Command resumeCommand();
Command queueCommand();
Command sweepCommand();
Command crossValidateCommand();
Command runsCommand();
Command evaluateCommand();
Command suspectsCommand();
Command predictCommand();
Command exportCommand();
Command doctorCommand();
Command completionsCommand();

/// In the order of the help.
std::vector<Command> allCommands();

} // namespace headroom
