#pragma once

#include "core/InputRecipe.h"
#include "core/Job.h"
#include "core/Texts.h"

#include <cstdint>
#include <vector>

namespace headroom {

/// The tokens of one example, before any are cut. A side that it does not have counts 0.
struct TokenCount {
    TextProfile::Item item;
    std::int32_t input = 0;
    std::int32_t target = 0;
    std::int32_t ctcFrames = 0; ///< the fewest that can spell the target
    std::int32_t highestId = 0;
    bool typical = true; ///< else it was counted only for being among the longest
};

using TokenCounts = std::vector<TokenCount>;

/// Counts every transcript, since each must be known to fit. Of a great many texts, it counts an even sample and the
/// longest. A recipe has inputs if it limits them, and likewise targets.
TokenCounts countTokens(const TextProfile& texts, const TextRecipe& recipe, const Job& job = {});

/// `side` is &TokenCount::input or &TokenCount::target.
TokenLengths lengthsOf(const TokenCounts& counts, std::int32_t TokenCount::* side, std::int64_t limit);

} // namespace headroom
