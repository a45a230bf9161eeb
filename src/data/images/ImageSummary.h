#pragma once

#include "data/Dataset.h"

#include <cstdint>
#include <utility>
#include <vector>

// All of it is empty or 0 for data that has no images.

namespace headroom {

/// Each class's share of the pixels that are trained on or scored.
std::vector<double> pixelShares(const Dataset& dataset);
/// Of all the pixels of the training and validation images.
double ignoredShare(const Dataset& dataset);
/// How many images have each size, the commonest first.
std::vector<std::pair<ImageSize, std::int64_t>> imageSizeCounts(const Dataset& dataset);

} // namespace headroom
