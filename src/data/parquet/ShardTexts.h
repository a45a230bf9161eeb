#pragma once

#include "core/Options.h"
#include "data/Listing.h"
#include "data/parquet/Shard.h"

#include <span>
#include <string>
#include <vector>

namespace headroom {

/// Whether a column holds sound, as bytes or as an array of samples.
bool holdsSound(const Shard& shard);

/// Those that could be texts or classes.
std::vector<std::string> textColumnsOf(const Shard& shard);

/// The first that the datasets library marked as a ClassLabel; empty for none.
std::string classColumnOf(const Shard& shard);

/// Whether its cells are so large that it is not worth fetching unless it is needed.
bool isBulky(const Shard& shard, const std::string& column);

/// The cells of the shard's `rows`, which rise, in those of `columns` that it has. Reads no row group that holds none
/// of them, and none past its last. Class numbers become their names.
std::vector<Column> readTextRows(Shard& shard, std::span<const std::string> columns,
                                 std::span<const std::int64_t> rows);

} // namespace headroom
