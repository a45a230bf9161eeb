#pragma once

#include "core/Random.h"
#include "image/Image.h"

namespace headroom {

/// The options augment_scale, augment_flip and augment_color. With all at 0, a pair is only resized.
struct ImageChanges {
    double scale = 0;
    double flipChance = 0;
    double colour = 0;
};

struct ImagePair {
    Image image;
    Mask mask;
};

/// Scales, crops and mirrors both alike, to `size`, and changes the colours of the image alone. Where a shrunken
/// pair leaves a border, the mask is ignored. The two are of one size.
ImagePair augmented(const ImagePair& pair, ImageSize size, const ImageChanges& changes, Random random);

} // namespace headroom
