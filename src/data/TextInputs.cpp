#include "data/TextInputs.h"

#include "text/Transcript.h"
#include "text/Unicode.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace headroom {
namespace {

std::optional<std::size_t> limitOf(std::int64_t tokens)
{
    return tokens > 0 ? std::optional<std::size_t>(tokens) : std::nullopt;
}

std::string singleSpaced(std::string_view text)
{
    return fmt::to_string(fmt::join(unicode::split(text), " "));
}

/// In place of a character that cannot be spelled, a space if it parts words, as a dash does.
std::string spellable(const Tokenizer& tokenizer, std::string_view text)
{
    const auto canSpell = [&](std::string_view part) {
        return std::ranges::none_of(tokenizer.encode(part), [&](TokenId id) {
            return id == tokenizer.idOf(TokenRole::Unknown) || id == tokenizer.idOf(TokenRole::Padding);
        });
    };
    std::string whole = singleSpaced(unicode::inForm(text, unicode::Form::Nfc));
    if (canSpell(whole)) {
        return whole;
    }
    std::string kept;
    for (std::string_view rest = whole; !rest.empty();) {
        if (const std::string_view character = unicode::takeBytes(rest); canSpell(character)) {
            kept += character;
        } else if (normalizedTranscript(fmt::format("a{}a", character)) == "a a") {
            kept += ' ';
        }
    }
    return singleSpaced(kept);
}

} // namespace

FramedText inputTokens(const TextRecipe& recipe, std::string_view text)
{
    const Tokenizer& tokenizer = *recipe.tokenizer;
    FramedText framed =
        tokenizer.encodeFramed(recipe.prefix + std::string(text), TextSide::Source, limitOf(recipe.maxInputTokens));
    if (framed.ids.empty()) { // GPT-2 has no frame
        framed.ids.push_back(tokenizer.idOf(TokenRole::End).value_or(0));
    }
    return framed;
}

FramedText targetTokens(const TextRecipe& recipe, std::string_view text)
{
    const Tokenizer& tokenizer = *recipe.tokenizer;
    if (usesCtc(recipe)) {
        FramedText framed =
            tokenizer.encodeFramed(spellable(tokenizer, text), TextSide::Target, limitOf(recipe.maxTargetTokens));
        std::erase(framed.ids, tokenizer.idOf(TokenRole::Padding)); // the blank, where a transcript writes it out
        return framed;
    }
    const std::vector<TokenId>& before = tokenizer.frame(TextSide::Target).before;
    const bool repeatsStart = !before.empty() && before.front() == recipe.startToken;
    const std::int64_t limit = recipe.maxTargetTokens + (repeatsStart && recipe.maxTargetTokens > 0 ? 1 : 0);
    FramedText framed = tokenizer.encodeFramed(text, TextSide::Target, limitOf(limit));
    if (repeatsStart) {
        framed.ids.erase(framed.ids.begin());
    }
    // NLLB's legacy frame puts the language last, though the model writes it first.
    if (!framed.ids.empty() && framed.ids.back() == tokenizer.idOf(TokenRole::TargetLanguage)) {
        std::ranges::rotate(framed.ids, framed.ids.end() - 1);
    }
    return framed;
}

std::int64_t ctcFramesOf(const TextRecipe& recipe, std::int64_t samples)
{
    return 1 + (std::max<std::int64_t>(samples - recipe.frameSamples, 0) / recipe.hopSamples);
}

} // namespace headroom
