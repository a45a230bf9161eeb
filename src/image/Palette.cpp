#include "image/Palette.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace headroom {
namespace {

/// The first is quiet, since it is usually the background. None is black, which shows ignored pixels.
constexpr auto FirstColours = std::to_array<Rgb>({
    {96, 110, 130},  {240, 140, 30},  {40, 130, 240}, {50, 175, 80},   {220, 50, 60},
    {245, 220, 60},  {150, 80, 210},  {60, 215, 215}, {250, 140, 195}, {135, 80, 40},
    {175, 230, 120}, {35, 55, 150},   {15, 105, 85},  {190, 180, 250}, {150, 20, 100},
    {150, 145, 25},  {250, 215, 180}, {235, 50, 215}, {195, 235, 240}, {175, 150, 140},
});

/// Hue, saturation and value advance by irrational steps, so that any run of colours is spread out.
Rgb spreadColour(int index)
{
    const auto share = [index](double step) { return std::fmod(index * step, 1.0); };
    const double hue = 6 * share(0.6180339887498949);
    const double saturation = 0.35 + 0.65 * share(0.4142135623730951);
    const double value = 1 - 0.55 * share(0.7320508075688772);
    const auto channel = [&](double sixths) {
        const double turn = std::fmod(hue + sixths, 6.0);
        const double dimming = saturation * std::clamp(std::min(turn, 4 - turn), 0.0, 1.0);
        return static_cast<std::uint8_t>(std::lround(255 * value * (1 - dimming)));
    };
    return {channel(5), channel(3), channel(1)};
}

} // namespace

std::vector<Rgb> classColours(int classes)
{
    std::vector<Rgb> colours(FirstColours.begin(), FirstColours.end());
    std::set<Rgb> taken(colours.begin(), colours.end());
    for (int index = 1; std::ssize(colours) < classes; ++index) {
        if (const Rgb colour = spreadColour(index); taken.insert(colour).second) {
            colours.push_back(colour);
        }
    }
    colours.resize(std::max(classes, 0));
    return colours;
}

} // namespace headroom
