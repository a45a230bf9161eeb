#include "data/images/PairScan.h"

#include "data/Location.h"
#include "data/Parallel.h"
#include "data/images/Alignment.h"
#include "data/images/ScanCache.h"

#include <chrono>
#include <mutex>

namespace fs = std::filesystem;

namespace headroom {
namespace {

std::uint64_t hashOf(std::string_view text)
{
    return std::hash<std::string_view>{}(text) | 1U;
}

/// Changes whenever the file may have. Empty for one so new that it could change again within a tick of its clock.
std::string fileVersionOf(const fs::path& file)
{
    std::error_code error;
    const fs::file_time_type written = fs::last_write_time(file, error);
    const std::uintmax_t size = error ? 0 : fs::file_size(file, error);
    if (error || std::chrono::abs(fs::file_time_type::clock::now() - written) < std::chrono::seconds(2)) {
        return {};
    }
    return fmt::format("{} {}", size, written.time_since_epoch().count());
}

class Scanner {
public:
    explicit Scanner(const PictureReader& reader)
        : m_reader(reader)
    {
    }

    PairFacts factsOf(const Entry& entry, ScanCache& cache)
    {
        PairFacts facts;
        try {
            const ScanCache::Key key = keyOf(entry);
            if (std::optional<PairFacts> known = cache.find(key)) {
                return std::move(*known);
            }
            if (!entry.estimated) {
                probe(entry, facts);
            }
            facts.isFaultOfMask = true;
            count(entry, facts);
            facts.isFaultOfMask = false;
            cache.add(key, facts);
        } catch (const Error& error) {
            if (!isFaultOfData(error)) {
                throw;
            }
            facts.fault = error.what();
        }
        return facts;
    }

private:
    std::string versionOf(const Entry& entry, PictureKind kind) const
    {
        if (entry.portion == Portion::File) {
            return fileVersionOf(locationOf(m_reader.root(), kind == PictureKind::Mask ? entry.mask : entry.id));
        }
        // Rows with so few bytes name files, which may change while the shard does not.
        const SoundGroup& group = m_reader.groupOf(entry, kind);
        const bool isSettled =
            entry.estimated || (group.bytes >= 32 * group.rows && !fileVersionOf(group.location).empty());
        return isSettled ? group.key() : "";
    }

    ScanCache::Key keyOf(const Entry& entry) const
    {
        const std::string image = versionOf(entry, PictureKind::Image);
        const std::string mask = versionOf(entry, PictureKind::Mask);
        return {.pair = hashOf(entry.id + '\n' + entry.mask),
                .version = image.empty() || mask.empty() ? 0 : hashOf(image + '\n' + mask)};
    }

    void probe(const Entry& entry, PairFacts& facts) const
    {
        if (entry.portion == Portion::File) {
            facts.image = probeImage(fs::path(locationOf(m_reader.root(), entry.id)), entry.id);
            return;
        }
        const std::string bytes = m_reader.bytesOf(entry, PictureKind::Image);
        facts.image = probeImage(std::as_bytes(std::span(bytes)), entry.id);
        facts.digest = hashOf(bytes);
    }

    void count(const Entry& entry, PairFacts& facts)
    {
        constexpr std::int64_t ManyPixels = 8 << 20;
        const std::string name = maskNameOf(entry);
        const std::string bytes = m_reader.bytesOf(entry, PictureKind::Mask);
        facts.mask = probeImage(std::as_bytes(std::span(bytes)), name);
        if (entry.estimated) {
            facts.image.size = facts.mask.size;
        }
        if (!alignmentOf(facts.mask.size, facts.image)) {
            return;
        }
        std::unique_lock lock(m_large, std::defer_lock);
        if (std::max(facts.mask.size.pixels(), facts.image.size.pixels()) > ManyPixels) {
            lock.lock();
        }
        RawMask mask = readMask(bytes, name);
        facts.census = censusOf(mask, facts.mask.isLossy);
        // Blur is judged before scaling, which makes edges solid.
        if (mask.size != facts.image.size && !facts.census.values.empty()) {
            facts.census.values = censusOf(linedUp(std::move(mask), facts.image, name), facts.mask.isLossy).values;
        }
    }

    const PictureReader& m_reader;
    std::mutex m_large; ///< such masks take turns
};

} // namespace

std::vector<PairFacts> scanPairs(std::span<const ListedClip> clips, const PictureReader& reader, const Job& job)
{
    std::vector<PairFacts> facts(clips.size());
    ScanCache cache(reader.root().string());
    Scanner scanner(reader);
    try {
        forEachInParallel(clips.size(), "Reading masks", job,
                          [&](std::size_t index) { facts[index] = scanner.factsOf(clips[index].entry, cache); });
    } catch (const Error&) {
        cache.save(); // an edit in the window stops a scan, and starts the next
        throw;
    }
    cache.save();
    return facts;
}

} // namespace headroom
