#include "data/images/MaskCensus.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <unordered_map>

namespace headroom {
namespace {

constexpr std::uint32_t Margin = 32; ///< how far noise takes a level from black or white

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
    std::size_t solidValues = 0;
    std::int64_t theirPixels = 0;
    for (const auto& [value, tally] : tallies) {
        solidValues += tally.solid > 0 ? 1 : 0;
        theirPixels += tally.solid > 0 ? tally.pixels : 0;
    }
    return tallies.size() > MaskCensus::FewValues && solidValues * 4 < tallies.size() && theirPixels * 2 > pixels;
}

/// Whether a colour is a mix of two others that are far apart, and then the second's share.
std::optional<double> shareInMix(Rgb mix, Rgb from, Rgb to)
{
    constexpr int LeastContrast = 32;
    constexpr double Rounding = 2;
    const auto contrast = [&](std::size_t channel) { return std::abs(to[channel] - from[channel]); };
    const std::size_t widest = std::ranges::max({0U, 1U, 2U}, {}, contrast);
    if (contrast(widest) < LeastContrast) {
        return std::nullopt;
    }
    const double share = static_cast<double>(mix[widest] - from[widest]) / (to[widest] - from[widest]);
    const auto fits = [&](std::size_t channel) {
        return std::abs(from[channel] + (share * (to[channel] - from[channel])) - mix[channel]) <= Rounding;
    };
    return share > 0 && share < 1 && fits(0) && fits(1) && fits(2) ? std::optional(share) : std::nullopt;
}

/// Whether the values other than these two are few pixels, and form no areas.
bool areOthersThin(const Tallies& tallies, std::int64_t pixels, std::uint32_t one, std::uint32_t other)
{
    Tally rest;
    for (const auto& [value, tally] : tallies) {
        if (value != one && value != other) {
            rest.pixels += tally.pixels;
            rest.solid += tally.solid;
        }
    }
    return rest.pixels * 4 < pixels && rest.solid * 8 <= rest.pixels;
}

/// Black and white with specks that are a little off either, as in a JPEG that was saved as PNG.
bool isSpeckled(const Tallies& tallies, std::int64_t pixels)
{
    const auto values = std::views::keys(tallies);
    const auto isNearlyWhite = [](std::uint32_t value) { return value >= 255 - Margin && value < 255; };
    const auto isGrey = [](std::uint32_t value) { return value > Margin && value < 255 - Margin; };
    return tallies.contains(255) && std::ranges::any_of(values, isNearlyWhite) &&
           std::ranges::none_of(values, isGrey) && areOthersThin(tallies, pixels, 0, 255);
}

/// Two areas, and only mixes of them along the edge, as halving or doubling leaves. Small class numbers beside a void
/// of 255 lie between too, but all at one end.
bool hasMixedEdge(const Tallies& tallies, const RawMask& mask)
{
    if (tallies.size() < 4) {
        return false;
    }
    const auto keys = std::views::keys(tallies);
    std::vector<std::uint32_t> values(keys.begin(), keys.end());
    std::ranges::sort(values, std::ranges::greater{}, [&](std::uint32_t value) {
        return std::tuple(tallies.at(value).solid, tallies.at(value).pixels, value);
    });
    const auto shown = [&](std::size_t at) { return unpackedColour(shownColour(mask, values[at])); };
    double least = 1;
    double most = 0;
    for (std::size_t at = 2; at < values.size(); ++at) {
        const std::optional<double> share = shareInMix(shown(at), shown(0), shown(1));
        if (!share) {
            return false;
        }
        least = std::min(least, *share);
        most = std::max(most, *share);
    }
    return least < 0.6 && most > 0.4 && areOthersThin(tallies, mask.size.pixels(), values[0], values[1]);
}

bool hasOwnPalette(const RawMask& mask)
{
    return mask.palette.size() == 1 ||
           !std::ranges::equal(mask.palette, std::views::iota(std::size_t{0}, mask.palette.size()), {}, packedColour,
                               [](std::size_t index) { return index * 0x010101U; });
}

/// Where it is `soft`, an area may be a little off black or white.
bool isBlackAndWhite(const Tallies& tallies, std::int64_t pixels, bool soft)
{
    const std::uint32_t margin = soft ? Margin : 0;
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
    MaskCensus census{.isColour = mask.isColour, .isLossy = isLossy, .hasPalette = hasOwnPalette(mask)};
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
    const bool hasStrays = !census.hasPalette &&
                           (hasMixedEdge(tallies, mask) || (!mask.isColour && isSpeckled(tallies, mask.size.pixels())));
    census.isBlurred = !isDeep && (hasStrays || isBlurred(tallies, mask.size.pixels()));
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
