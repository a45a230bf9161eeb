#pragma once

#include "core/Engine.h"

#include <filesystem>
#include <span>
#include <vector>

namespace headroom {

/// Where each image's mask is to go: under `maskFolder`, by the image's path from the folder that holds them all. With
/// no `maskFolder` it is a new one among the user's data, and for one image it may be a PNG's name.
/// Throws BadInput if a mask would lie in a folder of the images, or replace an input, or any file unasked.
std::vector<std::filesystem::path> maskPaths(std::span<const std::filesystem::path> images,
                                             const PredictionInputs& inputs);

} // namespace headroom
