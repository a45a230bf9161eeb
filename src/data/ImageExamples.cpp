#include "data/ImageExamples.h"

#include "data/images/ImageData.h"
#include "image/Resize.h"

namespace headroom {

ImageExamples::ImageExamples(const Dataset& dataset, const ImageRecipe& recipe, const Options& options)
    : m_dataset(dataset)
    , m_size(recipe.size)
{
    if (options.flag("augment")) {
        m_changes = {.scale = options.number("augment_scale"),
                     .flipChance = options.number("augment_flip"),
                     .colour = options.number("augment_color")};
    }
}

PreparedExample ImageExamples::forTraining(std::int64_t row, Random random) const
{
    // The mask first: it takes more to decode than it keeps.
    ImagePair whole{.mask = maskOf(m_dataset, row)};
    whole.image = imageOf(m_dataset, row);
    auto [image, mask] = augmented(whole, m_size, m_changes, random);
    return {.row = row, .image = std::move(image), .mask = std::move(mask)};
}

PreparedExample ImageExamples::forScoring(std::int64_t row) const
{
    const Entry& entry = m_dataset.entries[row];
    const bool hasMasks = !m_dataset.images->labelOfValue.empty();
    return {.row = row,
            .id = entry.id,
            .image = resized(imageOf(m_dataset, row), m_size),
            .mask = hasMasks ? maskOf(m_dataset, row) : Mask{.size = entry.image}};
}

} // namespace headroom
