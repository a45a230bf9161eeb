#include "ui/state/ShownText.h"

#include "data/TextInputs.h"
#include "ui/state/Excerpts.h"
#include "ui/state/Strings.h"

#include <QObject>

#include <algorithm>

namespace headroom {
namespace {

// Laying out more would hold up the window.
constexpr qsizetype MostShownCharacters = 50'000;
constexpr std::int64_t MostShownTokens = 2'000;

FramedText tokensOf(std::string_view text, TextSide side, const TextRecipe& recipe)
{
    return side == TextSide::Source ? inputTokens(recipe, text) : targetTokens(recipe, text);
}

/// With spaces and control characters as the symbols that stand for them.
QString visible(QString spelling)
{
    for (QChar& character : spelling) {
        if (character <= u' ') {
            character = character == u' ' ? u'␣' : QChar(u'␀' + character.unicode());
        }
    }
    return spelling;
}

void addTokens(ShownText& shown, std::string_view text, TextSide side, TextRecipe recipe)
{
    shown.cut = static_cast<std::int64_t>(tokensOf(text, side, recipe).cut);
    recipe.maxInputTokens = recipe.maxTargetTokens = 0;
    const std::vector<TokenId> ids = tokensOf(text, side, recipe).ids;
    const Tokenizer& tokenizer = *recipe.tokenizer;
    const std::optional<TokenId> unknown = tokenizer.idOf(TokenRole::Unknown);

    // The text's own tokens lie between those that an empty text gets too, and it is their end that is cut.
    const std::vector<TokenId> bare = tokensOf({}, side, recipe).ids;
    const std::int64_t first = std::ranges::mismatch(ids, bare).in1 - ids.begin();
    const std::int64_t closing = std::min(std::ssize(bare) - first, std::ssize(tokenizer.frame(side).after));
    const std::int64_t end = std::ssize(ids) - closing;
    shown.tokenCount = std::ssize(ids);
    for (std::int64_t place = 0; place < shown.tokenCount; ++place) {
        using enum ShownToken::Part;
        ShownToken::Part part = ids[place] == unknown ? Unknown : Text;
        if (place < first || place >= end) {
            part = Added;
        } else if (place >= end - shown.cut) {
            part = Cut;
        }
        shown.unknown += part == Unknown ? 1 : 0;
        if (place < MostShownTokens) {
            shown.tokens.push_back({.spelling = visible(toQString(tokenizer.tokenOf(ids[place]))), .part = part});
        }
    }
}

} // namespace

ShownText shownText(std::string_view text, TextSide side, const TextRecipe& recipe)
{
    ShownText shown{.text = toQString(text), .characters = characterCount(text)};
    if (shown.text.size() > MostShownCharacters) {
        shown.text.truncate(MostShownCharacters - (shown.text[MostShownCharacters].isLowSurrogate() ? 1 : 0));
        shown.text += QObject::tr("…\n\nThe rest is too long to show.");
    }
    if (recipe.tokenizer) {
        addTokens(shown, text, side, recipe);
    }
    return shown;
}

} // namespace headroom
