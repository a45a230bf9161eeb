#pragma once

#include "core/InputRecipe.h"
#include "data/Dataset.h"

#include <cstdint>
#include <optional>

namespace headroom {

/// The sizes of a clip and of what is said in it.
struct SpokenSizes {
    std::optional<std::int64_t> samples; ///< at the recipe's rate; nothing for a streamed clip that has not been read
    std::int64_t tokens = 0;
    std::int64_t ctcFrames = 0; ///< the fewest that can spell the transcript
};

/// Why the model can neither learn from the clip nor be scored on it: cutting either side would part it from the other.
/// The message follows the clip's name: "lasts 43 s, ...".
std::optional<Problem> misfitOf(const SpokenSizes& sizes, const AudioRecipe& audio, const TextRecipe& text);

} // namespace headroom
