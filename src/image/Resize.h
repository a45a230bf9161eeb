#pragma once

#include "image/Image.h"

namespace headroom {

/// A part of a picture, in its pixels.
struct Region {
    double left = 0;
    double top = 0;
    double width = 0;
    double height = 0;
};

/// As Pillow's BILINEAR, which averages over all that it shrinks. `region` lies within the image.
Image resized(const Image& image, ImageSize size);
Image resized(const Image& image, const Region& region, ImageSize size);

/// As Pillow's NEAREST, so that no label is made up.
Mask resized(const Mask& mask, ImageSize size);
Mask resized(const Mask& mask, const Region& region, ImageSize size);

/// In the same proportions, with no side over `longest`. A smaller one is left as it is.
ImageSize fittedWithin(ImageSize size, int longest);

} // namespace headroom
