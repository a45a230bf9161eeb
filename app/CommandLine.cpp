#include "app/CommandLine.h"

#include "core/OptionValue.h"
#include "core/Spelling.h"
#include "core/TrainerArguments.h"

#include <CLI/CLI.hpp>
#include <fmt/ranges.h>

#include <algorithm>

namespace headroom {
namespace {

using Kind = CommandParameter::Kind;

std::string placeholderOf(const OptionSpec& spec)
{
    switch (spec.type) {
    case OptionType::Flag:
        return "[BOOL]";
    case OptionType::Integer:
        return "N";
    case OptionType::Number:
        return "X";
    case OptionType::Size:
        return "SIZE";
    case OptionType::Path:
        return "PATH";
    case OptionType::Map:
        return "A=B,...";
    case OptionType::List:
        return "A,B";
    case OptionType::Choice:
    case OptionType::Text:
        break;
    }
    return "TEXT";
}

std::string helpOf(const OptionSpec& spec)
{
    std::string help(spec.help);
    if (!spec.choices.empty()) {
        help += fmt::format(" One of: {}.", fmt::join(spec.choices, ", "));
    }
    if (!spec.fallback.is_null() || spec.allowsAuto) {
        help += fmt::format(" [{}]", toOptionText(spec, spec.fallback));
    }
    return help;
}

/// One command's parser. Each is an App of its own, not a subcommand, so that a folder may be called "train".
class Parser {
public:
    explicit Parser(const Command& command)
        : m_command(command)
        , m_app(std::string(command.summary), fmt::format("headroom {}", command.name))
    {
        m_app.option_defaults()->take_last();
        m_app.validate_optional_arguments();
        m_app.get_formatter()->column_width(34);
        m_app.get_formatter()->right_column_width(65);
        for (const CommandParameter& parameter : command.parameters) {
            addParameter(parameter);
        }
        addParameter(JsonParameter);
        if (command.listsOption == nullptr) {
            return;
        }
        m_app.footer("Names take hyphens too: --learning-rate. A preset may replace a default shown in brackets.");
        for (const OptionSpec& spec : optionTable()) {
            addOption(std::string(spec.name), spec.type == OptionType::Flag)
                ->description(helpOf(spec))
                ->option_text(placeholderOf(spec))
                ->group(command.listsOption(spec) ? std::string(nameOf(spec.group)) : "");
        }
    }

    std::string help() const { return m_app.help(); }

    Arguments parse(std::span<const std::string> words)
    {
        std::vector<std::string> spelled(words.begin(), words.end());
        for (auto word = spelled.begin(); word != spelled.end() && *word != "--"; ++word) {
            if (word->starts_with("--")) {
                const std::size_t end = std::min(word->find('='), word->size());
                word->replace(2, end - 2, withUnderscores(word->substr(2, end - 2)));
                admit(word->substr(2, end - 2));
            }
        }
        std::ranges::reverse(spelled); // as CLI11 wants them
        try {
            m_app.parse(spelled);
        } catch (const CLI::ParseError& error) {
            throw badInput("{}. See `headroom {} --help`.", error.what(), m_command.name);
        }
        return collect();
    }

private:
    void addParameter(const CommandParameter& parameter)
    {
        const std::string name(parameter.name);
        const std::string description(parameter.help);
        CLI::Option* option = nullptr;
        if (parameter.kind == Kind::Switch) {
            option = m_app.add_flag(name, description)->disable_flag_override();
        } else {
            option = m_app.add_option(name, description)->type_name(std::string(parameter.value));
            option->required(parameter.kind == Kind::Required);
        }
        if (parameter.kind == Kind::Several) {
            // A flag takes one value each time, so that it leaves the words after it alone.
            const bool isFlag = name.starts_with("--");
            option->expected(1, isFlag ? 1 : -1)->allow_extra_args(!isFlag)->take_all();
        }
        if (description.empty()) {
            option->group("");
        }
        m_parameters.emplace(parameter.name, option);
    }

    /// One that `standsAlone` means true, unless the next word is a Boolean.
    CLI::Option* addOption(const std::string& name, bool standsAlone)
    {
        CLI::Option* option = m_app.add_option("--" + name);
        if (standsAlone) {
            const auto refusal = [](const std::string& word) -> std::string {
                return word.empty() || readFlag(word) ? "" : "must be true or false, not " + word;
            };
            option->expected(0, 1)->check(refusal);
        }
        m_options.emplace(name, option);
        return option;
    }

    /// Adds a Trainer's argument when it is met, since they are too many to list. Throws for any other unknown flag.
    void admit(const std::string& name)
    {
        if (m_app.get_option_no_throw("--" + name) != nullptr) {
            return;
        }
        if (m_command.listsOption != nullptr && isTrainerArgument(name)) {
            addOption(name, false)->expected(0, 1)->group("");
            return;
        }
        std::vector<std::string_view> ownFlags;
        for (const auto& parameter : m_parameters) {
            if (parameter.first.starts_with("--")) {
                ownFlags.push_back(parameter.first.substr(2));
            }
        }
        const std::string suggestion = suggestName(name, ownFlags);
        if (suggestion.empty() && m_command.listsOption != nullptr) {
            optionSpec(name); // throws, with the table's suggestion
        }
        throw badInput("headroom {} has no option named {}.{}", m_command.name, name, suggestion);
    }

    /// CLI11 takes whatever follows a flag for its value, even another flag.
    static std::vector<std::string> valuesOf(const CLI::Option& option)
    {
        const std::vector<std::string>& values = option.results();
        for (const std::string& value : values) {
            if (!option.get_positional() && value.starts_with("--")) {
                throw badInput("{} needs a value, but is followed by {}.", option.get_name(false, false), value);
            }
        }
        const bool keepsAll = option.get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll;
        return {keepsAll ? values.begin() : values.end() - 1, values.end()};
    }

    Arguments collect() const
    {
        Arguments arguments;
        for (const auto& [name, option] : m_parameters) {
            if (option->count() > 0) {
                arguments.parameters[name] = valuesOf(*option);
            }
        }
        for (const auto& [name, option] : m_options) {
            if (option->count() > 0) {
                const std::string value = valuesOf(*option).back();
                const bool stoodAlone = option->get_expected_min() == 0 && value.empty();
                arguments.flags[name] = stoodAlone ? "true" : value;
            }
        }
        return arguments;
    }

    const Command& m_command;
    CLI::App m_app;
    std::map<std::string_view, const CLI::Option*> m_parameters;
    std::map<std::string, const CLI::Option*> m_options;
};

} // namespace

std::optional<Arguments> parseArguments(const Command& command, std::span<const std::string> words, Console& console)
{
    Parser parser(command);
    const auto flagsEnd = std::ranges::find(words, "--");
    if (std::any_of(words.begin(), flagsEnd,
                    [](const std::string& word) { return word == "--help" || word == "-h"; })) {
        console.print(parser.help());
        return std::nullopt;
    }
    return parser.parse(words);
}

} // namespace headroom
