#pragma once

#include "core/Job.h"
#include "data/Dataset.h"

#include <cstddef>
#include <vector>

namespace headroom {

/// Places in a data set's index, ascending.
using Rows = std::vector<std::size_t>;

/// Each set of entries whose files hold the same bytes, ordered by first row. Only files of equal size are opened, and
/// only those that agree in a few places are read through. Copies of a recording give one set of all their windows,
/// and the windows of a single recording give none. Parquet rows go by their digests, and texts by their inputs'.
std::vector<Rows> findIdenticalFiles(const Dataset& dataset, const Job& job);

} // namespace headroom
