#pragma once

#include "core/Pixels.h"

#include <cstdint>
#include <vector>

namespace headroom {

struct Image {
    ImageSize size;
    std::vector<std::uint8_t> rgb; ///< [height, width, 3]

    bool operator==(const Image&) const = default;
};

/// A pixel's class.
using PixelLabel = std::int16_t;
/// That of a pixel which is neither learned from nor scored.
inline constexpr PixelLabel IgnoredPixel = -1;

struct Mask {
    ImageSize size;
    std::vector<PixelLabel> labels; ///< [height, width]

    bool operator==(const Mask&) const = default;
};

/// A mask as its file holds it, before its values stand for classes.
struct RawMask {
    ImageSize size;
    std::vector<std::uint32_t> values; ///< [height, width]: grey levels or palette indices, or else 0xRRGGBB
    bool isColour = false;             ///< the file is RGB, and some pixel of it is not grey
    std::vector<Rgb> palette;          ///< empty unless the values index one
};

} // namespace headroom
