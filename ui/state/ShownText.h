#pragma once

#include "core/InputRecipe.h"
#include "text/Tokenizer.h"

#include <QString>

#include <cstdint>
#include <string_view>
#include <vector>

namespace headroom {

struct ShownToken {
    enum class Part : std::uint8_t { Text, Added, Unknown, Cut }; ///< Added: the prefix and the special tokens

    QString spelling;
    Part part = Part::Text;

    bool operator==(const ShownToken&) const = default;
};

/// One side of an example, as it is written and as a model gets it.
struct ShownText {
    QString text; ///< of a very long one only the start, and a note that says so
    std::int64_t characters = 0;
    std::vector<ShownToken> tokens; ///< likewise only the first; empty without a tokenizer
    std::int64_t tokenCount = 0;    ///< before any are cut
    std::int64_t cut = 0;
    std::int64_t unknown = 0;
};

/// Takes a moment for a long text, so it is not for the window's thread. The recipe may have no tokenizer.
ShownText shownText(std::string_view text, TextSide side, const TextRecipe& recipe);

} // namespace headroom
