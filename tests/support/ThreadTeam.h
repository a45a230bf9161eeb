#pragma once

#include "cluster/Team.h"

#include <functional>
#include <string>
#include <vector>

namespace headroom::test {

inline constexpr std::size_t SmallBucketFloats = 16;

/// Calls `work` for each rank of a team of threads, whose buckets are small, and waits for all. `hosts` has a name for
/// each rank.
void onEachRank(const std::vector<std::string>& hosts, const std::function<void(Team&)>& work);

} // namespace headroom::test
