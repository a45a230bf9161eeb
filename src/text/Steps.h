#pragma once

#include "core/Error.h"
#include "core/Json.h"

#include <fmt/ranges.h>

#include <functional>
#include <map>
#include <ranges>
#include <span>
#include <vector>

namespace headroom {

// The steps around a tokenizer's model, each made from its description in the form of tokenizer.json. Null describes
// no step. One that is not supported is refused by name, with BadInput.

using TextNormalizer = std::function<std::string(std::string_view text)>;
using WordSplitter = std::function<std::vector<std::string>(std::string_view text)>;
using TokenJoiner = std::function<std::string(std::span<const std::string_view> tokens)>;

TextNormalizer makeNormalizer(const Json& description);
WordSplitter makePreTokenizer(const Json& description);
/// Looks only at the names of the steps.
void requireKnownPreTokenizer(const Json& description);
TokenJoiner makeDecoder(const Json& description);

/// Removes the spaces before punctuation and English contractions.
std::string withoutLooseSpaces(std::string text);

/// The most bytes that one step may put in place of a character or a match.
inline constexpr std::size_t LongestReplacement = 256;

/// Steps multiply each other's growth, so a few dozen could fill the memory from one word. Throws BadInput if a text
/// has grown far more than any real tokenizer makes it.
inline void requireModestGrowth(std::size_t originalBytes, std::size_t bytes, std::string_view role)
{
    constexpr std::size_t MostGrowth = 64;
    if (bytes > (MostGrowth * originalBytes) + LongestReplacement) {
        throw badInput("The tokenizer's {} makes a text over {} times as long.", role, MostGrowth);
    }
}

/// The steps in order, with each Sequence opened up. `listName` is the member in which a Sequence lists them.
inline std::vector<Json> stepsOf(const Json& description, std::string_view listName)
{
    std::vector<Json> steps;
    if (!description.is_null() && description.at("type") != "Sequence") {
        steps.push_back(description);
    } else if (!description.is_null()) {
        for (const Json& part : description.at(listName)) {
            std::ranges::move(stepsOf(part, listName), std::back_inserter(steps));
        }
    }
    return steps;
}

template <typename Step>
using StepMakers = std::map<std::string_view, Step (*)(const Json&)>;

/// `role` is what a refusal calls the step.
template <typename Step>
auto makerOf(const Json& step, const StepMakers<Step>& makers, std::string_view role)
{
    const auto type = step.at("type").get<std::string>();
    const auto found = makers.find(type);
    if (found == makers.end()) {
        throw badInput("The tokenizer's {} {} is not supported. Supported: {}.", role, type,
                       fmt::join(std::views::keys(makers), ", "));
    }
    return found->second;
}

} // namespace headroom
