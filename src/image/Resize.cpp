#include "image/Resize.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <stdexcept>

namespace headroom {
namespace {

// To give Pillow's very bytes, this rounds where Pillow does: a region's edges to floats, weights to 22 bits, and
// samples to 8 bits between the two passes.
constexpr int WeightBits = 22;
constexpr std::int32_t Half = 1 << (WeightBits - 1);

/// How one axis of a region is stretched.
struct Stretch {
    Stretch(int sourcePixels, double from, double length, int targetPixels)
        : source(sourcePixels)
        , target(targetPixels)
        , start(static_cast<float>(from))
        , step(static_cast<double>(static_cast<float>(from + length) - static_cast<float>(from)) / targetPixels)
    {
        constexpr double Slack = 1e-3; // pixels, for the rounding of the caller's arithmetic
        const bool isWithin = from > -Slack && length > 0 && from + length < source + Slack;
        if (!isWithin || source < 1 || target < 1) {
            throw std::invalid_argument(
                fmt::format("Cannot stretch {} pixels from {}, of {}, to {}.", length, from, source, target));
        }
    }

    bool changesNothing() const { return source == target && start == 0 && step == 1; }

    int source;
    int target;
    double start;
    double step; ///< source pixels a target pixel
};

/// For each target pixel along an axis, the weights of a run of source pixels: a triangle as wide as two pixels of
/// the coarser grid.
class Taps {
public:
    explicit Taps(const Stretch& stretch)
    {
        const double reach = std::max(stretch.step, 1.0);
        const double slope = 1 / reach;
        std::vector<double> heights;
        for (int pixel = 0; pixel < stretch.target; ++pixel) {
            const double centre = stretch.start + (pixel + 0.5) * stretch.step;
            const int first = std::max(static_cast<int>(std::floor(centre - reach + 0.5)), 0);
            const int end = std::min(static_cast<int>(std::floor(centre + reach + 0.5)), stretch.source);
            heights.clear();
            double total = 0;
            for (int tap = first; tap < end; ++tap) {
                total += heights.emplace_back(std::max(1 - std::abs((tap - centre + 0.5) * slope), 0.0));
            }
            for (const double height : heights) {
                m_weights.push_back(static_cast<std::int32_t>(std::lround(height / total * (1 << WeightBits))));
            }
            m_firsts.push_back(first);
            m_ends.push_back(m_weights.size());
        }
    }

    std::int64_t first(int pixel) const { return m_firsts[pixel]; }

    std::span<const std::int32_t> weights(int pixel) const
    {
        return std::span(m_weights).subspan(m_ends[pixel], m_ends[pixel + 1] - m_ends[pixel]);
    }

private:
    std::vector<int> m_firsts;
    std::vector<std::size_t> m_ends{0};
    std::vector<std::int32_t> m_weights;
};

std::uint8_t sampleOf(std::int32_t sum)
{
    return static_cast<std::uint8_t>(std::min(sum >> WeightBits, 255));
}

void stretchRow(const std::uint8_t* source, const Taps& taps, std::span<std::uint8_t> target)
{
    std::uint8_t* next = target.data();
    const int width = static_cast<int>(target.size() / 3);
    for (int x = 0; x < width; ++x) {
        const std::uint8_t* pixel = source + taps.first(x) * 3;
        std::int32_t red = Half;
        std::int32_t green = Half;
        std::int32_t blue = Half;
        for (const std::int32_t weight : taps.weights(x)) {
            red += pixel[0] * weight;
            green += pixel[1] * weight;
            blue += pixel[2] * weight;
            pixel += 3;
        }
        *next++ = sampleOf(red);
        *next++ = sampleOf(green);
        *next++ = sampleOf(blue);
    }
}

/// The source's rows, stretched across when first asked for. Only those under one target row are held.
class StretchedRows {
public:
    StretchedRows(const Image& image, const Stretch& across, const Stretch& down)
        : m_image(image)
        , m_taps(across)
        , m_changesNothing(across.changesNothing())
        , m_rowBytes(std::int64_t{across.target} * 3)
        , m_held(std::min(2 * static_cast<int>(std::ceil(down.step)) + 1, down.source), -1)
        , m_rows(m_changesNothing ? 0 : m_held.size() * m_rowBytes)
    {
    }

