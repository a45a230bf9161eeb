#pragma once

#include "engine/model/Family.h"

#include <string_view>

// Between an ImageRecipe and preprocessor_config.json.

namespace headroom {

/// Whether it resizes every image to a size that it names.
bool statesImageSize(const ModelConfig& preprocessor);

/// The size is `image_size`, else follows the request's images if it has any, else is the model's own.
ImageRecipe imageRecipeFor(const ModelRequest& request);

Json describeProcessor(const ImageRecipe& recipe, std::string_view type);

} // namespace headroom
