#pragma once

#include "core/Random.h"

#include <string>
#include <string_view>

namespace headroom::fuzz {

/// Puts an extreme value, or another of the text's own, in place of one number, word or quoted string. Most changes of
/// single bytes only break a file's syntax, and never reach the code that uses its values.
std::string withAnotherValue(std::string_view text, Random& random);

} // namespace headroom::fuzz