    const std::uint8_t* at(std::int64_t y)
    {
        const std::uint8_t* source = &m_image.rgb[y * m_image.size.width * 3];
        if (m_changesNothing) {
            return source;
        }
        const std::int64_t slot = y % std::ssize(m_held);
        const std::span<std::uint8_t> row = std::span(m_rows).subspan(slot * m_rowBytes, m_rowBytes);
        if (m_held[slot] != y) {
            stretchRow(source, m_taps, row);
            m_held[slot] = y;
        }
        return row.data();
    }

private:
    const Image& m_image;
    Taps m_taps;
    bool m_changesNothing;
    std::int64_t m_rowBytes;
    std::vector<std::int64_t> m_held; ///< which row each slot has
    std::vector<std::uint8_t> m_rows;
};

/// Across first, and then down.
Image stretched(const Image& image, const Region& region, ImageSize size)
{
    const Stretch across(image.size.width, region.left, region.width, size.width);
    const Stretch down(image.size.height, region.top, region.height, size.height);
    if (across.changesNothing() && down.changesNothing()) {
        return image;
    }
    StretchedRows rows(image, across, down);
    const Taps taps(down);
    Image result{.size = size, .rgb = std::vector<std::uint8_t>(size.pixels() * 3)};
    std::vector<std::int32_t> sums(std::int64_t{size.width} * 3);
    auto next = result.rgb.begin();
    for (int y = 0; y < size.height; ++y) {
        std::ranges::fill(sums, Half);
        std::int64_t source = taps.first(y);
        for (const std::int32_t weight : taps.weights(y)) {
            const std::uint8_t* samples = rows.at(source++);
            for (std::int32_t& sum : sums) {
                sum += *samples++ * weight;
            }
        }
        next = std::ranges::transform(sums, next, [](std::int32_t sum) { return sampleOf(sum); }).out;
    }
    return result;
}

/// The source pixel under each target pixel's centre. Pillow adds the steps up, which decides the ties.
std::vector<int> nearestPixels(const Stretch& stretch)
{
    std::vector<int> pixels(stretch.target);
    double centre = stretch.start + stretch.step / 2;
    for (int& pixel : pixels) {
        pixel = std::clamp(static_cast<int>(centre), 0, stretch.source - 1);
        centre += stretch.step;
    }
    return pixels;
}

Region allOf(ImageSize size)
{
    return {.width = static_cast<double>(size.width), .height = static_cast<double>(size.height)};
}

} // namespace

Image resized(const Image& image, ImageSize size)
{
    return resized(image, allOf(image.size), size);
}

Image resized(const Image& image, const Region& region, ImageSize size)
{
    // Pillow shrinks a sliver's height before it stretches its width.
    if (image.size.height > std::int64_t{image.size.width} * 100 && size.height < image.size.height) {
        const ImageSize between{.width = image.size.width, .height = size.height};
        const Region whole = allOf(between);
        const Image shorter =
            stretched(image, {.top = region.top, .width = whole.width, .height = region.height}, between);
        return stretched(shorter, {.left = region.left, .width = region.width, .height = whole.height}, size);
    }
    return stretched(image, region, size);
}

Mask resized(const Mask& mask, ImageSize size)
{
    return resized(mask, allOf(mask.size), size);
}

Mask resized(const Mask& mask, const Region& region, ImageSize size)
{
    const Stretch across(mask.size.width, region.left, region.width, size.width);
    const Stretch down(mask.size.height, region.top, region.height, size.height);
    if (across.changesNothing() && down.changesNothing()) {
        return mask;
    }
    const std::vector<int> columns = nearestPixels(across);
    Mask result{.size = size, .labels = std::vector<PixelLabel>(size.pixels())};
    auto next = result.labels.begin();
    for (const std::int64_t y : nearestPixels(down)) {
        const PixelLabel* row = &mask.labels[y * mask.size.width];
        next = std::ranges::transform(columns, next, [row](int x) { return row[x]; }).out;
    }
    return result;
}

ImageSize fittedWithin(ImageSize size, int longest)
{
    const double side = std::max(size.width, size.height);
    if (side <= longest) {
        return size;
    }
    const auto shrunk = [&](int pixels) { return std::max(static_cast<int>(std::lround(pixels / side * longest)), 1); };
    return {.width = shrunk(size.width), .height = shrunk(size.height)};
}

} // namespace headroom
