#include "data/images/Alignment.h"

#include "core/Error.h"

#include <algorithm>
#include <cstdlib>

namespace headroom {
namespace {

/// Of `to` places, the one under the middle of `place` among `from`.
std::int64_t nearest(int place, int from, int to)
{
    return ((2 * std::int64_t{place}) + 1) * to / (2 * std::int64_t{from});
}

} // namespace

bool haveSameProportions(ImageSize one, ImageSize other)
{
    const std::int64_t across = std::int64_t{one.width} * other.height;
    const std::int64_t gap = std::abs(across - (std::int64_t{one.height} * other.width));
    // Within a pixel of the smaller, where a pixel is little.
    return gap < std::max({one.width, one.height, other.width, other.height}) && gap * 50 <= across;
}

std::optional<MaskAlignment> alignmentOf(ImageSize mask, const ImageInfo& image)
{
    const ImageSize turned{.width = mask.height, .height = mask.width};
    const bool liesOnItsSide = image.orientation >= 5;
    if (mask == image.size || (liesOnItsSide && turned == image.size)) {
        return MaskAlignment{.turns = mask != image.size};
    }
    if (haveSameProportions(mask, image.size)) {
        return MaskAlignment{.scales = true};
    }
    if (liesOnItsSide && haveSameProportions(turned, image.size)) {
        return MaskAlignment{.turns = true, .scales = true};
    }
    return std::nullopt;
}

RawMask linedUp(RawMask mask, const ImageInfo& image, std::string_view name)
{
    const ImageSize from = mask.size;
    const ImageSize to = image.size;
    if (from == to) {
        return mask;
    }
    const std::optional<MaskAlignment> alignment = alignmentOf(from, image);
    if (!alignment) {
        throw badInput("{} is {}x{} and its image is {}x{}, so they do not line up. Save the mask at the image's size.",
                       name, from.width, from.height, to.width, to.height);
    }
    // An upright row is a stored column, read upwards with the orientations 6 and 7; 7 and 8 start from the right.
    const bool upwards = image.orientation == 6 || image.orientation == 7;
    const bool fromRight = image.orientation >= 7;
    std::vector<std::int64_t> offsets(to.width);
    for (int x = 0; x < to.width; ++x) {
        offsets[x] = alignment->turns ? nearest(upwards ? to.width - 1 - x : x, to.width, from.height) * from.width
                                      : nearest(x, to.width, from.width);
    }
    std::vector<std::uint32_t> values;
    values.reserve(to.pixels());
    for (int y = 0; y < to.height; ++y) {
        const std::int64_t start = alignment->turns ? nearest(fromRight ? to.height - 1 - y : y, to.height, from.width)
                                                    : nearest(y, to.height, from.height) * from.width;
        for (const std::int64_t offset : offsets) {
            values.push_back(mask.values[start + offset]);
        }
    }
    mask.size = to;
    mask.values = std::move(values);
    return mask;
}

} // namespace headroom
