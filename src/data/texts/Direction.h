#pragma once

#include "core/Options.h"
#include "data/Dataset.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>

// A side is a column, a nested key or a file's suffix that is named for a language, or as the source or the target.

namespace headroom {

/// "de" for de and translation.de; empty if it names no language.
std::string languageOf(std::string_view column);
bool isSideName(std::string_view column);

struct Direction {
    std::string input; ///< empty where it is not known
    std::string target;
    std::optional<Problem> problem; ///< an Info for a guess, and an Error if the user has to choose
};

/// What `input_column` and `label_column` say, and failing those `source_lang` and `target_lang`. Throws BadInput if
/// one of the first two is not among `columns`.
Direction namedDirection(std::span<const std::string> columns, const Options& options);

/// Fills in the rest from two or more `sides`. English is the input where nothing else tells.
Direction completeDirection(Direction named, std::span<const std::string> sides);

} // namespace headroom
