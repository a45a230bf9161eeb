#include "ui/state/ShownImage.h"

#include "data/images/ImageData.h"
#include "image/Resize.h"

namespace headroom {

ShownImage shownImage(const Dataset& dataset, std::int64_t row, ImageSize size)
{
    const QImage picture = toQImage(resized(imageOf(dataset, row), size));
    const Mask mask = maskOf(dataset, row);
    return {.picture = picture, .mask = resized(mask, size), .shares = classSharesOf(mask)};
}

} // namespace headroom
