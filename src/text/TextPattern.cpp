#include "text/TextPattern.h"

#include "core/Error.h"
#include "core/Owned.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

namespace headroom {
namespace {

PCRE2_SPTR unitsOf(std::string_view text)
{
    return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : std::to_address(text.begin()));
}

pcre2_match_data* matchOfThread()
{
    constexpr int Groups = 32;
    thread_local const Owned<pcre2_match_data, pcre2_match_data_free> match(pcre2_match_data_create(Groups, nullptr));
    return match.get();
}

bool found(int result)
{
    if (result < 0 && result != PCRE2_ERROR_NOMATCH) {
        throw badInput("A text cannot be searched with the tokenizer's pattern: {}.", patternErrorText(result));
    }
    return result >= 0;
}

bool search(const pcre2_code* code, std::string_view text, std::size_t from)
{
    return found(pcre2_match(code, unitsOf(text), text.size(), from, PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY,
                             matchOfThread(), nullptr));
}

} // namespace

std::string patternErrorText(int code)
{
    std::array<char, 256> reason{};
    pcre2_get_error_message(code, reinterpret_cast<PCRE2_UCHAR*>(reason.data()), reason.size());
    return reason.data();
}

TextPattern::TextPattern(std::string_view expression)
{
    int code = 0;
    PCRE2_SIZE offset = 0;
    m_code.reset(pcre2_compile(unitsOf(expression), expression.size(), PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C,
                               &code, &offset, nullptr),
                 pcre2_code_free);
    if (!m_code) {
        throw badInput("The tokenizer's pattern {} is not a regular expression: {}.", expression,
                       patternErrorText(code));
    }
    pcre2_jit_compile(m_code.get(), PCRE2_JIT_COMPLETE); // where this fails, matching is only slower
}

bool TextPattern::isIn(std::string_view text) const
{
    return search(m_code.get(), text, 0);
}

std::vector<std::string_view> TextPattern::findAll(std::string_view text) const
{
    std::vector<std::string_view> matches;
    const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(matchOfThread());
    for (std::size_t from = 0; search(m_code.get(), text, from); from = bounds[1]) {
        matches.push_back(text.substr(bounds[0], bounds[1] - bounds[0]));
    }
    return matches;
}

std::string TextPattern::replaceAll(std::string_view text, std::string_view replacement) const
{
    constexpr std::uint32_t Options = PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_NO_UTF_CHECK;
    std::string result;
    PCRE2_SIZE length = text.size() + text.size() / 2 + 16;
    int outcome = 0;
    // A first try that lacks room gives the length needed.
    for (int tries = 0; tries == 0 || (tries == 1 && outcome == PCRE2_ERROR_NOMEMORY); ++tries) {
        result.resize(length);
        outcome = pcre2_substitute(m_code.get(), unitsOf(text), text.size(), 0, Options, matchOfThread(), nullptr,
                                   unitsOf(replacement), replacement.size(),
                                   reinterpret_cast<PCRE2_UCHAR*>(result.data()), &length);
    }
    found(outcome);
    result.resize(length);
    return result;
}

} // namespace headroom
