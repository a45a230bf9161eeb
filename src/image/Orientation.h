#pragma once

#include "image/Image.h"

#include <string_view>

namespace headroom {

/// From 1 to 8, as the bytes of an EXIF block state it. It is 1, upright, if they state none or are damaged.
int exifOrientation(std::string_view exif);

ImageSize upright(ImageSize stored, int orientation);
/// These make one copy, unless the orientation is 1.
Image upright(Image stored, int orientation);
RawMask upright(RawMask stored, int orientation);

} // namespace headroom
