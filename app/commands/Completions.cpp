#include "app/Command.h"
#include "app/Completion.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace headroom {
namespace {

using Value = Completion::Flag::Value;

constexpr std::array<std::string_view, 3> Shells{"bash", "zsh", "fish"};

/// With a backslash before each of the `special` characters.
std::string escaped(std::string_view text, std::string_view special)
{
    std::string result;
    for (const char character : text) {
        if (special.find(character) != std::string_view::npos) {
            result += '\\';
        }
        result += character;
    }
    return result;
}

std::string zshWord(std::string_view text)
{
    return fmt::format("\"{}\"", escaped(text, "\\\"$`"));
}

std::string fishWord(std::string_view text)
{
    return fmt::format("'{}'", escaped(text, "\\'"));
}

/// Each script joins the words between "headroom" and the cursor's, adds a space, and matches that to this pattern.
std::string patternOf(const Completion& completion)
{
    return fmt::format("{} {}", completion.command, completion.next.empty() ? "*" : "");
}

std::string caseLabelOf(const Completion& completion)
{
    return fmt::format("    {})\n", escaped(patternOf(completion), " "));
}

std::string bashCase(const Completion& completion)
{
    std::string text = caseLabelOf(completion) + "        case $previous in\n";
    std::vector<std::string_view> flags;
    for (const Completion::Flag& flag : completion.flags) {
        flags.emplace_back(flag.name);
        if (flag.value != Value::None) {
            text += fmt::format("        {}) next='{}' files={} ;;\n", flag.name, fmt::join(flag.choices, " "),
                                flag.value == Value::File);
        }
    }
    std::vector<std::string_view> next;
    std::ranges::transform(completion.next, std::back_inserter(next), &Completion::Word::text);
    return text + fmt::format("        *) next='{}' files={} flags='{}' ;;\n        esac\n        ;;\n",
                              fmt::join(next, " "), completion.takesFiles, fmt::join(flags, " "));
}

std::string zshCase(const Completion& completion)
{
    std::string text = caseLabelOf(completion);
    const auto depth = completion.command.empty() ? 0 : 1 + std::ranges::count(completion.command, ' ');
    text += fmt::format("        depth={}\n", depth);
    for (const auto& [word, help] : completion.next) {
        const std::string entry = help.empty() ? std::string(word) : fmt::format("{}:{}", word, help);
        text += fmt::format("        next+=({})\n", zshWord(entry));
    }
    for (const Completion::Flag& flag : completion.flags) {
        std::string spec =
            fmt::format("*{}{}[{}]", flag.name, flag.value == Value::None ? "" : "=", escaped(flag.help, "\\[]"));
        if (flag.value == Value::Choice) {
            spec += fmt::format(":value:({})", fmt::join(flag.choices, " "));
        } else if (flag.value != Value::None) {
            spec += flag.value == Value::File ? ":file:_files" : ":value: ";
        }
        text += fmt::format("        specs+=({})\n", zshWord(spec));
    }
    return text + (completion.takesFiles ? "        specs+=('*:file:_files')\n" : "") + "        ;;\n";
}

std::string fishRules(const Completion& completion)
{
    const std::string rule = fmt::format("complete -c headroom -n \"__headroom_after '{}'\"", patternOf(completion));
    std::string text = completion.takesFiles ? "" : rule + " -f\n";
    for (const auto& [word, help] : completion.next) {
        text += fmt::format("{} -a {} -d {}\n", rule, word, fishWord(help));
    }
    for (const Completion::Flag& flag : completion.flags) {
        text += fmt::format("{} -l {} -d {}", rule, flag.name.substr(2), fishWord(flag.help));
        if (flag.value == Value::File) {
            text += " -r -F";
        } else if (flag.value != Value::None) {
            text += fmt::format(" -x -a '{}'", fmt::join(flag.choices, " "));
        }
        text += '\n';
    }
    return text;
}

constexpr std::string_view BashScript = R"sh(_headroom() {{
    local word=$2 previous=$3 next= flags= files=false
    # Bash parts --flag=value into three words.
    [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    case "${{COMP_WORDS[*]:1:COMP_CWORD-1}} " in
{}    esac
    [[ $word != -* ]] || next=$flags
    mapfile -t COMPREPLY < <(compgen -W "$next" -- "$word")
    [[ $files == false ]] || compopt -o default
}}
complete -F _headroom headroom)sh";

constexpr std::string_view ZshScript = R"sh(#compdef headroom
local -a next specs
local -i depth
case "${{words[2,CURRENT-1]}} " in
{}esac
shift $depth words
((CURRENT -= depth))
_describe word next || _arguments -S $specs)sh";

constexpr std::string_view FishScript = R"sh(function __headroom_after --argument-names pattern
    set --local typed (commandline -opc)[2..-1]
    string match --quiet -- $pattern "$typed "
end
{})sh";

std::string scriptFor(const std::string& shell)
{
    const auto each = [](std::string (*write)(const Completion&)) {
        std::string text;
        for (const Completion& completion : completionsOf(allCommands())) {
            text += write(completion);
        }
        return text;
    };
    if (shell == "bash") {
        return fmt::format(BashScript, each(bashCase));
    }
    if (shell == "zsh") {
        return fmt::format(ZshScript, each(zshCase));
    }
    if (shell == "fish") {
        return fmt::format(FishScript, each(fishRules));
    }
    throw badInput("SHELL must be one of {}, not {}.", fmt::join(Shells, ", "), shell);
}

int printScript(const Arguments& arguments, const Context& context)
{
    const std::string script = scriptFor(arguments.text("SHELL"));
    context.console.print(arguments.wantsJson() ? toText({{"script", script}}, 2) : script);
    return 0;
}

} // namespace

Command completionsCommand()
{
    return {.name = "completions",
            .summary = "Prints the script with which a shell completes Headroom's commands and options.",
            .parameters = {{.name = "SHELL", .help = "bash, zsh or fish.", .choices = Shells}},
            .run = printScript};
}

} // namespace headroom
