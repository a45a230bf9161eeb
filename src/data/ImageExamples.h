#pragma once

#include "data/Batches.h"
#include "image/Augment.h"

namespace headroom {

/// The most that preparing an image takes for each of its pixels: a mask's values twice, as it is turned upright; or
/// its labels beside the image twice, or beside the image and its file.
inline constexpr std::int64_t DecodingBytesAPixel = 8;

/// How many images the whole process may decode at once, as each can take hundreds of megabytes.
int imageDecoders();

/// As ExampleMaker, for a data set of images. It throws as imageOf() does.
class ImageExamples {
public:
    ImageExamples(const Dataset& dataset, const ImageRecipe& recipe, const Options& options);

    PreparedExample forTraining(std::int64_t row, Random random) const;
    PreparedExample forScoring(std::int64_t row) const;

private:
    const Dataset& m_dataset;
    ImageSize m_size;
    ImageChanges m_changes;
};

} // namespace headroom
