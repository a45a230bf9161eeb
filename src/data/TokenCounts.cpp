#include "data/TokenCounts.h"

#include "core/Units.h"
#include "data/LengthSpread.h"
#include "data/Parallel.h"
#include "data/TextInputs.h"

#include <algorithm>

namespace headroom {
namespace {

constexpr std::int64_t MostSampled = 10'000; ///< of each split
constexpr std::int64_t LongestCounted = 500;

void addSample(TokenCounts& counts, const TextProfile& texts, bool validation, bool takesAll)
{
    std::vector<const TextProfile::Item*> items;
    for (const TextProfile::Item& item : texts.items) {
        if (item.validation == validation) {
            items.push_back(&item);
        }
    }
    std::ranges::stable_sort(items, std::greater{}, &TextProfile::Item::bytes);
    const std::int64_t stride = takesAll ? 1 : divideUp(std::ssize(items), MostSampled);
    for (std::int64_t rank = 0; rank < std::ssize(items); ++rank) {
        if (const bool typical = rank % stride == stride / 2; typical || rank < LongestCounted) {
            counts.push_back({.item = *items[rank], .typical = typical});
        }
    }
}

} // namespace

TokenCounts countTokens(const TextProfile& texts, const TextRecipe& recipe, const Job& job)
{
    TokenCounts counts;
    for (const bool validation : {false, true}) {
        addSample(counts, texts, validation, /*takesAll=*/recipe.maxInputTokens == 0);
    }
    std::ranges::sort(counts, {}, [](const TokenCount& count) { return count.item.row; });

    TextRecipe uncut = recipe;
    uncut.maxInputTokens = uncut.maxTargetTokens = 0;
    forEachInParallel(counts.size(), "Counting tokens", job, [&](std::size_t index) {
        TokenCount& count = counts[index];
        const Texts own = texts.store->at(count.item.place);
        std::vector<TokenId> ids;
        if (recipe.maxTargetTokens > 0) {
            ids = targetTokens(uncut, own.target).ids;
            count.target = static_cast<std::int32_t>(ids.size());
            count.ctcFrames = static_cast<std::int32_t>(ctcFramesNeeded(ids));
        }
        if (recipe.maxInputTokens > 0) {
            std::ranges::copy(inputTokens(uncut, own.input).ids, std::back_inserter(ids));
            count.input = static_cast<std::int32_t>(ids.size()) - count.target;
        }
        count.highestId = ids.empty() ? 0 : std::ranges::max(ids);
    });
    return counts;
}

TokenLengths lengthsOf(const TokenCounts& counts, std::int32_t TokenCount::* side, std::int64_t limit)
{
    std::vector<std::int64_t> typical;
    std::int64_t longest = 0;
    for (const TokenCount& count : counts) {
        longest = std::max<std::int64_t>(longest, count.*side);
        if (count.typical) {
            typical.push_back(count.*side);
        }
    }
    if (limit == 0 || typical.empty()) {
        return {};
    }
    std::ranges::sort(typical);
    const auto over = typical.end() - std::ranges::upper_bound(typical, limit);
    TokenLengths lengths{.ranks = evenRanks(typical),
                         .limit = limit,
                         .shareOver = static_cast<double>(over) / static_cast<double>(typical.size())};
    lengths.ranks.back() = longest;
    return lengths;
}

} // namespace headroom
