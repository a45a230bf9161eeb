#pragma once

#include "app/Command.h"

#include <cstdint>
#include <string>
#include <vector>

namespace headroom {

/// What a shell offers after some words, in no one shell's terms.
struct Completion {
    struct Word {
        std::string_view text;
        std::string_view help;
    };

    struct Flag {
        enum class Value : std::uint8_t { None, Choice, File, Other };

        std::string name; ///< with its "--"
        std::string_view help;
        Value value = Value::None;
        std::vector<std::string_view> choices;
    };

    std::string_view command; ///< the words after "headroom"; empty for none
    std::vector<Word> next;   ///< if there are any, this applies only right after `command`
    std::vector<Flag> flags;
    bool takesFiles = false;
};

/// One for `headroom` alone, and one for each command and action. They offer what the help lists.
std::vector<Completion> completionsOf(const std::vector<Command>& commands);

} // namespace headroom
