#pragma once

#include <cstddef>
#include <span>

namespace headroom {

/// Where to cut a stretch of speech so that no word is parted: the middle of the quietest moment in its last third.
/// It is never the very start.
std::size_t lastPause(std::span<const float> samples, int sampleRate);

} // namespace headroom
