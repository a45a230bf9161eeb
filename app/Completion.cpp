#include "app/Completion.h"

namespace headroom {
namespace {

using Flag = Completion::Flag;

/// A menu has a line for each.
std::string_view firstSentence(std::string_view help)
{
    help = help.substr(0, help.find(". "));
    return help.substr(0, help.find_last_not_of('.') + 1);
}

Flag helpFlag()
{
    return {.name = "--help", .help = "Print the help"};
}

Flag flagOf(const CommandParameter& parameter)
{
    return {.name = std::string(parameter.name),
            .help = firstSentence(parameter.help),
            .value = parameter.kind == CommandParameter::Kind::Switch ? Flag::Value::None : Flag::Value::File};
}

Flag flagOf(const OptionSpec& spec)
{
    Flag flag{.name = fmt::format("--{}", spec.name), .help = firstSentence(spec.help), .value = Flag::Value::Other};
    if (spec.type == OptionType::Flag) {
        flag.value = Flag::Value::None;
    } else if (spec.type == OptionType::Path || spec.type == OptionType::Text) { // a text may name a model's folder
        flag.value = Flag::Value::File;
    } else if (!spec.choices.empty()) {
        flag.value = Flag::Value::Choice;
        flag.choices = spec.choices;
        if (spec.allowsAuto) {
            flag.choices.emplace_back("auto");
        }
    }
    return flag;
}

Completion completionOf(const Command& command)
{
    Completion completion{.command = command.name, .flags = {helpFlag(), flagOf(JsonParameter)}};
    for (const CommandParameter& parameter : command.parameters) {
        if (parameter.name.starts_with("--")) {
            if (!parameter.help.empty()) {
                completion.flags.push_back(flagOf(parameter));
            }
            continue;
        }
        completion.takesFiles |= parameter.choices.empty();
        for (const std::string_view choice : parameter.choices) {
            completion.next.push_back({.text = choice});
        }
    }
    for (const OptionSpec& spec : optionTable()) {
        if (command.listsOption != nullptr && command.listsOption(spec)) {
            completion.flags.push_back(flagOf(spec));
        }
    }
    return completion;
}

/// Adds the choice among `commands`, which `menu` starts, and then each of them.
void addMenu(std::vector<Completion>& completions, Completion menu, const std::vector<Command>& commands)
{
    for (const Command& command : commands) {
        menu.next.push_back(
            {.text = command.name.substr(command.name.rfind(' ') + 1), .help = firstSentence(command.summary)});
    }
    completions.push_back(std::move(menu));
    for (const Command& command : commands) {
        if (command.actions.empty()) {
            completions.push_back(completionOf(command));
        } else {
            addMenu(completions, {.command = command.name, .flags = {helpFlag()}}, command.actions);
        }
    }
}

} // namespace

std::vector<Completion> completionsOf(const std::vector<Command>& commands)
{
    const Flag version{.name = "--version", .help = "Print the version"};
    std::vector<Completion> completions;
    addMenu(completions, {.flags = {helpFlag(), version}, .takesFiles = true}, commands);
    return completions;
}

} // namespace headroom
