#include "data/Augmentation.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

namespace headroom {
namespace {

constexpr int MasksPerAxis = 2;

double amplitudeRatio(double decibels)
{
    return std::pow(10, decibels / 20);
}

std::int64_t shareOf(std::int64_t length, double share)
{
    return std::min<std::int64_t>(length, std::llround(share * static_cast<double>(length)));
}

struct Run {
    std::int64_t first = 0;
    std::int64_t count = 0;
};

Run drawRun(std::int64_t length, double share, Random& random)
{
    const std::int64_t count = random.below(shareOf(length, share) + 1);
    return {.first = random.below(length - count + 1), .count = count};
}

/// Spectrograms are all of one size, and are averaged. Waveforms add up as unrelated sounds do, so their blend is
/// scaled back to the level that they had, and is as long as the longer.
void blendFeatures(Features& features, const Features& partner, float share)
{
    const float level = features.width == 1 ? 1 / std::hypot(share, 1 - share) : 1;
    features.frames = std::max(features.frames, partner.frames);
    features.values.resize(features.frames * features.width);
    for (std::size_t index = 0; float& value : features.values) {
        const float other = index < partner.values.size() ? partner.values[index] : 0;
        value = level * (((1 - share) * value) + (share * other));
        ++index;
    }
}

} // namespace

void changeGain(std::span<float> samples, double decibels, Random random)
{
    if (decibels <= 0) {
        return;
    }
    const auto gain = static_cast<float>(amplitudeRatio(random.uniform(-decibels, decibels)));
    for (float& sample : samples) {
        sample *= gain;
    }
}

void addNoise(std::span<float> samples, double chance, Random random)
{
    if (random.uniform() >= chance) {
        return;
    }
    const double energy = std::transform_reduce(samples.begin(), samples.end(), 0.0, std::plus(),
                                                [](double sample) { return sample * sample; });
    const double level = std::sqrt(energy / static_cast<double>(samples.size()));
    // Uniform noise has the same flat spectrum as Gaussian noise, and costs a tenth as much to draw.
    const double peak = std::numbers::sqrt3 * level / amplitudeRatio(random.uniform(10, 40));
    for (float& sample : samples) {
        sample += static_cast<float>(random.uniform(-peak, peak));
    }
}

void maskSpectrogram(Features& features, std::int64_t filled, double share, Random random)
{
    if (share <= 0) {
        return;
    }
    const std::span clip = std::span(features.values).first(filled * features.width);
    const auto mean = static_cast<float>(std::reduce(clip.begin(), clip.end(), 0.0) / static_cast<double>(clip.size()));
    for (int mask = 0; mask < MasksPerAxis; ++mask) {
        const Run frames = drawRun(filled, share, random);
        std::ranges::fill(clip.subspan(frames.first * features.width, frames.count * features.width), mean);
        const Run bands = drawRun(features.width, share, random);
        for (std::int64_t frame = 0; frame < filled; ++frame) {
            std::ranges::fill(clip.subspan((frame * features.width) + bands.first, bands.count), mean);
        }
    }
}

void shiftInTime(Features& features, std::int64_t filled, std::int64_t maxFrames, double share, Random random)
{
    const std::int64_t most = shareOf(filled, share);
    std::int64_t delay = random.below((2 * most) + 1) - most;
    if (delay == 0) {
        return;
    }
    if (filled + std::abs(delay) <= maxFrames) {
        delay = std::abs(delay);
        features.frames = std::max(features.frames, filled + delay);
        features.values.resize(features.frames * features.width);
    }
    const std::int64_t newFirst = (features.frames - delay) % features.frames;
    std::ranges::rotate(features.values, features.values.begin() + (newFirst * features.width));
}

std::vector<Blend> drawBlends(std::int64_t examples, double alpha, Random random)
{
    std::vector<Blend> blends;
    for (std::int64_t place = 0; place < examples && alpha > 0 && examples > 1; ++place) {
        const std::int64_t partner = (place + 1 + random.below(examples - 1)) % examples;
        const double draw = random.beta(alpha);
        blends.push_back({.partner = partner, .share = static_cast<float>(std::min(draw, 1 - draw))});
    }
    return blends;
}

void blend(PreparedExample& example, const PreparedExample& partner, float share)
{
    example.target.partnerLabel = partner.target.label;
    example.target.partnerOtherLabels = partner.target.otherLabels;
    example.target.partnerShare = share;
    blendFeatures(example.input, partner.input, share);
}

void mixUp(std::span<PreparedExample> examples, double alpha, Random random)
{
    const std::vector<Blend> blends = drawBlends(std::ssize(examples), alpha, random);
    if (blends.empty()) {
        return;
    }
    const std::vector<PreparedExample> originals(examples.begin(), examples.end());
    for (std::size_t place = 0; place < blends.size(); ++place) {
        blend(examples[place], originals[blends[place].partner], blends[place].share);
    }
}

} // namespace headroom
