#pragma once

#include "core/Pixels.h"

#include <vector>

namespace headroom {

/// Colours that are easy to tell apart, for classes that have none of their own. A class's colour does not depend on
/// their number.
std::vector<Rgb> classColours(int classes);

} // namespace headroom
