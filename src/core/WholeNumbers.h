#pragma once

#include "core/Json.h"

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <limits>
#include <vector>

// Whole numbers out of a file that may be damaged. Json's own get<int>() wraps a large integer around, and is undefined
// for a large real. These throw Json::exception for either, as for a value of another type.

namespace headroom {

/// Above any count, size or offset, and low enough that hundreds of them can be added up.
inline constexpr std::int64_t WholeNumberLimit = std::int64_t{1} << 53;

template <std::integral Whole = std::int64_t>
Whole wholeNumber(const Json& value)
{
    using Limits = std::numeric_limits<Whole>;
    constexpr auto Bound = static_cast<double>(WholeNumberLimit - 1);
    constexpr double Largest = std::min(static_cast<double>(Limits::max()), Bound);
    constexpr double Least = std::max(static_cast<double>(Limits::min()), -Bound);

    const auto number = value.get<double>();
    if (number < Least || number > Largest) {
        constexpr int NumberOverflow = 406; // the library's code for it
        throw Json::out_of_range::create(NumberOverflow, "the number " + toText(value) + " is out of range", &value);
    }
    return static_cast<Whole>(number);
}

/// Of a list. Null has none.
template <std::integral Whole = std::int64_t>
std::vector<Whole> wholeNumbers(const Json& list)
{
    std::vector<Whole> numbers;
    if (!list.is_null()) {
        std::ranges::transform(list.get_ref<const Json::array_t&>(), std::back_inserter(numbers), wholeNumber<Whole>);
    }
    return numbers;
}

/// As optionalMember().
template <std::integral Whole = std::int64_t>
std::optional<Whole> optionalWhole(const Json& object, std::string_view key)
{
    const auto found = object.find(key);
    return found == object.end() || found->is_null() ? std::nullopt : std::optional(wholeNumber<Whole>(*found));
}

/// As memberOr().
template <std::integral Whole = std::int64_t>
Whole wholeOr(const Json& object, std::string_view key, std::type_identity_t<Whole> fallback)
{
    return optionalWhole<Whole>(object, key).value_or(fallback);
}

} // namespace headroom
