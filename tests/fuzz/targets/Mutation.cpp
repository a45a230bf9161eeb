#include "tests/fuzz/targets/Mutation.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <vector>

namespace headroom::fuzz {
namespace {

// clang-format off
constexpr auto Extremes = std::to_array<std::string_view>({
    "0", "1", "-1", "2", "0.5", "1e-9", "255", "65536", "2147483647", "-2147483648", "4294967296",
    "9007199254740991", "-9007199254740991", "9223372036854775807", "-9223372036854775808", "18446744073709551615",
    "1e308", "-1e308", "NaN", "null", "true", "false", "", R"("")", R"(" ")", R"("\u0000")", R"("\u00e9\u0301")",
    "[]", "{}", "[[]]", "[0]", R"([""])", R"({"":{}})", R"({"content":0})"});
// clang-format on

bool isOfWord(unsigned char letter)
{
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == '.';
}

std::vector<std::string_view> valuesIn(std::string_view text)
{
    std::vector<std::string_view> values;
    while (!text.empty()) {
        std::size_t length = std::ranges::find_if_not(text, isOfWord) - text.begin();
        if (text.starts_with('"')) {
            length = std::min(text.find_first_of("\"\n", 1), text.size() - 1) + 1;
        }
        if (length > 0) {
            values.push_back(text.substr(0, length));
        }
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return values;
}

} // namespace

std::string withAnotherValue(std::string_view text, Random& random)
{
    const std::vector<std::string_view> values = valuesIn(text);
    if (values.empty()) {
        return std::string(text);
    }
    const auto anyOf = [&](std::span<const std::string_view> all) { return all[random.below(std::ssize(all))]; };
    const std::string_view old = anyOf(values);
    const std::string_view other = random.below(3) == 0 ? anyOf(values) : anyOf(Extremes);
    return std::string(text).replace(old.begin() - text.begin(), old.size(), other);
}

} // namespace headroom::fuzz
