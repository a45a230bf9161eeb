// A line for each pair: its number, and then JSON.

#include "data/images/ScanCache.h"

#include "core/Json.h"
#include "data/parquet/ShardCache.h"
#include "data/tables/TableText.h"

#include <charconv>

namespace headroom {
namespace {

Json jsonOf(const ImageInfo& info)
{
    return {info.size.width, info.size.height, info.orientation, info.isLossy};
}

ImageInfo infoFrom(const Json& json)
{
    return {.size = {.width = json.at(0).get<int>(), .height = json.at(1).get<int>()},
            .orientation = json.at(2).get<int>(),
            .isLossy = json.at(3).get<bool>()};
}

} // namespace

ScanCache::ScanCache(const std::string& root)
    : m_name(fmt::format("{}\nmasks, as {} reads them", root, HEADROOM_VERSION))
{
    const std::string text = findCachedText(m_name).value_or("");
    for (const std::string_view line : linesOf(text)) {
        std::uint64_t pair = 0;
        const char* end = std::to_address(line.end());
        const char* rest = std::from_chars(std::to_address(line.begin()), end, pair).ptr;
        m_lines[pair].assign(rest, end);
    }
}

std::optional<PairFacts> ScanCache::find(const Key& key) const
{
    std::unique_lock lock(m_mutex);
    const auto line = m_lines.find(key.pair);
    if (line == m_lines.end()) {
        return std::nullopt;
    }
    const std::string text = line->second;
    lock.unlock();
    try {
        const Json json = Json::parse(text);
        if (json.at(0).get<std::uint64_t>() != key.version) {
            return std::nullopt;
        }
        PairFacts facts{.image = infoFrom(json.at(1)),
                        .mask = infoFrom(json.at(2)),
                        .census = {.isColour = json.at(3).get<bool>(),
                                   .hasPalette = json.at(8).get<bool>(),
                                   .isBlurred = json.at(4).get<bool>(),
                                   .isBlackAndWhite = json.at(5).get<bool>()},
                        .digest = json.at(6).get<std::uint64_t>()};
        facts.census.isLossy = facts.mask.isLossy;
        const auto numbers = json.at(7).get<std::vector<std::uint32_t>>();
        facts.census.values.reserve(numbers.size() / 3);
        for (std::size_t at = 0; at + 2 < numbers.size(); at += 3) {
            facts.census.values.push_back({.value = numbers[at], .pixels = numbers[at + 1], .colour = numbers[at + 2]});
        }
        return facts;
    } catch (const Json::exception&) {
        return std::nullopt; // the pair is read again
    }
}

void ScanCache::add(const Key& key, const PairFacts& facts)
{
    if (key.version == 0) {
        return;
    }
    const MaskCensus& census = facts.census;
    std::vector<std::uint32_t> numbers;
    for (const ValueCount& count : census.values) {
        numbers.insert(numbers.end(), {count.value, count.pixels, count.colour});
    }
    std::string line =
        toText(Json::array({key.version, jsonOf(facts.image), jsonOf(facts.mask), census.isColour, census.isBlurred,
                            census.isBlackAndWhite, facts.digest, numbers, census.hasPalette}));
    const std::scoped_lock lock(m_mutex);
    m_lines[key.pair] = std::move(line);
    m_hasChanged = true;
}

void ScanCache::save() const
{
    const std::scoped_lock lock(m_mutex);
    if (!m_hasChanged) {
        return;
    }
    std::string text;
    for (const auto& [pair, line] : m_lines) {
        text += fmt::format("{}{}\n", pair, line);
    }
    keepCachedText(m_name, text);
}

} // namespace headroom
