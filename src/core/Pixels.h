#pragma once

#include <array>
#include <compare>
#include <cstdint>

namespace headroom {

struct ImageSize {
    int width = 0;
    int height = 0;

    std::int64_t pixels() const { return std::int64_t{width} * height; }
    auto operator<=>(const ImageSize&) const = default;
};

using Rgb = std::array<std::uint8_t, 3>;

} // namespace headroom
