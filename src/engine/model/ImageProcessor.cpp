#include "engine/model/ImageProcessor.h"

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

constexpr int UsualSide = 512;
constexpr std::int64_t LongestSide = 16'384;

using Channels = std::array<double, 3>;

/// Old files give one number or two, and new ones a height and a width.
ImageSize ownSize(const ModelConfig& preprocessor)
{
    Json size = memberOr(preprocessor.json(), "size", Json(UsualSide));
    if (size.is_array() && size.size() == 2) {
        size = {{"height", size[0]}, {"width", size[1]}};
    }
    const auto side = [&](const char* name) {
        const Json value = size.is_object() ? memberOr(size, name, Json()) : size;
        if (!value.is_number_integer() || value < 1 || value > LongestSide) {
            throw preprocessor.wrongValue("size", "a number of pixels, or a height and a width");
        }
        return value.get<int>();
    };
    return {.width = side("width"), .height = side("height")};
}

/// In its own proportions, with about as many pixels as `most` if it has more.
ImageSize shrunk(ImageSize size, ImageSize most)
{
    const double scale = std::sqrt(static_cast<double>(most.pixels()) / static_cast<double>(size.pixels()));
    const auto side = [scale](int pixels) {
        return std::max(scale < 1 ? ImageStep * static_cast<int>(std::lround(pixels * scale / ImageStep)) : pixels,
                        ImageStep);
    };
    return {.width = side(size.width), .height = side(size.height)};
}

ImageSize sizeFor(const ModelRequest& request)
{
    if (const std::optional<std::int64_t> side = request.options.optionalInteger("image_size")) {
        return {.width = static_cast<int>(*side), .height = static_cast<int>(*side)};
    }
    const ImageSize own = ownSize(request.preprocessor);
    if (!request.imageSize || request.imageSize->pixels() == 0) {
        return own;
    }
    return shrunk(*request.imageSize, request.preprocessor.flag("do_resize", true) ? own : *request.imageSize);
}

Channels channelsOf(const ModelConfig& preprocessor, const std::string& key, const Channels& fallback)
{
    Json value = memberOr(preprocessor.json(), key, Json(fallback));
    if (value.is_number()) {
        value = Json::array({value, value, value});
    }
    if (!value.is_array() || value.size() != 3 || !std::ranges::all_of(value, ModelConfig::isNumber)) {
        throw preprocessor.wrongValue(key, "a number for each of three channels");
    }
    return value.get<Channels>();
}

} // namespace

bool statesImageSize(const ModelConfig& preprocessor)
{
    return preprocessor.has("size") && preprocessor.flag("do_resize", true);
}

bool reducesLabels(const ModelConfig& preprocessor)
{
    return preprocessor.flag("do_reduce_labels", preprocessor.flag("reduce_labels", false)); // as old files spell it
}

ImageRecipe imageRecipeFor(const ModelRequest& request)
{
    const ModelConfig& saved = request.preprocessor;
    ImageRecipe recipe{.size = sizeFor(request)};
    if (saved.flag("do_normalize", true)) { // by default, as ImageNet
        recipe.mean = channelsOf(saved, "image_mean", {0.485, 0.456, 0.406});
        recipe.deviation = channelsOf(saved, "image_std", {0.229, 0.224, 0.225});
    }
    const double white = saved.flag("do_rescale", true) ? 255 * saved.positive("rescale_factor", 1.0 / 255) : 255;
    for (std::size_t channel = 0; channel < 3; ++channel) {
        recipe.mean.at(channel) /= white;
        recipe.deviation.at(channel) /= white;
        if (recipe.deviation.at(channel) <= 0) {
            throw saved.wrongValue("image_std", "positive");
        }
    }
    return recipe;
}

Json describeProcessor(const ImageRecipe& recipe, const Options& options, std::string_view type)
{
    constexpr int Bilinear = 2; // Pillow's number for it
    return {{"image_processor_type", type},
            {"do_resize", true},
            {"size", {{"height", recipe.size.height}, {"width", recipe.size.width}}},
            {"resample", Bilinear},
            {"do_rescale", true},
            {"rescale_factor", 1.0 / 255},
            {"do_normalize", true},
            {"image_mean", recipe.mean},
            {"image_std", recipe.deviation},
            {"do_reduce_labels", options.optionalFlag("reduce_labels").value_or(false)}};
}

} // namespace headroom
