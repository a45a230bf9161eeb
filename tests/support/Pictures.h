#pragma once

#include "image/Augment.h"
#include "image/Image.h"

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// Whatever writes a file here also makes the folders above it.

namespace headroom::test {

enum class MaskPng : std::uint8_t { Grey, Grey16, Palette, Colour };

/// The bytes of a PNG. For Colour, the values are 0xRRGGBB. For Palette, a mask that has none gets classColours().
std::string pngOf(const RawMask& mask, MaskPng kind = MaskPng::Grey);
/// The bytes of a JPEG that stores these pixels, and whose EXIF says how to turn them: with 6, a quarter clockwise.
std::string jpegOf(const Image& stored, int orientation = 1);

void writeMask(const std::filesystem::path& file, const RawMask& mask, MaskPng kind = MaskPng::Grey);
/// A PNG if the extension is .png, and else as jpegOf().
void writeImage(const std::filesystem::path& file, const Image& stored, int orientation = 1);

Image plainImage(ImageSize size, Rgb colour = {90, 140, 200});
/// Upright stripes of one width, one for each value, from left to right.
RawMask stripedMask(ImageSize size, const std::vector<std::uint32_t>& values);
/// With 255 for an ignored pixel.
RawMask rawMaskOf(const Mask& mask);

inline constexpr std::array<std::string_view, 3> ShapeClasses{"ground", "disc", "box"};

/// A red disc and a blue box on a green ground, with some noise. Colour alone tells the classes apart, and at 16 pixels
/// a side or more, each is present.
ImagePair shapes(std::uint64_t seed, ImageSize size);
/// A data set of shapes(): classes.txt, and images/SPLIT/SPLIT-N.png with grey annotations/SPLIT/SPLIT-N.png, where
/// SPLIT is train or val, and N counts from 000. Returns `folder`.
std::filesystem::path writeShapes(const std::filesystem::path& folder, ImageSize size, int train, int validation);

} // namespace headroom::test
