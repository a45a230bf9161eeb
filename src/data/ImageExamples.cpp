#include "data/ImageExamples.h"

#include "data/images/ImageData.h"
#include "image/Resize.h"
#include "system/Processor.h"

#include <algorithm>
#include <semaphore>

namespace headroom {
namespace {

/// A photograph can take more to decode than the model takes. Training and evaluation prepare batches side by side, so
/// they share one stream's turns, and memory is set aside for no more.
class DecodingTurn {
public:
    explicit DecodingTurn(ImageSize size)
    {
        turns().acquire();
        m_counted = countAsPrepared(DecodingBytesAPixel * size.pixels());
    }

    ~DecodingTurn() { turns().release(); }
    DecodingTurn(const DecodingTurn&) = delete;
    DecodingTurn& operator=(const DecodingTurn&) = delete;

private:
    static std::counting_semaphore<>& turns()
    {
        static std::counting_semaphore<> all(imageDecoders());
        return all;
    }

    std::shared_ptr<void> m_counted;
};

} // namespace

int imageDecoders()
{
    return std::clamp(usableCores() / 2, 1, Prefetch::suited().threads);
}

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
    const DecodingTurn turn(m_dataset.entries[row].image);
    // The mask first: it takes more to decode than it keeps.
    ImagePair whole{.mask = maskOf(m_dataset, row)};
    whole.image = imageOf(m_dataset, row);
    auto [image, mask] = augmented(whole, m_size, m_changes, random);
    return {.row = row, .image = std::move(image), .mask = std::move(mask)};
}

PreparedExample ImageExamples::forScoring(std::int64_t row) const
{
    const Entry& entry = m_dataset.entries[row];
    const DecodingTurn turn(entry.image);
    const bool hasMasks = !m_dataset.images->labelOfValue.empty();
    return {.row = row,
            .id = entry.id,
            .image = resized(imageOf(m_dataset, row), m_size),
            .mask = hasMasks ? maskOf(m_dataset, row) : Mask{.size = entry.image}};
}

} // namespace headroom
