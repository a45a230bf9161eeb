#pragma once

#include "core/RunEvent.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

namespace headroom {

/// Follows an events.jsonl as it grows.
class EventReader {
public:
    explicit EventReader(std::filesystem::path file);

    /// The whole lines written since the last call. A torn last line waits, and a damaged one is passed over.
    std::vector<RunEvent> readNew();
    /// The same, one at a time, for a run that may be too long to hold as events.
    void readNew(const std::function<void(const RunEvent&)>& take);

private:
    std::filesystem::path m_file;
    std::int64_t m_offset = 0;
};

} // namespace headroom
