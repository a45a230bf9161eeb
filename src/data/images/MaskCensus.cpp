#include "data/images/MaskCensus.h"

#include <algorithm>
#include <unordered_map>

namespace headroom {
namespace {

struct Tally {
    std::int64_t pixels = 0;
    std::int64_t solid = 0; ///< those at the corner of a square of four alike, which an edge does not have
};

using Tallies = std::unordered_map<std::uint32_t, Tally>;

/// Empty if it has too many values.
Tallies talliesOf(const RawMask& mask)
{
    Tallies tallies;
    const std::size_t width = mask.size.width;
    const std::vector<std::uint32_t>& values = mask.values;
    for (std::size_t start = 0; start < values.size(); start += width) {
        const bool hasRowBelow = start + width < values.size();
        for (std::size_t at = start, end = start + width; at < end;) {
            const std::uint32_t value = values[at];
            Tally run{.pixels = 1};
            for (++at; at < end && values[at] == value; ++at, ++run.pixels) {
                run.solid += hasRowBelow && values[at + width] == value && values[at + width - 1] == value ? 1 : 0;
            }
            Tally& tally = tallies[value];
            tally.pixels += run.pixels;
            tally.solid += run.solid;
        }
        if (tallies.size() > MaskCensus::MostValues) {
            return {};
        }
    }
    return tallies;
}

bool isBlurred(const Tallies& tallies, std::int64_t pixels)
{
    constexpr std::size_t FewValues = 16;
    std::size_t solidValues = 0;
    std::int64_t theirPixels = 0;
    for (const auto& [value, tally] : tallies) {
        solidValues += tally.solid > 0 ? 1 : 0;
        theirPixels += tally.solid > 0 ? tally.pixels : 0;
    }
    return tallies.size() > FewValues && solidValues * 4 < tallies.size() && theirPixels * 2 > pixels;
}

/// Where it is `soft`, an area may be a little off black or white.
bool isBlackAndWhite(const Tallies& tallies, std::int64_t pixels, bool soft)
{
    const std::uint32_t margin = soft ? 32 : 0;
    std::uint32_t highest = 0;
    std::int64_t grey = 0;
    for (const auto& [value, tally] : tallies) {
        highest = std::max(highest, value);
        grey += value > margin && value < 255 - margin ? tally.solid : 0;
    }
    // Class numbers are all nearly black.
    return highest <= 255 && (soft ? grey * 200 <= pixels && (highest == 0 || highest >= 128) : grey == 0);
}

} // namespace

MaskCensus censusOf(const RawMask& mask, bool isLossy)
{
    const Tallies tallies = talliesOf(mask);
    MaskCensus census{.isColour = mask.isColour, .isLossy = isLossy};
    if (tallies.empty()) {
        return census;
    }
    census.values.reserve(tallies.size());
    for (const auto& [value, tally] : tallies) {
        census.values.push_back(
            {.value = value, .pixels = static_cast<std::uint32_t>(tally.pixels), .colour = shownColour(mask, value)});
    }
    std::ranges::sort(census.values, {}, &ValueCount::value);
    const bool isDeep = !mask.isColour && census.values.back().value > 255;
    census.isBlurred = !isDeep && isBlurred(tallies, mask.size.pixels());
    census.isBlackAndWhite =
        !mask.isColour && isBlackAndWhite(tallies, mask.size.pixels(), isLossy || census.isBlurred);
    return census;
}

std::uint32_t shownColour(const RawMask& mask, std::uint32_t value)
{
    if (mask.isColour) {
        return value;
    }
    return value < mask.palette.size() ? packedColour(mask.palette[value]) : std::min(value, 255U) * 0x010101U;
}

} // namespace headroom
