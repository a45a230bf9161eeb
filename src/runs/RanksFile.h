#pragma once

#include <string_view>

namespace headroom {

/// In the folder of a run whose latest stretch was on several ranks: how each of them worked.
inline constexpr std::string_view RanksFile = "ranks.json";

} // namespace headroom
