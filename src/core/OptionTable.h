#pragma once

#include "core/Json.h"
#include "core/TaskKind.h"

#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

namespace headroom {

/// A Size is held as a whole number of bytes, and a Map as an object of texts.
enum class OptionType : std::uint8_t { Flag, Integer, Number, Size, Text, Choice, Path, List, Map };

/// Where the form and the help put an option.
enum class OptionGroup : std::uint8_t {
    Data,
    Audio,
    Text,
    Image,
    Model,
    Training,
    Schedule,
    Evaluation,
    Augmentation,
    Memory,
    Output
};

/// One row of the options table. The flag, the form's field and the docs all follow from it.
struct OptionSpec {
    std::string_view name;
    OptionType type = OptionType::Text;
    OptionGroup group = OptionGroup::Training;
    std::string_view label; ///< in the form
    std::string_view help;
    Json fallback; ///< where neither the user nor a preset says; null means `auto`, or unset
    double minimum = -std::numeric_limits<double>::infinity();
    double maximum = std::numeric_limits<double>::infinity();
    std::vector<std::string_view> choices;
    bool allowsAuto = false; ///< null is written, and may be typed, as `auto`
    bool inForm = true;      ///< false for one that is only read for compatibility, or has a control of its own
    bool excludesMinimum = false;
    bool excludesMaximum = false;
    std::vector<TaskKind> tasks; ///< those that it has an effect on; empty for all

    bool appliesTo(TaskKind task) const;
};

/// "Data", "Augmentation".
std::string_view nameOf(OptionGroup group);

std::span<const OptionSpec> optionTable();

/// Null for any other name. Takes hyphens for underscores.
const OptionSpec* findOption(std::string_view name);

/// Takes hyphens for underscores. Throws BadInput that suggests the nearest name.
const OptionSpec& optionSpec(std::string_view name);

} // namespace headroom
