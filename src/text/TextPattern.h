#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace headroom {

/// PCRE2's words for one of its error codes.
std::string patternErrorText(int code);

/// A PCRE2 expression that threads can share. Every text must be valid UTF-8: checking it at each match would take
/// time in the square of its length.
class TextPattern {
public:
    /// Throws BadInput.
    explicit TextPattern(std::string_view expression);

    bool isIn(std::string_view text) const;
    /// Leaves out empty matches.
    std::vector<std::string_view> findAll(std::string_view text) const;
    /// `replacement` may hold $0, $1 and so on, and $$ for a dollar sign.
    std::string replaceAll(std::string_view text, std::string_view replacement) const;

private:
    std::shared_ptr<pcre2_real_code_8> m_code;
};

} // namespace headroom
