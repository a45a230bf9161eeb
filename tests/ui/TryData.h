#pragma once

#include "audio/Waveform.h"
#include "core/Json.h"
#include "tests/support/Paths.h"

#include <cstdint>
#include <map>

namespace headroom::test {

inline constexpr const char* Formula = "=1+1";
inline constexpr const char* Markup = "<b>x</b>";

/// Quiet noise, with a second of each tone, in Hz, from its start in seconds.
Waveform soundOf(std::uint64_t seed, double seconds, const std::map<int, double>& tones = {});
/// As a 16-bit WAV file, which is never whole in memory.
void writeRepeated(const std::filesystem::path& file, const Waveform& sound, int times);

/// Writes data and gives the options of a short run. Tones near 600 Hz are Formula, those near 3 kHz Markup, and noise
/// is the background.
Json toneJob(const ScratchFolder& scratch);
/// Likewise for `halves/`, whose eight pictures are dark on the left and light on the right, as their masks say.
Json pictureJob(const ScratchFolder& scratch);

} // namespace headroom::test
