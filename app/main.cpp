#include "app/CommandLine.h"
#include "app/Ranks.h"
#include "app/Window.h"
#include "core/HubAddress.h"
#include "core/Resources.h"
#include "core/Spelling.h"
#include "engine/TorchEngine.h"
#include "system/Terminal.h"

#include <algorithm>
#include <iterator>

namespace headroom {
namespace {

std::string listOf(const std::vector<Command>& commands)
{
    Fields rows;
    for (const Command& command : commands) {
        rows.emplace_back(command.name, command.summary);
    }
    return formatFields(rows, 2);
}

bool asksForHelp(const std::string& word)
{
    return word == "--help" || word == "-h" || word == "help";
}

std::string overview(const std::vector<Command>& commands)
{
    return fmt::format("Headroom fine-tunes audio, speech, text and image models, in a window or from a terminal.\n\n"
                       "{}\n\nCommands:\n{}\n\nTry: headroom train --data demo",
                       formatFields({{"headroom [PATH]", "Opens the window, on a data set, run file or run folder."},
                                     {"headroom COMMAND ...", "Runs a command; COMMAND --help lists its options."},
                                     {"headroom --version", "Prints the version."}},
                                    2),
                       listOf(commands));
}

int runCommand(const Command& command, std::span<const std::string> words, Console& console)
{
    return runOnRanks(command, console, [&](const std::shared_ptr<Team>& team, const std::stop_token& stop) {
        const std::optional<Arguments> arguments = parseArguments(command, words, console);
        if (!arguments) {
            return 0;
        }
        const std::unique_ptr<Engine> engine = makeTorchEngine(team);
        const Job job{.stop = stop,
                      .onProgress = [&console](const Progress& progress) { console.showProgress(progress); },
                      .onNotice = [&console](const Notice& notice) { console.tell(notice); }};
        return command.run(*arguments, {.engine = *engine, .console = console, .job = job});
    });
}

int runAction(const Command& command, std::span<const std::string> words, Console& console)
{
    const std::string word = words.empty() ? "" : words.front();
    if (asksForHelp(word)) {
        console.print(fmt::format("{}\n\n{}", command.summary, listOf(command.actions)));
        return 0;
    }
    const std::string name = fmt::format("{} {}", command.name, word);
    const auto action = std::ranges::find(command.actions, name, &Command::name);
    if (action == command.actions.end()) {
        throw badInput("Expected one of these:\n{}", listOf(command.actions));
    }
    return runCommand(*action, words.subspan(1), console);
}

/// What the window is to open, given words that do not start with a command.
std::string windowPath(std::span<const std::string> words, const std::vector<Command>& commands)
{
    if (words.empty()) {
        return {};
    }
    const std::string& word = words.front();
    std::error_code absent;
    const bool isPath = word == "demo" || std::filesystem::exists(word, absent);
    if (isPath && words.size() == 1) {
        return word == "demo" ? word : std::filesystem::absolute(word).string();
    }
    // Where OWNER is a folder, OWNER/NAME is more likely a mistyped path than a name on the Hub.
    if (words.size() == 1 && hubSource(word) && !std::filesystem::exists(word.substr(0, word.find('/')), absent)) {
        return word;
    }
    if (word.starts_with('-')) {
        throw badInput("Expected a command before {}. See `headroom --help`.", word);
    }
    if (isPath) {
        throw badInput("The window takes one path and no options, but {} follows it. See `headroom --help`.", words[1]);
    }
    std::vector<std::string_view> names;
    std::ranges::transform(commands, std::back_inserter(names), &Command::name);
    throw badInput("There is no command, file or folder named {}.{}", word, suggestName(word, names));
}

int openWindow([[maybe_unused]] int argc, [[maybe_unused]] char** argv, [[maybe_unused]] const std::string& path)
{
#if HEADROOM_GUI
    if (!hasDisplay()) {
        throw badInput("The window needs a display, and neither DISPLAY nor WAYLAND_DISPLAY is set. The commands "
                       "need none: see `headroom --help`.");
    }
    return runWindow(argc, argv, *makeTorchEngine(), path);
#else
    throw badInput("This build of Headroom has no window. For its commands, see `headroom --help`.");
#endif
}

int dispatch(int argc, char** argv, Console& console)
{
    const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
    const std::vector<Command> commands = allCommands();
    const std::string first = words.empty() ? "" : words.front();
    if (asksForHelp(first)) {
        console.print(overview(commands));
        return 0;
    }
    if (first == "--version") {
        console.print(fmt::format("headroom {}", headroomVersion()));
        return 0;
    }
    if (const auto command = std::ranges::find(commands, first, &Command::name); command != commands.end()) {
        return (command->actions.empty() ? runCommand : runAction)(*command, std::span(words).subspan(1), console);
    }
    return openWindow(argc, argv, windowPath(words, commands));
}

} // namespace
} // namespace headroom

int main(int argc, char** argv)
{
    using namespace headroom;

    Console console;
    try {
        return dispatch(argc, argv, console);
    } catch (const std::exception& exception) {
        return report(asError(exception), console);
    }
}
