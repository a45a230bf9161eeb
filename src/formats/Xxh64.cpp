#include "formats/Xxh64.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

namespace headroom {
namespace {

using Word = std::uint64_t;
using Lanes = std::array<Word, 4>;
using Bytes = std::span<const std::byte>;

// The format's constants.
constexpr Word Prime1 = 0x9E3779B185EBCA87;
constexpr Word Prime2 = 0xC2B2AE3D27D4EB4F;
constexpr Word Prime3 = 0x165667B19E3779F9;
constexpr Word Prime4 = 0x85EBCA77C2B2AE63;
constexpr Word Prime5 = 0x27D4EB2F165667C5;

constexpr std::size_t StripeBytes = sizeof(Lanes);
/// Small enough to stay in the processor's cache between the reading and the hashing.
constexpr std::int64_t BlockBytes = 2048 * StripeBytes;

template <typename Value>
Word take(Bytes& bytes)
{
    static_assert(std::endian::native == std::endian::little);
    Value value = 0;
    std::memcpy(&value, bytes.data(), sizeof(Value));
    bytes = bytes.subspan(sizeof(Value));
    return value;
}

Word stirred(Word lane, Word input)
{
    return std::rotl(lane + (input * Prime2), 31) * Prime1;
}

/// Leaves in `bytes` what does not fill a stripe.
Lanes withStripes(Lanes lanes, Bytes& bytes)
{
    while (bytes.size() >= StripeBytes) {
        lanes = {stirred(lanes[0], take<Word>(bytes)), stirred(lanes[1], take<Word>(bytes)),
                 stirred(lanes[2], take<Word>(bytes)), stirred(lanes[3], take<Word>(bytes))};
    }
    return lanes;
}

Word merged(const Lanes& lanes)
{
    Word hash = std::rotl(lanes[0], 1) + std::rotl(lanes[1], 7) + std::rotl(lanes[2], 12) + std::rotl(lanes[3], 18);
    for (const Word lane : lanes) {
        hash = ((hash ^ stirred(0, lane)) * Prime1) + Prime4;
    }
    return hash;
}

Word finished(Word hash, Bytes rest)
{
    while (rest.size() >= sizeof(Word)) {
        hash = (std::rotl(hash ^ stirred(0, take<Word>(rest)), 27) * Prime1) + Prime4;
    }
    if (rest.size() >= sizeof(std::uint32_t)) {
        hash = (std::rotl(hash ^ (take<std::uint32_t>(rest) * Prime1), 23) * Prime2) + Prime3;
    }
    while (!rest.empty()) {
        hash = std::rotl(hash ^ (take<std::uint8_t>(rest) * Prime5), 11) * Prime1;
    }
    hash = (hash ^ (hash >> 33U)) * Prime2;
    hash = (hash ^ (hash >> 29U)) * Prime3;
    return hash ^ (hash >> 32U);
}

} // namespace

std::string xxh64Of(const File& file, const Job& job)
{
    const std::int64_t size = file.size();
    Lanes lanes{Prime1 + Prime2, Prime2, 0, Word{0} - Prime1};
    std::vector<std::byte> block;
    Bytes rest;
    for (std::int64_t offset = 0; offset < size; offset += BlockBytes) {
        job.throwIfStopped();
        block.resize(static_cast<std::size_t>(std::min(BlockBytes, size - offset)));
        file.readAt(offset, block);
        rest = block;
        lanes = withStripes(lanes, rest);
    }
    const auto length = static_cast<Word>(size);
    return fmt::format("{:016x}", finished((length >= StripeBytes ? merged(lanes) : Prime5) + length, rest));
}

} // namespace headroom
