#include "text/CharacterMap.h"

#include "core/Error.h"
#include "text/Steps.h"
#include "text/TextPattern.h"
#include "text/Unicode.h"

#include <algorithm>
#include <ranges>

namespace headroom {
namespace {

constexpr std::uint32_t ValueBit = 1U << 31U;
constexpr std::uint32_t LeafBit = 1U << 8U;

std::uint32_t offsetIn(std::uint32_t unit)
{
    return (unit >> 10U) << ((unit & (1U << 9U)) >> 6U);
}

} // namespace

CharacterMap::CharacterMap(std::string_view compiled, std::string_view origin)
{
    constexpr std::size_t BlockBytes = 256 * sizeof(std::uint32_t); // a node's children are all in one block
    std::uint32_t trieBytes = 0;
    compiled.remove_prefix(compiled.copy(reinterpret_cast<char*>(&trieBytes), sizeof trieBytes));
    if (trieBytes % BlockBytes == 0 && trieBytes < compiled.size()) {
        m_trie.resize(trieBytes / sizeof(std::uint32_t));
        compiled.copy(reinterpret_cast<char*>(m_trie.data()), trieBytes);
        m_replacements = compiled.substr(trieBytes);
    }
    const auto isTooLong = [](const auto& replacement) { return replacement.size() > LongestReplacement; };
    if (!staysInBounds() || std::ranges::any_of(std::views::split(m_replacements, '\0'), isTooLong)) {
        throw badInput("In {}, the precompiled_charsmap is damaged.", origin);
    }
}

bool CharacterMap::staysInBounds() const
{
    if (m_trie.empty() || (m_trie.front() & ValueBit) != 0 || !m_replacements.ends_with('\0')) {
        return false;
    }
    for (std::size_t node = 0; node < m_trie.size(); ++node) {
        const std::uint32_t unit = m_trie[node];
        const std::size_t children = node ^ offsetIn(unit);
        const bool leadsInside = children < m_trie.size() &&
                                 ((unit & LeafBit) == 0 || (m_trie[children] & ~ValueBit) < m_replacements.size());
        if ((unit & ValueBit) == 0 && !leadsInside) {
            return false;
        }
    }
    return true;
}

std::optional<std::string_view> CharacterMap::replacementOf(std::string_view text) const
{
    std::size_t children = offsetIn(m_trie.front());
    for (const unsigned char byte : text) {
        const std::uint32_t unit = m_trie[children ^ byte];
        if (byte == 0 || (unit & (ValueBit | 0xffU)) != byte) {
            break;
        }
        children ^= byte ^ offsetIn(unit);
        if ((unit & LeafBit) != 0) {
            return m_replacements.c_str() + (m_trie[children] & ~ValueBit);
        }
    }
    return std::nullopt;
}

void CharacterMap::appendEach(std::string_view text, std::string& result) const
{
    while (!text.empty()) {
        const std::string_view character = unicode::takeBytes(text);
        result += replacementOf(character).value_or(character);
    }
}

std::string CharacterMap::operator()(std::string_view text) const
{
    constexpr std::size_t LongestWhole = 5; // bytes of a grapheme that is looked up as one
    static const TextPattern grapheme("\\X");

    std::string result;
    if (unicode::isAscii(text) && text.find('\r') == std::string_view::npos) {
        appendEach(text, result);
    } else {
        for (const std::string_view cluster : grapheme.findAll(text)) {
            if (const auto whole = cluster.size() <= LongestWhole ? replacementOf(cluster) : std::nullopt) {
                result += *whole;
            } else {
                appendEach(cluster, result);
            }
        }
    }
    return unicode::repaired(result); // a damaged table can hold any bytes
}

} // namespace headroom
