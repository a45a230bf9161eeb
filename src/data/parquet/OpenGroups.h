#pragma once

#include "data/parquet/RowFinder.h"
#include "data/parquet/RowSound.h"

#include <filesystem>
#include <list>
#include <memory>
#include <mutex>

namespace headroom {

/// Gives rows from the groups of one column, and keeps those last used at hand. Threads may share one.
class OpenGroups {
public:
    /// `content` is what messages call a row's value: "sound", "image".
    OpenGroups(const std::filesystem::path& root, RowFinder::UsualColumns usual, std::string_view content);

    // Both throw as Shard does.
    const SoundGroup& groupOf(const Entry& entry, const Job& job) const { return m_finder.groupOf(entry, job); }
    RowSound rowOf(const Entry& entry, const Job& job) const;

private:
    /// One thread unpacks a group, and the others that want it wait.
    struct Slot {
        const SoundGroup* group = nullptr;
        std::mutex mutex;
        std::shared_ptr<const UnpackedGroup> unpacked;
    };

    std::shared_ptr<const UnpackedGroup> unpacked(const Entry& entry, const SoundGroup& group, const Job& job) const;
    std::shared_ptr<Slot> slotOf(const SoundGroup& group, int source) const;

    std::string_view m_content;
    mutable RowFinder m_finder;
    mutable std::mutex m_mutex;
    mutable std::list<std::shared_ptr<Slot>> m_slots; ///< the latest used first
    mutable std::int64_t m_mostSlots = 0;
};

} // namespace headroom
