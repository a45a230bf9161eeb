#pragma once

#include "core/Json.h"
#include "data/Dataset.h"

#include <filesystem>

namespace headroom {

/// Adds the task and the ImageData to the header of a frozen index.
void freezeImages(const Dataset& dataset, Json& header);

/// Gives them to a data set that has its classes, but for the reader. Throws BadInput or Json::exception if they are
/// damaged.
void thawImages(Dataset& dataset, const std::filesystem::path& index, const Json& header);

} // namespace headroom
