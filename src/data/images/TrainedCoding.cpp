#include "data/images/TrainedCoding.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace headroom {
namespace {

constexpr std::string_view ValuesKey = "mask_values";
constexpr std::string_view ColoursKey = "class_colors";

/// Whether it could be what a class is called for want of a name: a value, or a colour.
bool isValue(const std::string& name)
{
    return name.starts_with('#') || name.find_first_not_of("0123456789") == std::string::npos;
}

/// The model's class for one of the data's.
std::optional<PixelLabel> counterpartOf(PixelLabel label, const Dataset& dataset,
                                        const std::vector<std::string>& classes)
{
    if (const auto named = std::ranges::find(classes, dataset.classes[label]); named != classes.end()) {
        return static_cast<PixelLabel>(named - classes.begin());
    }
    if (label >= std::ssize(classes)) {
        return std::nullopt;
    }
    // The number decides where one side has no names. Two different values are two different classes.
    const std::string& theirs = classes[label];
    const bool isUnnamed = theirs == fmt::format("LABEL_{}", label);
    const bool byNumber = dataset.images->namesClasses ? isUnnamed || isValue(theirs) : !isValue(theirs);
    return byNumber ? std::optional(label) : std::nullopt;
}

} // namespace

TrainedCoding TrainedCoding::read(const Json& config, int classes)
{
    TrainedCoding coding;
    try {
        coding = {.labelOfValue = memberOr(config, ValuesKey, coding.labelOfValue),
                  .colours = memberOr(config, ColoursKey, coding.colours)};
    } catch (const Json::exception&) {
        return {};
    }
    std::erase_if(coding.labelOfValue,
                  [&](const auto& each) { return each.second < IgnoredPixel || each.second >= classes; });
    if (std::ssize(coding.colours) != classes) {
        coding.colours.clear();
    }
    return coding;
}

void TrainedCoding::write(Json& config) const
{
    config[ValuesKey] = labelOfValue;
    config[ColoursKey] = colours;
}

void adoptMaskClasses(Dataset& dataset, const std::vector<std::string>& classes, const TrainedCoding& trained,
                      const Options& options)
{
    const ImageData& own = *dataset.images;
    const bool followsTraining = !options.isSet("ignore_index") && !options.isSet("reduce_labels");
    ImageData adopted{.reader = own.reader, .namesClasses = true, .readsColours = own.readsColours};
    for (const auto& [value, label] : own.labelOfValue) {
        const auto learned = trained.labelOfValue.find(value);
        std::optional<PixelLabel> theirs = label == IgnoredPixel ? label : counterpartOf(label, dataset, classes);
        if (followsTraining && learned != trained.labelOfValue.end() &&
            (!own.namesClasses || (!theirs && learned->second == IgnoredPixel))) {
            theirs = learned->second;
        }
        if (!theirs && own.validationPixels[label] > 0) {
            throw badInput("The masks have the class `{}`, which the model does not know. It knows: {:.300}. "
                           "class_names names the masks' values, and ignore_index leaves one out.",
                           dataset.classes[label], fmt::to_string(fmt::join(classes, ", ")));
        }
        adopted.labelOfValue[value] = theirs.value_or(IgnoredPixel);
    }
    dataset.images = std::make_shared<const ImageData>(std::move(adopted));
    dataset.classes = classes;
}

} // namespace headroom
