#pragma once

#include "data/images/PairScan.h"

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

namespace headroom {

/// What earlier scans found under one root, kept in the cache of data/parquet/ShardCache.h. Threads may share one.
class ScanCache {
public:
    struct Key {
        std::uint64_t pair = 0;
        std::uint64_t version = 0; ///< 0 for a pair that is not to be kept
    };

    explicit ScanCache(const std::string& root);

    std::optional<PairFacts> find(const Key& key) const;
    void add(const Key& key, const PairFacts& facts);
    /// Writes nothing if nothing was added.
    void save() const;

private:
    std::string m_name;
    mutable std::mutex m_mutex;
    std::unordered_map<std::uint64_t, std::string> m_lines; ///< by pair
    bool m_hasChanged = false;
};

} // namespace headroom
