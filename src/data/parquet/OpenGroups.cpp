#include "data/parquet/OpenGroups.h"

#include "core/Units.h"
#include "data/Sampler.h"

#include <algorithm>

namespace headroom {
namespace {

constexpr std::int64_t LeastStepBytes = std::int64_t{64} << 20;

/// How far to unpack a group for the sake of one row. Going further means starting over, so the steps are long.
std::int64_t rowsToUnpack(const SoundGroup& group, std::int64_t row, std::int64_t held)
{
    const std::int64_t step = group.rows / std::max<std::int64_t>(divideUp(group.bytes, LeastStepBytes), 1);
    const std::int64_t rows = std::max({row + 1, 4 * held, step});
    return rows > group.rows / 2 ? group.rows : rows;
}

} // namespace

OpenGroups::OpenGroups(const std::filesystem::path& root, RowFinder::UsualColumns usual, std::string_view content)
    : m_content(content)
    , m_finder(root, usual)
{
}

RowSound OpenGroups::rowOf(const Entry& entry, const Job& job) const
{
    const SoundGroup& group = groupOf(entry, job);
    return {entry, group, *unpacked(entry, group, job), job, m_content};
}

std::shared_ptr<const UnpackedGroup> OpenGroups::unpacked(const Entry& entry, const SoundGroup& group,
                                                          const Job& job) const
{
    const std::int64_t row = entry.start - group.firstRow;
    const std::shared_ptr<Slot> slot = slotOf(group, entry.source);
    const std::scoped_lock lock(slot->mutex);
    if (!slot->unpacked || !slot->unpacked->settles(row)) {
        const std::int64_t rows = rowsToUnpack(group, row, slot->unpacked ? slot->unpacked->rows() : 0);
        slot->unpacked = std::make_shared<UnpackedGroup>(group.unpack(row + 1, rows, job));
    }
    return slot->unpacked;
}

std::shared_ptr<OpenGroups::Slot> OpenGroups::slotOf(const SoundGroup& group, int source) const
{
    const std::scoped_lock lock(m_mutex);
    // The sampler's window stays at hand whatever the cache evicts, and so does the next, which threads that work
    // ahead begin early.
    m_mostSlots = std::max(m_mostSlots, 2 * Sampler::blocksInUse(source + 1));
    const auto found = std::ranges::find(m_slots, &group, &Slot::group);
    if (found != m_slots.end()) {
        m_slots.splice(m_slots.begin(), m_slots, found);
    } else {
        m_slots.push_front(std::make_shared<Slot>(&group));
        m_slots.resize(std::min(std::ssize(m_slots), m_mostSlots));
    }
    return m_slots.front();
}

} // namespace headroom
