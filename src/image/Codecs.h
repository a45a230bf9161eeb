#pragma once

#include "image/Image.h"
#include "image/ImageHeader.h"

#include <cstddef>
#include <span>
#include <string_view>

// The decoders behind image/ImageFile.h. They take a file that readImageHeader() has passed, and give its pixels as
// they are stored, not yet upright.

namespace headroom {

Image decodePng(std::span<const std::byte> bytes, std::string_view name);
RawMask decodePngMask(std::span<const std::byte> bytes, std::string_view name);

Image decodeJpeg(std::span<const std::byte> bytes, const ImageHeader& header, std::string_view name);
RawMask decodeJpegMask(std::span<const std::byte> bytes, const ImageHeader& header, std::string_view name);

} // namespace headroom
