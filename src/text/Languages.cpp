#include "text/Languages.h"

#include "text/Unicode.h"
#include "text/Vocabulary.h"

#include <fmt/ranges.h>
#include <unicode/locid.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>

namespace headroom {
namespace {

/// ICU's languages by their codes of two and of three letters.
const TextMap<icu::Locale>& languagesByCode()
{
    static const auto languages = [] {
        TextMap<icu::Locale> found;
        const auto add = [&found](const char* code) {
            const icu::Locale language(code);
            found.emplace(code, language);
            found.emplace(language.getISO3Language(), language);
        };
        for (const char* const* code = icu::Locale::getISOLanguages(); *code != nullptr; ++code) {
            add(*code);
        }
        std::ranges::for_each(std::array{"iw", "jw", "tl"}, add); // ICU no longer lists these, but models use them
        // These stand for no one language; and in a file's name, tok is "tokenized" and not Toki Pona.
        for (const char* other : {"", "mis", "mul", "und", "zxx", "tok"}) {
            found.erase(other);
        }
        return found;
    }();
    return languages;
}

/// The names are in lower case.
const TextMap<icu::Locale>& languagesByName()
{
    static const auto languages = [] {
        TextMap<icu::Locale> found{{"bengali", "bn"}, {"mandarin", "zh"}, {"tagalog", "tl"}};
        for (const auto& [code, language] : languagesByCode()) {
            icu::UnicodeString display;
            std::string name;
            language.getDisplayLanguage(icu::Locale::getEnglish(), display).toUTF8String(name);
            found.emplace(unicode::lowerCase(name), language);
        }
        return found;
    }();
    return languages;
}

bool isMadeOf(std::string_view text, char lowest, char highest)
{
    return std::ranges::all_of(text, [=](char each) { return each >= lowest && each <= highest; });
}

bool isScript(std::string_view tag)
{
    return tag.size() == 4 && u_getPropertyValueEnum(UCHAR_SCRIPT, std::string(tag).c_str()) != UCHAR_INVALID_CODE;
}

bool isRegion(std::string_view tag)
{
    return (tag.size() == 2 && isMadeOf(tag, 'A', 'Z')) || (tag.size() == 3 && isMadeOf(tag, '0', '9'));
}

std::optional<icu::Locale> localeOfCode(std::string_view code)
{
    const auto tags = unicode::split(code, [](char32_t character) { return character == '_' || character == '-'; });
    const std::string spelled = fmt::to_string(fmt::join(tags, "_"));
    if (tags.empty() || spelled.size() != code.size()) {
        return std::nullopt;
    }
    const bool hasScript = tags.size() > 1 && isScript(tags[1]);
    const bool hasRegion = tags.size() > 1 && isRegion(tags.back());
    if (tags.size() != std::size_t{1} + (hasScript ? 1 : 0) + (hasRegion ? 1 : 0)) {
        return std::nullopt;
    }
    // EN is a code, and EN-DE a pair.
    const std::string language = tags.size() == 1 ? unicode::lowerCase(code) : std::string(tags[0]);
    // ICU lacks many of NLLB's languages, which their script gives away.
    const bool isLanguage =
        languagesByCode().contains(language) || (hasScript && language.size() == 3 && isMadeOf(language, 'a', 'z'));
    return isLanguage ? std::optional(icu::Locale(spelled.c_str())) : std::nullopt;
}

std::optional<icu::Locale> localeOf(std::string_view codeOrName)
{
    if (std::optional<icu::Locale> locale = localeOfCode(codeOrName)) {
        return locale;
    }
    const auto named = languagesByName().find(unicode::lowerCase(codeOrName));
    return named == languagesByName().end() ? std::nullopt : std::optional(named->second);
}

/// One code for each language: ar for arb, its standard form; he for the older iw; fil for tl.
std::string canonicalCode(const icu::Locale& locale)
{
    return icu::Locale::createCanonical(locale.getLanguage()).getLanguage();
}

} // namespace

bool isLanguageCode(std::string_view text)
{
    return localeOfCode(text).has_value();
}

bool sameLanguage(std::string_view a, std::string_view b)
{
    const std::optional<icu::Locale> first = localeOf(a);
    const std::optional<icu::Locale> second = localeOf(b);
    return first && second && canonicalCode(*first) == canonicalCode(*second);
}

std::string shortLanguageCode(std::string_view code)
{
    const std::optional<icu::Locale> locale = localeOf(code);
    if (!locale) {
        return {};
    }
    const std::string canonical = canonicalCode(*locale);
    return canonical.size() == 2 ? canonical : locale->getLanguage();
}

std::string scriptLanguageCode(std::string_view code)
{
    /// Where a code covers several languages, NLLB names the standard one.
    static const std::map<std::string_view, std::string_view> standardForms{
        {"ara", "arb"}, {"aym", "ayr"}, {"aze", "azj"}, {"din", "dik"}, {"fas", "pes"}, {"fil", "tgl"},
        {"ful", "fuv"}, {"kau", "knc"}, {"kur", "kmr"}, {"lav", "lvs"}, {"mlg", "plt"}, {"mon", "khk"},
        {"msa", "zsm"}, {"nep", "npi"}, {"nor", "nob"}, {"ori", "ory"}, {"orm", "gaz"}, {"pus", "pbt"},
        {"que", "quy"}, {"sqi", "als"}, {"swa", "swh"}, {"uzb", "uzn"}, {"yid", "ydd"},
    };
    std::optional<icu::Locale> locale = localeOf(code);
    if (!locale) {
        return {};
    }
    const std::string given = locale->getLanguage();
    const std::string longer = given.size() == 3 ? given : locale->getISO3Language();
    const auto standard = standardForms.find(longer);

    UErrorCode status = U_ZERO_ERROR;
    locale->addLikelySubtags(status);
    const std::string_view script = locale->getScript();
    if (U_FAILURE(status) != 0 || script.empty()) {
        return {};
    }
    return fmt::format("{}_{}", standard == standardForms.end() ? longer : standard->second,
                       script == "Kore" ? "Hang" : script);
}

} // namespace headroom
