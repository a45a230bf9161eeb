#pragma once

#include <cstdint>

// AddressSanitizer knows the bounds of malloc's blocks. These tell it those of the blocks that Headroom cuts itself,
// and do nothing in a build without it.

namespace headroom {

/// How much to poison after a block, lest an overrun land in its neighbour.
std::int64_t redZoneBytes();

/// From here on, touching these bytes is reported.
void poison(const void* start, std::int64_t bytes);
void unpoison(const void* start, std::int64_t bytes);

} // namespace headroom
