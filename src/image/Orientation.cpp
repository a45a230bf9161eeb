#include "image/Orientation.h"

#include <algorithm>
#include <cstddef>

namespace headroom {
namespace {

constexpr std::uint32_t TiffMagic = 42;
constexpr std::uint32_t OrientationTag = 0x0112;
constexpr std::uint32_t LongType = 4;
constexpr std::size_t EntryBytes = 12;

bool swapsSides(int orientation)
{
    return orientation >= 5;
}

template <int Channels, typename Sample>
std::vector<Sample> turned(const std::vector<Sample>& stored, ImageSize size, int orientation)
{
    const bool fromRight = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool fromBottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const std::int64_t width = size.width;
    const std::int64_t start = (fromRight ? width - 1 : 0) + (fromBottom ? size.pixels() - width : 0);
    std::int64_t across = fromRight ? -1 : 1;
    std::int64_t down = fromBottom ? -width : width;
    if (swapsSides(orientation)) {
        std::swap(across, down);
    }

    const ImageSize shown = upright(size, orientation);
    std::vector<Sample> samples(stored.size());
    Sample* next = samples.data();
    for (int y = 0; y < shown.height; ++y) {
        for (int x = 0; x < shown.width; ++x) {
            next = std::copy_n(&stored[(start + y * down + x * across) * Channels], Channels, next);
        }
    }
    return samples;
}

} // namespace

int exifOrientation(std::string_view exif)
{
    if (exif.starts_with("Exif") && exif.size() > 6) {
        exif.remove_prefix(6);
    }
    const bool isBigEndian = exif.starts_with("MM");
    // Past the end, all reads as 0.
    const auto number = [&](std::size_t offset, std::size_t bytes) {
        std::uint32_t value = 0;
        for (std::size_t i = 0; i < bytes && offset + bytes <= exif.size(); ++i) {
            value = (value << 8U) | static_cast<std::uint8_t>(exif[offset + (isBigEndian ? i : bytes - 1 - i)]);
        }
        return value;
    };
    if (number(2, 2) != TiffMagic) {
        return 1;
    }
    const std::size_t directory = number(4, 4);
    const std::size_t entries = number(directory, 2);
    for (std::size_t index = 0; index < entries; ++index) {
        const std::size_t entry = directory + 2 + index * EntryBytes;
        if (number(entry, 2) == OrientationTag) {
            const std::uint32_t orientation = number(entry + 8, number(entry + 2, 2) == LongType ? 4 : 2);
            return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1;
        }
    }
    return 1;
}

ImageSize upright(ImageSize stored, int orientation)
{
    return swapsSides(orientation) ? ImageSize{.width = stored.height, .height = stored.width} : stored;
}

Image upright(Image stored, int orientation)
{
    if (orientation != 1) {
        stored.rgb = turned<3>(stored.rgb, stored.size, orientation);
        stored.size = upright(stored.size, orientation);
    }
    return stored;
}

RawMask upright(RawMask stored, int orientation)
{
    if (orientation != 1) {
        stored.values = turned<1>(stored.values, stored.size, orientation);
        stored.size = upright(stored.size, orientation);
    }
    return stored;
}

} // namespace headroom
