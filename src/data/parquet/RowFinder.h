#pragma once

#include "core/Job.h"
#include "data/Dataset.h"
#include "data/parquet/UnpackedGroup.h"

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace headroom {

/// SHARD#ROW, and then :COLUMN if its sound or picture is not the shard's usual one.
std::string rowId(const std::string& shard, std::int64_t row, std::optional<int> column);

/// One sound, or one picture, of one row group.
struct SoundGroup {
    std::string location; ///< of its shard
    std::string version;  ///< likewise
    int group = 0;
    SoundColumns columns;
    std::int64_t firstRow = 0;
    std::int64_t rows = 0;
    std::int64_t bytes = 0; ///< unpacked, as the footer claims

    /// The cache's name for it.
    std::string key() const;
    /// Its first `least` rows or more from the cache, or else its first `most` from the shard.
    UnpackedGroup unpack(std::int64_t least, std::int64_t most, const Job& job) const;
};

/// Finds the group that holds a row, and reads each shard's footer only once. Threads may share one.
class RowFinder {
public:
    /// Gives the columns of a row whose id names none.
    using UsualColumns = std::optional<SoundColumns> (*)(const Shard&);
    static std::optional<SoundColumns> usualSound(const Shard& shard);

    explicit RowFinder(std::filesystem::path root, UsualColumns usual = usualSound);

    /// It lasts as long as this does. Throws as Shard does.
    const SoundGroup& groupOf(const Entry& entry, const Job& job);

private:
    std::filesystem::path m_root;
    UsualColumns m_usual;
    std::mutex m_mutex;
    std::map<std::string, const std::vector<SoundGroup>> m_shards; ///< by id, with any column
};

} // namespace headroom
