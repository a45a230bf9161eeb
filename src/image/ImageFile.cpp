#include "image/ImageFile.h"

#include "image/Codecs.h"
#include "image/ImageHeader.h"
#include "image/Orientation.h"
#include "system/File.h"

#include <algorithm>
#include <cctype>

namespace headroom {
namespace {

ImageHeader headerOf(std::span<const std::byte> bytes, std::string_view name)
{
    const auto readAt = [bytes](std::int64_t offset, std::span<std::byte> into) {
        std::ranges::copy(bytes.subspan(offset, into.size()), into.begin());
    };
    return readImageHeader({.size = std::ssize(bytes), .readAt = readAt}, name);
}

ImageInfo infoFrom(const ImageHeader& header)
{
    return {.size = upright(header.stored, header.orientation),
            .orientation = header.orientation,
            .isLossy = header.isJpeg};
}

} // namespace

bool hasImageSuffix(std::string_view name)
{
    std::string suffix(name.substr(std::min(name.rfind('.'), name.size())));
    std::ranges::transform(suffix, suffix.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return suffix == ".png" || suffix == ".jpg" || suffix == ".jpeg" || suffix == ".jpe" || suffix == ".jfif";
}

ImageInfo probeImage(std::span<const std::byte> bytes, std::string_view name)
{
    return infoFrom(headerOf(bytes, name));
}

ImageInfo probeImage(const std::filesystem::path& file, std::string_view name)
{
    const File opened(file, File::Mode::Read);
    const auto readAt = [&](std::int64_t offset, std::span<std::byte> into) { opened.readAt(offset, into); };
    return infoFrom(readImageHeader({.size = opened.size(), .readAt = readAt}, name));
}

Image decodeImage(std::span<const std::byte> bytes, std::string_view name)
{
    const ImageHeader header = headerOf(bytes, name);
    return upright(header.isJpeg ? decodeJpeg(bytes, header, name) : decodePng(bytes, name), header.orientation);
}

RawMask decodeMask(std::span<const std::byte> bytes, std::string_view name)
{
    const ImageHeader header = headerOf(bytes, name);
    return upright(header.isJpeg ? decodeJpegMask(bytes, header, name) : decodePngMask(bytes, name),
                   header.orientation);
}

} // namespace headroom
