#pragma once

#include "image/Image.h"

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

// PNG and JPEG, told apart by their bytes. All of it throws BadInput, which starts with `name`, for any other or a
// damaged file.

namespace headroom {

struct ImageInfo {
    ImageSize size;      ///< upright
    int orientation = 1; ///< EXIF's, from 1 to 8: how the stored pixels are turned or mirrored to stand upright
    bool isLossy = false;
};

/// Whether the name ends as a PNG's or a JPEG's does, in any case.
bool hasImageSuffix(std::string_view name);

/// Reads no pixels.
ImageInfo probeImage(std::span<const std::byte> bytes, std::string_view name);
ImageInfo probeImage(const std::filesystem::path& file, std::string_view name);

/// Upright, in 8-bit RGB. As with Pillow's convert("RGB"), alpha is dropped.
Image decodeImage(std::span<const std::byte> bytes, std::string_view name);
/// Upright, with its values as they are stored.
RawMask decodeMask(std::span<const std::byte> bytes, std::string_view name);

/// The bytes of a PNG whose values are the labels: with a palette of `colours`, one a class, for up to 255 classes, and
/// else 16-bit grey. An ignored pixel has the highest value, 255 or 65535.
std::string encodeMask(const Mask& mask, std::span<const Rgb> colours);
/// The bytes of a PNG.
std::string encodeImage(const Image& image);

} // namespace headroom
