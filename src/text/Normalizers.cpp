#include "text/BertCharacters.h"
#include "text/CharacterMap.h"
#include "text/Steps.h"
#include "text/TextPattern.h"
#include "text/Unicode.h"

#include <openssl/evp.h>

#include <algorithm>

namespace headroom {
namespace {

bool isIdeograph(char32_t character)
{
    // The fifth range starts 256 after Extension E does, as it does in Transformers.
    constexpr auto Ranges = std::to_array<std::pair<char32_t, char32_t>>({{0x3400, 0x4dbf},
                                                                          {0x4e00, 0x9fff},
                                                                          {0xf900, 0xfaff},
                                                                          {0x20000, 0x2a6df},
                                                                          {0x2b920, 0x2ceaf},
                                                                          {0x2a700, 0x2b81f},
                                                                          {0x2f800, 0x2fa1f}});
    return character >= Ranges[0].first && std::ranges::any_of(Ranges, [character](const auto& range) {
               return character >= range.first && character <= range.second;
           });
}

bool isInvisible(char32_t character)
{
    const bool isSpace = character == '\t' || character == '\n' || character == '\r';
    return character == 0xfffd || (!isSpace && isOfBertCategory(character, U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK));
}

std::string without(std::string_view text, unicode::CharacterTest isDropped)
{
    return fmt::to_string(fmt::join(unicode::split(text, isDropped), ""));
}

/// One at a time, so that a sigma at the end of a word is like any other.
std::string lowerEach(std::string_view text)
{
    std::string result;
    while (!text.empty()) {
        const char32_t character = unicode::take(text);
        unicode::append(result, u_tolower(static_cast<UChar32>(character)));
        result += character == U'\u0130' ? "\u0307" : ""; // the one letter whose lower case is two characters
    }
    return result;
}

std::string bertSpaced(std::string_view text, bool cleans, bool partsIdeographs)
{
    std::string result;
    while (!text.empty()) {
        const char32_t character = unicode::take(text);
        if (!cleans || !isInvisible(character)) {
            const std::size_t spaces = partsIdeographs && isIdeograph(character) ? 1 : 0;
            result.append(spaces, ' ');
            unicode::append(result, cleans && unicode::isWhiteSpace(character) ? U' ' : character);
            result.append(spaces, ' ');
        }
    }
    return result;
}

TextNormalizer bert(const Json& step)
{
    const bool cleans = memberOr(step, "clean_text", true);
    const bool partsIdeographs = memberOr(step, "handle_chinese_chars", true);
    const bool lowers = memberOr(step, "lowercase", true);
    const bool stripsAccents = memberOr(step, "strip_accents", lowers);
    return [=](std::string_view text) {
        std::string result = bertSpaced(text, cleans, partsIdeographs);
        if (stripsAccents && !unicode::isAscii(result)) {
            result = without(unicode::inForm(result, unicode::Form::Nfd),
                             [](char32_t character) { return isOfBertCategory(character, U_GC_MN_MASK); });
        }
        return lowers ? lowerEach(result) : result;
    };
}

TextNormalizer lowercase(const Json& /*step*/)
{
    return lowerEach;
}

TextNormalizer stripAccents(const Json& /*step*/)
{
    return [](std::string_view text) {
        return without(text, [](char32_t character) { return (U_GET_GC_MASK(character) & U_GC_M_MASK) != 0; });
    };
}

template <unicode::Form Wanted>
TextNormalizer normalForm(const Json& /*step*/)
{
    return [](std::string_view text) { return unicode::inForm(text, Wanted); };
}

TextNormalizer precompiled(const Json& step)
{
    const auto base64 = memberOr<std::string>(step, "precompiled_charsmap", "");
    if (base64.empty()) {
        return makeNormalizer(nullptr);
    }
    std::string compiled(base64.size(), '\0');
    const int length =
        EVP_DecodeBlock(reinterpret_cast<unsigned char*>(compiled.data()),
                        reinterpret_cast<const unsigned char*>(base64.data()), static_cast<int>(base64.size()));
    compiled.resize(std::max(length, 0));
    return CharacterMap(compiled, "tokenizer.json");
}

TextNormalizer replace(const Json& step)
{
    const Json& pattern = step.at("pattern");
    const auto to = step.at("content").get<std::string>();
    if (to.size() > LongestReplacement) {
        throw badInput("The tokenizer's normalizer puts in a text of {} bytes. Expected {} at most.", to.size(),
                       LongestReplacement);
    }
    if (const auto literal = optionalMember<std::string>(pattern, "String")) {
        return [from = *literal, to](std::string_view text) { return unicode::replaced(text, from, to); };
    }
    return [from = TextPattern(pattern.at("Regex").get<std::string>()), escaped = unicode::replaced(to, "$", "$$")](
               std::string_view text) { return from.replaceAll(text, escaped); };
}

TextNormalizer strip(const Json& step)
{
    return [left = memberOr(step, "strip_left", true),
            right = memberOr(step, "strip_right", true)](std::string_view text) {
        text = left ? unicode::trimmedStart(text, unicode::isWhiteSpace) : text;
        return std::string(right ? unicode::trimmedEnd(text, unicode::isWhiteSpace) : text);
    };
}

} // namespace

TextNormalizer makeNormalizer(const Json& description)
{
    using enum unicode::Form;
    static const StepMakers<TextNormalizer> makers{
        {"BertNormalizer", bert},       {"Lowercase", lowercase},   {"NFC", normalForm<Nfc>},
        {"NFD", normalForm<Nfd>},       {"NFKC", normalForm<Nfkc>}, {"NFKD", normalForm<Nfkd>},
        {"Precompiled", precompiled},   {"Replace", replace},       {"Strip", strip},
        {"StripAccents", stripAccents},
    };
    std::vector<TextNormalizer> steps;
    for (const Json& step : stepsOf(description, "normalizers")) {
        steps.push_back(makerOf(step, makers, "normalizer")(step));
    }
    return [steps = std::move(steps)](std::string_view text) {
        std::string result(text);
        for (const TextNormalizer& step : steps) {
            result = step(result);
            requireModestGrowth(text.size(), result.size(), "normalizer");
        }
        return result;
    };
}

} // namespace headroom
