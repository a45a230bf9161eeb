#pragma once

#include "core/Options.h"
#include "data/Listing.h"
#include "data/parquet/Shard.h"
#include "data/parquet/ShardSchema.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace headroom {

inline constexpr std::int64_t MostListedRows = 5'000'000;
/// If none of so many shards has what is sought, the thousands after them are not fetched to find the same.
inline constexpr std::size_t MostShardTries = 8;

using ShardCells = std::vector<std::vector<std::string>>; ///< by column

/// Whether a column is worth fetching though nothing names it.
bool hasSmallCells(const ShardFooter& footer, int column);

/// A ClassLabel's cell with names for its numbers. One that has no name stays as it is, and -1 is dropped.
std::string withClassNames(std::string_view cell, const std::vector<std::string>& names);

/// What `read` gives, which `what` tells from all else that is read of the shard. That of a remote one is kept, as it
/// costs a request for each row group, and the window lists the data again at each change.
ShardCells cachedCells(const Shard& shard, std::string_view what, std::size_t columns, std::int64_t rows,
                       const std::function<ShardCells()>& read);

/// A shard's first rows, without their sound.
struct ShardTable {
    std::int64_t rows = 0;
    std::vector<Column> columns;
    std::string pathColumn;                ///< the one that names each row's file; empty for none
    std::vector<std::string> classColumns; ///< the ClassLabels
    /// SoundColumns::main(), where `input_column` chose another sound than the usual one.
    std::optional<int> chosenColumn;
};

/// The sound that `input_column` names, or else the usual one. Throws BadInput if there is none.
SoundColumns chooseSound(const Shard& shard, const Options& options);

/// Reads the small columns of at most `mostRows` rows. Class numbers become their names, and -1 nothing.
ShardTable readShardTable(Shard& shard, const Options& options, std::int64_t mostRows);

} // namespace headroom
