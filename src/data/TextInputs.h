#pragma once

#include "core/InputRecipe.h"
#include "text/Tokenizer.h"

#include <cstdint>
#include <iterator>
#include <string_view>

// Carries out a TextRecipe. A limit of 0 cuts nothing.

namespace headroom {

/// With the prefix and the special tokens; never empty.
FramedText inputTokens(const TextRecipe& recipe, std::string_view text);
/// What the model is to write. Under CTC it leaves out the characters that the vocabulary lacks.
FramedText targetTokens(const TextRecipe& recipe, std::string_view text);

inline bool usesCtc(const TextRecipe& recipe)
{
    return recipe.hopSamples > 0;
}

/// The frames that a clip gives under CTC.
std::int64_t ctcFramesOf(const TextRecipe& recipe, std::int64_t samples);

/// The fewest frames that can spell it: one for each token, and a blank between each two that are alike.
template <typename Ids>
std::int64_t ctcFramesNeeded(const Ids& target)
{
    std::int64_t frames = std::ssize(target);
    for (std::size_t index = 1; index < target.size(); ++index) {
        frames += target[index] == target[index - 1] ? 1 : 0;
    }
    return frames;
}

} // namespace headroom
