#pragma once

#include "core/Error.h"
#include "core/Pixels.h"
#include "formats/ByteRange.h"

#include <cstdint>
#include <string_view>

namespace headroom {

/// What a PNG or a JPEG says of itself outside its pixels.
struct ImageHeader {
    bool isJpeg = false;
    ImageSize stored; ///< before it is turned upright
    int orientation = 1;
    std::int64_t firstScan = 0; ///< the offset at which a JPEG's pixels start
};

/// Throws BadInput for any other format, and for a size that is too large or that the file is too short to hold.
ImageHeader readImageHeader(const ByteRange& file, std::string_view name);

Error damagedImage(std::string_view name, std::string_view reason);
Error truncatedImage(std::string_view name);

} // namespace headroom
