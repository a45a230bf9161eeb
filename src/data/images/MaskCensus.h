#pragma once

#include "image/Image.h"

#include <cstdint>
#include <vector>

namespace headroom {

struct ValueCount {
    std::uint32_t value = 0;
    std::uint32_t pixels = 0;
    std::uint32_t colour = 0; ///< 0xRRGGBB, as a viewer shows it
};

/// What one mask holds.
struct MaskCensus {
    /// No mask has more different values, but a photograph has.
    static constexpr std::size_t MostValues = 4'096;
    /// With no more than these, what looks like blur may be thin classes.
    static constexpr std::size_t FewValues = 16;

    std::vector<ValueCount> values; ///< rising; none if it has too many
    bool isColour = false;
    bool isLossy = false;
    bool hasPalette = false;      ///< other than the ramp of greys, which only shows the indices
    bool isBlurred = false;       ///< most of its values lie only along the edges between a few others
    bool isBlackAndWhite = false; ///< but for such edges and a JPEG's noise
};

MaskCensus censusOf(const RawMask& mask, bool isLossy);

/// The colour that a viewer shows for a value of this mask.
std::uint32_t shownColour(const RawMask& mask, std::uint32_t value);

constexpr std::uint32_t packedColour(Rgb colour)
{
    return (std::uint32_t{colour[0]} << 16U) | (std::uint32_t{colour[1]} << 8U) | colour[2];
}

constexpr Rgb unpackedColour(std::uint32_t colour)
{
    return {static_cast<std::uint8_t>(colour >> 16U), static_cast<std::uint8_t>(colour >> 8U),
            static_cast<std::uint8_t>(colour)};
}

} // namespace headroom
