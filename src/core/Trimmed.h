#pragma once

#include <string_view>

namespace headroom {

/// Without the spaces, tabs and line ends at either end. text/Unicode.h has one for every kind of space.
inline std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view Blanks = " \t\r\n";
    text = text.substr(0, text.find_last_not_of(Blanks) + 1);
    return text.empty() ? text : text.substr(text.find_first_not_of(Blanks));
}

} // namespace headroom
