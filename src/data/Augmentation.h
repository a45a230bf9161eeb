#pragma once

#include "audio/Features.h"
#include "core/Random.h"
#include "data/Batches.h"

#include <cstdint>
#include <span>
#include <vector>

namespace headroom {

// Each of these changes nothing when its amount is 0. `filled` counts the frames that hold the clip, not padding.

/// Louder or quieter by up to `decibels`.
void changeGain(std::span<float> samples, double decibels, Random random);

/// With probability `chance`, adds white noise 10 to 40 dB below the clip's own level.
void addNoise(std::span<float> samples, double chance, Random random);

/// SpecAugment: sets two runs of bands and two runs of the clip's frames to the mean, each up to `share` of its axis.
void maskSpectrogram(Features& features, std::int64_t filled, double share, Random random);

/// Moves the clip in time by up to `share` of its length, and loses none of it. Where `maxFrames` leave room, it starts
/// later and stays in one piece, and a waveform grows to hold it. Otherwise what leaves one end comes in at the other.
void shiftInTime(Features& features, std::int64_t filled, std::int64_t maxFrames, double share, Random random);

/// What mixup blends one example with.
struct Blend {
    std::int64_t partner = 0; ///< its place in the batch
    float share = 0;
};

/// For each of a batch's examples, another, and the smaller part of a draw from Beta(alpha, alpha). None if there is
/// nothing to blend.
std::vector<Blend> drawBlends(std::int64_t examples, double alpha, Random random);
void blend(PreparedExample& example, const PreparedExample& partner, float share);
/// Mixup: blends a whole batch as drawBlends() says.
void mixUp(std::span<PreparedExample> examples, double alpha, Random random);

} // namespace headroom
