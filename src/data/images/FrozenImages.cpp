#include "data/images/FrozenImages.h"

#include "core/WholeNumbers.h"
#include "data/images/ImageData.h"

#include <algorithm>
#include <utility>

namespace headroom {

void freezeImages(const Dataset& dataset, Json& header)
{
    const ImageData& data = *dataset.images;
    header["task"] = infoOf(dataset.task).name;
    header["images"] = {{"label_of_value", data.labelOfValue}, {"reads_colours", data.readsColours},
                        {"names_classes", data.namesClasses},  {"colours", data.colours},
                        {"train_pixels", data.trainPixels},    {"validation_pixels", data.validationPixels}};
}

void thawImages(Dataset& dataset, const std::filesystem::path& index, const Json& header)
{
    const Json& json = header.at("images");
    const std::size_t classes = dataset.classes.size();
    ImageData data;
    for (const Json& pair : json.at("label_of_value")) {
        data.labelOfValue.emplace(wholeNumber<std::uint32_t>(pair.at(0)), wholeNumber<PixelLabel>(pair.at(1)));
    }
    json.at("reads_colours").get_to(data.readsColours);
    json.at("names_classes").get_to(data.namesClasses);
    for (const Json& colour : json.at("colours")) {
        const auto channel = [&](std::size_t place) { return wholeNumber<std::uint8_t>(colour.at(place)); };
        data.colours.push_back({channel(0), channel(1), channel(2)});
    }
    data.trainPixels = wholeNumbers(json.at("train_pixels"));
    data.validationPixels = wholeNumbers(json.at("validation_pixels"));
    const auto fits = [&](const auto& value) {
        return value.second >= IgnoredPixel && std::cmp_less(value.second, classes);
    };
    if (data.colours.size() != classes || data.trainPixels.size() != classes ||
        data.validationPixels.size() != classes || !std::ranges::all_of(data.labelOfValue, fits)) {
        throw badInput("{} is damaged: what it says of the masks does not fit its classes.", index.string());
    }
    dataset.task = TaskKind::ImageSegmentation;
    dataset.images = std::make_shared<const ImageData>(std::move(data));
}

} // namespace headroom
