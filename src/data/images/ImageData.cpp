#include "data/images/ImageData.h"

#include "data/Inputs.h"
#include "data/Parallel.h"
#include "data/images/MaskCensus.h"
#include "data/images/MaskClasses.h"
#include "data/images/PictureReader.h"

#include <algorithm>
#include <array>
#include <utility>

namespace headroom {

Image imageOf(const Dataset& dataset, std::int64_t row)
{
    return dataset.images->reader->image(dataset.entries.at(row));
}

Mask maskOf(const Dataset& dataset, std::int64_t row)
{
    const ImageData& data = *dataset.images;
    const Entry& entry = dataset.entries.at(row);
    const RawMask raw = data.reader->mask(entry);
    const auto lookUp = [&](std::uint32_t value) {
        const auto found = data.labelOfValue.find(data.readsColours ? shownColour(raw, value) : value);
        if (found == data.labelOfValue.end() || (raw.isColour && !data.readsColours)) {
            throw badInput("{} has changed since the data was opened: it holds {}, which no mask did.",
                           maskNameOf(entry), raw.isColour ? colourName(value) : std::to_string(value));
        }
        return found->second;
    };

    // The last value seen with each low byte, which for most masks is all of their values.
    struct Seen {
        std::int64_t value = -1;
        PixelLabel label = IgnoredPixel;
    };
    std::array<Seen, 256> seen;
    Mask mask{.size = raw.size, .labels = std::vector<PixelLabel>(raw.values.size())};
    std::ranges::transform(raw.values, mask.labels.begin(), [&](std::uint32_t value) {
        Seen& last = seen[value & 0xFFU];
        if (std::cmp_not_equal(last.value, value)) {
            last = {.value = value, .label = lookUp(value)};
        }
        return last.label;
    });
    return mask;
}

Dataset openImageInputs(std::span<const std::filesystem::path> inputs, const Job& job)
{
    Dataset dataset{.title = "Inputs",
                    .layout = "file names",
                    .task = TaskKind::ImageSegmentation,
                    .images = std::make_shared<const ImageData>(
                        ImageData{.reader = std::make_shared<PictureReader>(std::filesystem::path())})};
    std::vector<ListedClip> clips = listInputs(inputs, picturesOf, "PNG or JPEG files", dataset.problems, job);
    std::vector<std::string> errors(clips.size());
    forEachInParallel(clips.size(), "Reading headers", job, [&](std::size_t index) {
        Entry& entry = clips[index].entry;
        try {
            entry.image = probeImage(std::filesystem::path(entry.id), entry.id).size;
        } catch (const Error& error) {
            errors[index] = error.what();
        }
    });
    for (std::size_t index = 0; index < clips.size(); ++index) {
        if (!errors[index].empty()) {
            dataset.problems.push_back({.kind = "unreadable", .item = clips[index].entry.id, .message = errors[index]});
        }
    }
    std::erase_if(clips, [](const ListedClip& clip) { return clip.entry.image.pixels() == 0; });
    addEntries(dataset, std::move(clips));
    return dataset;
}

} // namespace headroom
