#pragma once

#include "core/Job.h"
#include "data/Dataset.h"

#include <vector>

namespace headroom {

/// The images that are `unreadable` past their headers. It decodes all but the streamed ones, so opening a data set
/// leaves it for later. None for data of another kind.
std::vector<Problem> checkImages(const Dataset& dataset, const Job& job);

} // namespace headroom
