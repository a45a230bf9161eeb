#pragma once

#include "image/ImageFile.h"

#include <optional>

namespace headroom {

/// What lines a mask up with its upright image.
struct MaskAlignment {
    bool turns = false; ///< it was drawn on the pixels as they are stored, which EXIF says to turn
    bool scales = false;
};

/// Nothing if the mask's proportions are not the image's, upright or as it is stored.
std::optional<MaskAlignment> alignmentOf(ImageSize mask, const ImageInfo& image);

/// By nearest neighbour, to the image's size. Throws BadInput that starts with `name` if it has no alignment.
RawMask linedUp(RawMask mask, const ImageInfo& image, std::string_view name);

/// But for rounding.
bool haveSameProportions(ImageSize one, ImageSize other);

} // namespace headroom
