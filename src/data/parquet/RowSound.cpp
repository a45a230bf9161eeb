#include "data/parquet/RowSound.h"

#include "core/DataSources.h"
#include "data/FileTree.h"
#include "data/parquet/HubFile.h"
#include "data/parquet/ShardCache.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// A larger row is decoded from a file of its own.
constexpr std::int64_t MostBytesInMemory = 8 << 20;
constexpr std::int64_t PieceBytes = 256 << 10;
/// How many folders above a shard its paths may start.
constexpr int MostLevels = 3;

fs::path ownFile(const std::string& key, const UnpackedGroup& unpacked, const ValueExtent& extent)
{
    if (!findCached(key)) {
        storeCached(key, extent.size, [&](File& file) {
            for (std::int64_t done = 0; done < extent.size; done += PieceBytes) {
                const std::string piece =
                    unpacked.read({.offset = extent.offset + done, .size = std::min(PieceBytes, extent.size - done)});
                file.append(std::as_bytes(std::span(piece)));
            }
            file.sync();
        });
    }
    return cachedPath(key);
}

/// Where a path might lead, from the shard's folder or one above it. One that was absolute on another machine may
/// still be beside the shard.
std::vector<fs::path> candidates(const fs::path& shard, const fs::path& path)
{
    std::vector<fs::path> places;
    fs::path folder = shard;
    for (int level = 0; level <= MostLevels && folder.has_relative_path(); ++level) {
        folder = folder.parent_path();
        places.push_back((folder / path).lexically_normal());
    }
    if (path.is_absolute()) {
        places = {path, shard.parent_path() / path.filename()};
    }
    return places;
}

fs::path localFile(const std::string& shard, const std::string& path)
{
    for (const fs::path& place : candidates(shard, path)) {
        if (std::error_code ignored; fs::exists(place, ignored)) {
            return place;
        }
    }
    return {};
}

/// Only ever a file of the same data set and commit: what someone else wrote must not choose a file of this machine.
fs::path remoteFile(const std::string& shard, const std::string& path, const Job& job)
{
    DatasetAddress address = DatasetAddress::parse(shard);
    std::vector<fs::path> places = candidates(address.path, path);
    if (isRemote(path)) {
        const DatasetAddress named = DatasetAddress::parse(path);
        places.assign(named.repository == address.repository ? 1 : 0, fs::path(named.path).lexically_normal());
    }
    std::vector<std::string> locations;
    for (const fs::path& place : places) {
        if (address.path = place.generic_string(); place.is_relative() && !address.path.starts_with("..")) {
            locations.push_back(address.text());
        }
    }
    auto found = std::ranges::find_if(locations, [](const std::string& key) { return findCached(key).has_value(); });
    if (found == locations.end()) {
        found = std::ranges::find_if(locations,
                                     [&](const std::string& at) { return HubFile(at, job).whole().has_value(); });
    }
    return found == locations.end() ? fs::path() : cachedPath(*found);
}

std::uint64_t withPiece(std::uint64_t hash, std::string_view piece)
{
    return ((hash * 0x9E3779B97F4A7C15U) + std::hash<std::string_view>{}(piece)) | 1U;
}

} // namespace

RowSound::RowSound(const Entry& entry, const SoundGroup& group, const UnpackedGroup& unpacked, const Job& job,
                   std::string_view content)
    : m_name(entry.id)
    , m_content(content)
{
    const auto [extent, isPath] = unpacked.value(entry.start - group.firstRow);
    if (extent.size == 0) {
        throw badInput("{} has neither {} nor a path.", m_name, m_content);
    }
    if (isPath) {
        std::string path = unpacked.read(extent);
        std::ranges::replace(path, '\\', '/');
        m_file = isRemote(group.location) ? remoteFile(group.location, path, job) : localFile(group.location, path);
        if (m_file.empty()) {
            throw badInput("{} holds no {} itself, and the file that it names, {}, is not in the data set.", m_name,
                           m_content, path);
        }
    } else if (extent.size > MostBytesInMemory) {
        m_file = ownFile(fmt::format("{}\nrow {}", group.key(), entry.start), unpacked, extent);
    } else {
        m_bytes = unpacked.read(extent);
    }
}

template <typename Work>
auto RowSound::withFile(const Work& work) const
{
    try {
        return work();
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::BadInput) {
            throw;
        }
        if (std::error_code ignored; m_file.parent_path() == shardCacheFolder() && !fs::exists(m_file, ignored)) {
            throw failure("{} was dropped from the cache before it could be read. Make room on the disk that holds {}, "
                          "or raise HEADROOM_PARQUET_CACHE.",
                          m_name, shardCacheFolder().string());
        }
        throw badInput("The {} of {} cannot be read. {}", m_content, m_name, error.what());
    }
}

AudioInfo RowSound::probe() const
{
    return m_file.empty() ? probeAudio(std::as_bytes(std::span(m_bytes)), m_name)
                          : withFile([&] { return probeAudio(m_file); });
}

Waveform RowSound::decode(const DecodeRequest& request) const
{
    return m_file.empty() ? decodeAudio(std::as_bytes(std::span(m_bytes)), m_name, request)
                          : withFile([&] { return decodeAudio(m_file, request); });
}

std::string RowSound::bytes() &&
{
    return m_file.empty() ? std::move(m_bytes) : withFile([&] { return bytesOfFile(m_file); });
}

std::uint64_t RowSound::digest() const
{
    std::uint64_t hash = 1;
    for (std::size_t at = 0; at < m_bytes.size(); at += PieceBytes) {
        hash = withPiece(hash, std::string_view(m_bytes).substr(at, PieceBytes));
    }
    if (!m_file.empty()) {
        const File file = withFile([&] { return File(m_file, File::Mode::Read); });
        std::string piece;
        for (std::int64_t at = 0, size = file.size(); at < size; at += PieceBytes) {
            piece.resize(std::min(PieceBytes, size - at));
            file.readAt(at, std::as_writable_bytes(std::span(piece)));
            hash = withPiece(hash, piece);
        }
    }
    return hash;
}

} // namespace headroom
