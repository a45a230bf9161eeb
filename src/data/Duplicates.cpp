#include "data/Duplicates.h"

#include "data/Location.h"
#include "data/Parallel.h"
#include "system/File.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <utility>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::int64_t GlanceBytes = 4096;
constexpr std::int64_t Glances = 4;
constexpr std::int64_t ChunkBytes = std::int64_t{256} * 1024;

/// Of `length` bytes in every `stride`. It is only ever compared within this process.
std::uint64_t hashOf(const File& file, std::int64_t length, std::int64_t stride, const Job& job)
{
    const std::int64_t size = file.size();
    std::uint64_t hash = 0;
    std::string chunk;
    for (std::int64_t offset = 0; offset < size && !job.stop.stop_requested(); offset += stride) {
        chunk.resize(static_cast<std::size_t>(std::min(length, size - offset)));
        file.readAt(offset, std::as_writable_bytes(std::span(chunk)));
        hash = (hash * 0x9E3779B97F4A7C15U) + std::hash<std::string>{}(chunk);
    }
    return hash;
}

using Fingerprint = std::uint64_t (*)(const fs::path&, const Job&);

std::uint64_t bySize(const fs::path& path, const Job& /*job*/)
{
    return fs::file_size(path);
}

std::uint64_t byGlances(const fs::path& path, const Job& job)
{
    const File file(path, File::Mode::Read);
    return hashOf(file, GlanceBytes, std::max(GlanceBytes, (file.size() / Glances) + 1), job);
}

std::uint64_t byContent(const fs::path& path, const Job& job)
{
    return hashOf(File(path, File::Mode::Read), ChunkBytes, ChunkBytes, job);
}

/// A fingerprint and its row.
using Prints = std::vector<std::pair<std::uint64_t, std::size_t>>;

/// Adds a set for each fingerprint that several rows have.
void addMatches(std::vector<Rows>& sets, Prints prints)
{
    std::ranges::sort(prints);
    for (std::size_t place = 1; place < prints.size(); ++place) {
        if (prints[place].first != prints[place - 1].first) {
            continue;
        }
        if (sets.empty() || sets.back().back() != prints[place - 1].second) {
            sets.push_back({prints[place - 1].second});
        }
        sets.back().push_back(prints[place].second);
    }
}

/// Divides each set by fingerprint, and drops the rows that end up alone.
std::vector<Rows> refine(const std::vector<Rows>& sets, Fingerprint fingerprint, const Dataset& dataset, const Job& job)
{
    Rows rows;
    for (const Rows& set : sets) {
        rows.insert(rows.end(), set.begin(), set.end());
    }
    std::vector<std::optional<std::uint64_t>> prints(dataset.entries.size());
    forEachInParallel(rows.size(), "Looking for identical files", job, [&](std::size_t index) {
        try {
            prints[rows[index]] = fingerprint(locationOf(dataset.root, dataset.entries[rows[index]].file()), job);
        } catch (const std::runtime_error&) {
            prints[rows[index]].reset(); // it has just vanished, and is reported when it is read
        }
    });

    std::vector<Rows> refined;
    for (const Rows& set : sets) {
        Prints known;
        for (const std::size_t row : set) {
            if (const std::optional<std::uint64_t> print = prints[row]) {
                known.emplace_back(*print, row);
            }
        }
        addMatches(refined, std::move(known));
    }
    return refined;
}

} // namespace

std::vector<Rows> findIdenticalFiles(const Dataset& dataset, const Job& job)
{
    // A recording's first window stands for it while files are compared.
    std::vector<Rows> sets(1);
    std::unordered_map<std::string_view, Rows> windows;
    Prints digests;
    for (std::size_t row = 0; row < dataset.entries.size(); ++row) {
        const Entry& entry = dataset.entries[row];
        if (entry.portion == Portion::Row || entry.portion == Portion::Line) {
            digests.emplace_back(entry.digest, row);
        } else if (entry.portion == Portion::File || windows.try_emplace(entry.file()).second) {
            sets.front().push_back(row);
        } else {
            windows.at(entry.file()).push_back(row);
        }
    }
    for (const Fingerprint fingerprint : {bySize, byGlances, byContent}) {
        sets = refine(sets, fingerprint, dataset, job);
    }
    for (Rows& set : sets) {
        for (const std::size_t first : std::exchange(set, {})) {
            set.push_back(first);
            if (const Entry& entry = dataset.entries[first]; entry.portion == Portion::Window) {
                std::ranges::copy(windows.at(entry.file()), std::back_inserter(set));
            }
        }
        std::ranges::sort(set);
    }
    std::erase_if(digests, [](const auto& digest) { return digest.first == 0; });
    addMatches(sets, std::move(digests));
    std::ranges::sort(sets, {}, [](const Rows& set) { return set.front(); });
    return sets;
}

} // namespace headroom
