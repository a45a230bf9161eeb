#pragma once

#include "data/Dataset.h"
#include "ui/images/Pictures.h"

namespace headroom {

/// One of a data set's images and its mask, ready to be drawn.
struct ShownImage {
    QImage picture;
    Mask mask;
    std::vector<ClassShare> shares; ///< of the mask at its own size
};

/// Both at `size`. Reads the disk, so it is not for the window's thread; throws as imageOf() does.
ShownImage shownImage(const Dataset& dataset, std::int64_t row, ImageSize size);

} // namespace headroom
