#include "data/NamePattern.h"

#include "core/Error.h"
#include "text/TextPattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <map>

namespace headroom {
namespace {

PCRE2_SPTR codeUnits(std::string_view text)
{
    return reinterpret_cast<PCRE2_SPTR>(std::to_address(text.begin()));
}

std::map<std::size_t, std::string> namesByNumber(const pcre2_code* code)
{
    std::uint32_t count = 0;
    std::uint32_t entrySize = 0;
    PCRE2_SPTR entry = nullptr;
    pcre2_pattern_info(code, PCRE2_INFO_NAMECOUNT, &count);
    pcre2_pattern_info(code, PCRE2_INFO_NAMEENTRYSIZE, &entrySize);
    pcre2_pattern_info(code, PCRE2_INFO_NAMETABLE, static_cast<void*>(&entry));

    // An entry is the group's number, in two bytes with the high one first, and then its name.
    std::map<std::size_t, std::string> names;
    for (; count > 0; --count, entry += entrySize) {
        names.emplace((entry[0] * 256U) + entry[1], reinterpret_cast<const char*>(entry + 2));
    }
    return names;
}

} // namespace

struct NamePattern::Compiled {
    std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code{nullptr, pcre2_code_free};
    std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match{nullptr, pcre2_match_data_free};
    std::vector<std::size_t> numbers; ///< of the named groups
};

NamePattern::NamePattern(const std::string& pattern)
    : m_compiled(std::make_unique<Compiled>())
{
    int error = 0;
    PCRE2_SIZE offset = 0;
    m_compiled->code.reset(pcre2_compile(codeUnits(pattern), pattern.size(),
                                         PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF, &error, &offset, nullptr));
    if (!m_compiled->code) {
        throw badInput("name_pattern {} is not a regular expression: {}, at character {}.", pattern,
                       patternErrorText(error), offset);
    }
    for (const auto& [number, name] : namesByNumber(m_compiled->code.get())) {
        m_compiled->numbers.push_back(number);
        m_groups.push_back(name);
    }
    if (m_groups.empty()) {
        throw badInput("name_pattern {} names no group. Expected at least one, such as (?<label>[a-z]+).", pattern);
    }
    m_compiled->match.reset(pcre2_match_data_create_from_pattern(m_compiled->code.get(), nullptr));
}

NamePattern::~NamePattern() = default;

std::optional<std::vector<std::string>> NamePattern::search(std::string_view name)
{
    const int result =
        pcre2_match(m_compiled->code.get(), codeUnits(name), name.size(), 0, 0, m_compiled->match.get(), nullptr);
    if (result == PCRE2_ERROR_NOMATCH) {
        return std::nullopt;
    }
    if (result < 0) {
        throw badInput("name_pattern could not be searched in {}: {}. Simplify it.", name, patternErrorText(result));
    }

    const PCRE2_SIZE* bounds = pcre2_get_ovector_pointer(m_compiled->match.get());
    std::vector<std::string> values;
    values.reserve(m_groups.size());
    for (const std::size_t number : m_compiled->numbers) {
        const PCRE2_SIZE start = bounds[2 * number];
        values.emplace_back(start == PCRE2_UNSET ? "" : name.substr(start, bounds[(2 * number) + 1] - start));
    }
    return values;
}

} // namespace headroom
