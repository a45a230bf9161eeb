#pragma once

#include "data/Dataset.h"

#include <string>

namespace headroom {

/// Points a thawed index at `data` if that holds its files, and else keeps to where they were. Throws BadInput if they
/// are in neither place.
void followData(Dataset& dataset, const std::string& data);

} // namespace headroom
