#include "image/Augment.h"

#include "image/Resize.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <stdexcept>

namespace headroom {
namespace {

constexpr std::uint8_t BorderGrey = 128;

struct Draws {
    double zoom = 1;
    double across = 0; ///< in [0, 1): how much of the spare room lies to the left
    double down = 0;
    bool flips = false;
    float brightness = 1;
    float contrast = 1;
    float saturation = 1;
};

/// Every draw is made whether or not it is used, so that no option alters what another does.
Draws draw(const ImageChanges& changes, Random& random)
{
    const auto factor = [&] { return static_cast<float>(1 + changes.colour * random.uniform(-1, 1)); };
    return {.zoom = std::pow(1 + changes.scale, random.uniform(-1, 1)),
            .across = random.uniform(),
            .down = random.uniform(),
            .flips = random.uniform() < changes.flipChance,
            .brightness = factor(),
            .contrast = factor(),
            .saturation = factor()};
}

/// Enlarged, a part of the pair fills `size`. Shrunk, all of it fills a part.
ImagePair zoomed(const ImagePair& pair, ImageSize size, const Draws& draws)
{
    const double seen = std::min(1 / draws.zoom, 1.0);
    const auto [width, height] = pair.image.size;
    const Region region{.left = draws.across * (1 - seen) * width,
                        .top = draws.down * (1 - seen) * height,
                        .width = seen * width,
                        .height = seen * height};
    const auto filled = [&](int side) { return std::clamp(static_cast<int>(std::lround(side * draws.zoom)), 1, side); };
    const ImageSize inner{.width = filled(size.width), .height = filled(size.height)};
    return {.image = resized(pair.image, region, inner), .mask = resized(pair.mask, region, inner)};
}

float lumaOf(const std::uint8_t* pixel)
{
    return 0.299F * static_cast<float>(pixel[0]) + 0.587F * static_cast<float>(pixel[1]) +
           0.114F * static_cast<float>(pixel[2]);
}

/// Saturation scales about a pixel's luma, contrast about the image's, and brightness about black.
void recolour(Image& image, const Draws& draws)
{
    const std::span<std::uint8_t> rgb = image.rgb;
    double total = 0;
    for (std::size_t pixel = 0; pixel < rgb.size(); pixel += 3) {
        total += lumaOf(&rgb[pixel]);
    }
    const auto mean = static_cast<float>(total / static_cast<double>(image.size.pixels()));
    const float ofSample = draws.brightness * draws.contrast * draws.saturation;
    const float ofLuma = draws.brightness * draws.contrast * (1 - draws.saturation);
    const float offset = draws.brightness * (1 - draws.contrast) * mean + 0.5F; // the half rounds
    for (std::size_t pixel = 0; pixel < rgb.size(); pixel += 3) {
        const float base = offset + ofLuma * lumaOf(&rgb[pixel]);
        for (std::uint8_t& sample : rgb.subspan(pixel, 3)) {
            const auto changed = static_cast<int>(base + ofSample * static_cast<float>(sample));
            sample = static_cast<std::uint8_t>(std::clamp(changed, 0, 255));
        }
    }
}

ImagePair framed(const ImagePair& inner, ImageSize size, const Draws& draws)
{
    const std::int64_t width = inner.image.size.width;
    const std::int64_t height = inner.image.size.height;
    const auto left = static_cast<std::int64_t>(draws.across * static_cast<double>(size.width - width + 1));
    const auto top = static_cast<std::int64_t>(draws.down * static_cast<double>(size.height - height + 1));
    ImagePair pair{.image = {.size = size, .rgb = std::vector<std::uint8_t>(size.pixels() * 3, BorderGrey)},
                   .mask = {.size = size, .labels = std::vector<PixelLabel>(size.pixels(), IgnoredPixel)}};
    for (std::int64_t y = 0; y < height; ++y) {
        const std::int64_t place = (top + y) * size.width + left;
        std::copy_n(&inner.image.rgb[y * width * 3], width * 3, &pair.image.rgb[place * 3]);
        std::copy_n(&inner.mask.labels[y * width], width, &pair.mask.labels[place]);
    }
    return pair;
}

void mirror(ImagePair& pair)
{
    const std::int64_t width = pair.image.size.width;
    for (std::int64_t row = 0; row < pair.image.size.pixels(); row += width) {
        std::ranges::reverse(std::span(pair.mask.labels).subspan(row, width));
        std::uint8_t* left = &pair.image.rgb[row * 3];
        for (std::uint8_t* right = left + (width - 1) * 3; left < right; left += 3, right -= 3) {
            std::swap_ranges(left, left + 3, right);
        }
    }
}

} // namespace

ImagePair augmented(const ImagePair& pair, ImageSize size, const ImageChanges& changes, Random random)
{
    if (pair.image.size != pair.mask.size || size.width < 1 || size.height < 1) {
        throw std::invalid_argument("An image and its mask must be of one size, and be given some pixels.");
    }
    const Draws draws = draw(changes, random);
    ImagePair result = zoomed(pair, size, draws);
    if (changes.colour > 0) {
        recolour(result.image, draws);
    }
    if (result.image.size != size) {
        result = framed(result, size, draws);
    }
    if (draws.flips) {
        mirror(result);
    }
    return result;
}

} // namespace headroom
