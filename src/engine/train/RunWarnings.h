#pragma once

#include "engine/train/RunSetup.h"

#include <vector>

namespace headroom {

/// What a user should know of a new run before it starts.
std::vector<Notice> warningsAbout(const RunSetup& setup);

} // namespace headroom
