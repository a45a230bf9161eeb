#include "data/parquet/RowFinder.h"

#include "data/Location.h"

#include <algorithm>
#include <charconv>

namespace headroom {
namespace {

std::optional<int> columnIn(const Entry& entry)
{
    const std::size_t colon = entry.id.find(':', entry.file().size());
    if (colon == std::string::npos) {
        return std::nullopt;
    }
    int column = -1;
    std::from_chars(entry.id.data() + colon + 1, std::to_address(entry.id.end()), column);
    return column;
}

Error changed(const std::string& location)
{
    return badInput("{} has changed since the data was opened. Put the old file back, or start a new run.", location);
}

std::vector<SoundGroup> groupsOf(const Shard& shard, std::optional<int> column, RowFinder::UsualColumns usual)
{
    const ShardFooter& footer = shard.footer();
    const std::optional<SoundColumns> sound = column ? ShardSchema(footer).soundAt(*column) : usual(shard);
    if (!sound) {
        throw changed(shard.location());
    }
    std::vector<SoundGroup> groups;
    groups.reserve(footer.groups.size());
    for (const RowGroup& group : footer.groups) {
        groups.push_back({.location = shard.location(),
                          .version = shard.version(),
                          .group = static_cast<int>(groups.size()),
                          .columns = *sound,
                          .firstRow = group.firstRow,
                          .rows = group.rows,
                          .bytes = group.bytes.at(sound->main())});
    }
    return groups;
}

} // namespace

std::string rowId(const std::string& shard, std::int64_t row, std::optional<int> column)
{
    return column ? fmt::format("{}#{}:{}", shard, row, *column) : fmt::format("{}#{}", shard, row);
}

std::string SoundGroup::key() const
{
    return fmt::format("{}\ngroup {} of column {}", version, group, columns.main());
}

UnpackedGroup SoundGroup::unpack(std::int64_t least, std::int64_t most, const Job& job) const
{
    if (std::optional<UnpackedGroup> cached = UnpackedGroup::find(key(), least)) {
        return std::move(*cached);
    }
    Shard shard(location, job);
    if (shard.version() != version) {
        throw changed(location);
    }
    return UnpackedGroup::make(key(), shard, group, columns, most);
}

std::optional<SoundColumns> RowFinder::usualSound(const Shard& shard)
{
    return ShardSchema(shard.footer()).usualSound();
}

RowFinder::RowFinder(std::filesystem::path root, UsualColumns usual)
    : m_root(std::move(root))
    , m_usual(usual)
{
}

const SoundGroup& RowFinder::groupOf(const Entry& entry, const Job& job)
{
    const std::optional<int> column = columnIn(entry);
    const std::string key = rowId(std::string(entry.file()), 0, column);
    std::unique_lock lock(m_mutex);
    auto shard = m_shards.find(key);
    if (shard == m_shards.end()) {
        lock.unlock(); // the network may take its time
        std::vector<SoundGroup> groups = groupsOf(Shard(locationOf(m_root, entry.file()), job), column, m_usual);
        lock.lock();
        shard = m_shards.emplace(key, std::move(groups)).first;
    }
    const auto found = std::ranges::upper_bound(shard->second, entry.start, {},
                                                [](const SoundGroup& group) { return group.firstRow + group.rows; });
    if (found == shard->second.end()) {
        throw changed(locationOf(m_root, entry.file()));
    }
    return *found;
}

} // namespace headroom
