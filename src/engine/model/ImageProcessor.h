#pragma once

#include "engine/model/Family.h"

#include <string_view>

// Between an ImageRecipe and preprocessor_config.json.

namespace headroom {

/// The stride of a whole encoder, in pixels, and so the least that an image can measure.
inline constexpr int ImageStep = 32;

/// Whether it resizes every image to a size that it names.
bool statesImageSize(const ModelConfig& preprocessor);

bool reducesLabels(const ModelConfig& preprocessor);

/// The size is `image_size`, else follows the request's images if it has any, else is the model's own.
ImageRecipe imageRecipeFor(const ModelRequest& request);

/// `options` are those that the model is trained with.
Json describeProcessor(const ImageRecipe& recipe, const Options& options, std::string_view type);

} // namespace headroom
