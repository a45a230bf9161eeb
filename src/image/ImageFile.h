#pragma once

#include "image/Image.h"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

// PNG and JPEG, told apart by their bytes. All of it throws BadInput, which starts with `name`, for any other or a
// damaged file. Decoding holds the result and a few rows, and a second result while it turns a picture upright. A
// progressive JPEG takes up to 6 more bytes a pixel meanwhile (8 in CMYK), and an image in CMYK keeps 1 more.

namespace headroom {

/// A larger picture is refused before any memory is taken for it.
inline constexpr std::int64_t MostImagePixels = std::int64_t{16'384} * 16'384;
inline constexpr std::int64_t LongestImageSide = 65'500;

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

/// Upright, in 8-bit RGB. As with Pillow's convert("RGB"), alpha is dropped. Of 16 bits, the high 8 are kept.
Image decodeImage(std::span<const std::byte> bytes, std::string_view name);
/// Upright, with its values as they are stored: 0 and 1 in a file of one bit, and up to 65535 in a grey one of 16.
/// Alpha is dropped, unless the picture is one colour on a clear ground: then its alpha gives the values. A palette is
/// padded with black to cover every index in use.
RawMask decodeMask(std::span<const std::byte> bytes, std::string_view name);

/// The bytes of a PNG whose values are the labels: with a palette of `colours`, one a class, for up to 255 classes, and
/// else 16-bit grey. An ignored pixel has the highest value, 255 or 65535.
std::string encodeMask(const Mask& mask, std::span<const Rgb> colours);
/// The bytes of a PNG.
std::string encodeImage(const Image& image);

} // namespace headroom
