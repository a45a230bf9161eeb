#include "audio/Features.h"

#include "audio/MelFilters.h"
#include "audio/PowerSpectrum.h"
#include "core/Error.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <numeric>

namespace headroom {
namespace {

using Kind = AudioRecipe::Kind;

/// Kaldi's Hann window is symmetric and torch's periodic.
std::vector<float> hannWindow(const AudioRecipe& recipe)
{
    const int period = recipe.kind == Kind::KaldiFilterBank ? recipe.windowSamples - 1 : recipe.windowSamples;
    std::vector<float> window(recipe.windowSamples);
    for (int index = 0; index < recipe.windowSamples; ++index) {
        window[index] = static_cast<float>(0.5 - (0.5 * std::cos(2 * std::numbers::pi * index / period)));
    }
    return window;
}

int transformSize(const AudioRecipe& recipe)
{
    const auto window = static_cast<unsigned>(recipe.windowSamples);
    return static_cast<int>(recipe.kind == Kind::KaldiFilterBank ? std::bit_ceil(window) : window);
}

/// What takes a spectrogram's frame to its mel energies.
struct MelAnalysis {
    explicit MelAnalysis(const AudioRecipe& recipe)
        : window(hannWindow(recipe))
        , spectrum(transformSize(recipe))
        , filters(recipe, spectrum.bins())
    {
    }

    std::vector<float> window;
    PowerSpectrum spectrum;
    MelFilters filters;
};

void checkSpectrogram(const AudioRecipe& recipe)
{
    const std::int64_t length = recipe.kind == Kind::LogMel ? recipe.maxSamples : recipe.frames;
    if (recipe.windowSamples < 2 || recipe.hopSamples < 1 || recipe.melBins < 1 || length < 1) {
        throw badInput("A spectrogram needs a window, a hop, mel bands and a length; found {}, {}, {} and {}.",
                       recipe.windowSamples, recipe.hopSamples, recipe.melBins, length);
    }
    if (recipe.kind == Kind::WhisperLogMel && recipe.maxSamples < std::max(recipe.windowSamples, recipe.hopSamples)) {
        throw badInput("An input of {} samples is too short for a window of {} and a hop of {}.", recipe.maxSamples,
                       recipe.windowSamples, recipe.hopSamples);
    }
    if ((recipe.normalize || recipe.kind == Kind::LogMel) && recipe.deviation <= 0) {
        throw badInput("Features are normalised by a positive deviation; found {:g}.", recipe.deviation);
    }
}

void standardize(std::span<float> values, double mean, double deviation)
{
    const auto offset = static_cast<float>(mean);
    const auto scale = static_cast<float>(1 / deviation);
    for (float& value : values) {
        value = (value - offset) * scale;
    }
}

double meanOf(std::span<const float> values)
{
    const auto widened = [](float value) { return static_cast<double>(value); };
    return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(), widened) /
           static_cast<double>(values.size());
}

Features waveformFeatures(const AudioRecipe& recipe, std::span<const float> samples)
{
    std::vector<float> values(samples.begin(), samples.end());
    if (recipe.normalize && !values.empty()) {
        const double mean = meanOf(values);
        const double squares = std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(),
                                                     [mean](double value) { return (value - mean) * (value - mean); });
        standardize(values, mean, std::sqrt((squares / static_cast<double>(values.size())) + 1e-7));
    }
    values.resize(std::max(std::ssize(values), recipe.minSamples));
    return {.frames = std::ssize(values), .width = 1, .values = std::move(values)};
}

/// Removes the frame's offset, then applies pre-emphasis and the window.
void prepareKaldiFrame(std::span<const float> samples, std::span<const float> window, std::span<float> frame)
{
    constexpr float PreEmphasis = 0.97F;
    const auto offset = static_cast<float>(meanOf(samples));
    float previous = samples.front() - offset;
    for (std::size_t index = 0; index < frame.size(); ++index) {
        const float current = samples[index] - offset;
        frame[index] = (current - (PreEmphasis * previous)) * window[index];
        previous = current;
    }
}

Features kaldiFeatures(const AudioRecipe& recipe, const MelAnalysis& mel, std::span<const float> samples,
                       std::int64_t filledFrames)
{
    std::vector<float> padded;
    if (std::ssize(samples) < recipe.windowSamples) {
        padded.assign(samples.begin(), samples.end());
        padded.resize(recipe.windowSamples);
        samples = padded;
    }

    std::vector<float> values(recipe.frames * recipe.melBins);
    std::vector<float> frame(recipe.windowSamples);
    std::vector<float> power(mel.spectrum.bins());
    for (std::int64_t index = 0; index < filledFrames; ++index) {
        prepareKaldiFrame(samples.subspan(index * recipe.hopSamples, frame.size()), mel.window, frame);
        mel.spectrum(frame, power);
        const std::span row = std::span(values).subspan(index * recipe.melBins, recipe.melBins);
        mel.filters(power, row);
        for (float& energy : row) {
            energy = std::log(std::max(energy, std::numeric_limits<float>::epsilon()));
        }
    }
    if (recipe.normalize) {
        standardize(values, recipe.mean, 2 * recipe.deviation);
    }
    return {.frames = recipe.frames, .width = recipe.melBins, .values = std::move(values)};
}

/// The clip padded with silence to `maxSamples`, with half a window mirrored beyond each end, as torch.stft centres it.
std::vector<float> centred(const AudioRecipe& recipe, std::span<const float> samples)
{
    const std::int64_t margin = recipe.windowSamples / 2;
    const std::int64_t last = margin + recipe.maxSamples - 1;
    std::vector<float> padded(recipe.maxSamples + recipe.windowSamples);
    std::ranges::copy(samples, padded.begin() + margin);
    for (std::int64_t distance = 1; distance <= margin; ++distance) {
        padded[margin - distance] = padded[margin + distance];
        padded[last + distance] = padded[last - distance];
    }
    return padded;
}

/// Of the centred clip's first `frames` frames, without those at the end that hear nothing but padding.
std::vector<float> heardEnergies(const AudioRecipe& recipe, const MelAnalysis& mel, std::span<const float> samples,
                                 std::int64_t frames)
{
    const std::vector<float> padded = centred(recipe, samples);
    frames = std::min(frames, 1 + ((std::ssize(samples) + recipe.windowSamples) / recipe.hopSamples));
    std::vector<float> values(frames * recipe.melBins);
    std::vector<float> frame(recipe.windowSamples);
    std::vector<float> power(mel.spectrum.bins());
    for (std::int64_t index = 0; index < frames; ++index) {
        std::ranges::transform(std::span(padded).subspan(index * recipe.hopSamples, frame.size()), mel.window,
                               frame.begin(), std::multiplies());
        mel.spectrum(frame, power);
        mel.filters(power, std::span(values).subspan(index * recipe.melBins, recipe.melBins));
    }
    return values;
}

Features logMelFeatures(const AudioRecipe& recipe, const MelAnalysis& mel, std::span<const float> samples)
{
    const std::int64_t frames = 1 + (recipe.maxSamples / recipe.hopSamples);
    std::vector<float> values = heardEnergies(recipe, mel, samples, frames);
    values.resize(frames * recipe.melBins);
    for (float& energy : values) {
        energy = std::log(energy + 1e-6F);
    }
    standardize(values, recipe.mean, recipe.deviation);
    return {.frames = frames, .width = recipe.melBins, .values = std::move(values)};
}

Features whisperFeatures(const AudioRecipe& recipe, const MelAnalysis& mel, std::span<const float> samples)
{
    constexpr float Silence = 1e-10F;
    constexpr float KeptDecades = 8; // below the loudest energy

    const std::int64_t frames = recipe.maxSamples / recipe.hopSamples;
    std::vector<float> values = heardEnergies(recipe, mel, samples, frames);
    for (float& energy : values) {
        energy = std::log10(std::max(energy, Silence));
    }
    const float lowest = std::max(std::ranges::max(values) - KeptDecades, std::log10(Silence));
    for (float& level : values) {
        level = std::max(level, lowest);
    }
    values.resize(frames * recipe.melBins, lowest);
    standardize(values, -4, 4);
    return {.frames = frames, .width = recipe.melBins, .values = std::move(values)};
}

std::int64_t croppedLength(const AudioRecipe& recipe, std::int64_t samples)
{
    return recipe.maxSamples > 0 ? std::min(samples, recipe.maxSamples) : samples;
}

} // namespace

struct FeatureExtractor::State {
    AudioRecipe recipe;
    std::unique_ptr<const MelAnalysis> mel; ///< null for a waveform
};

FeatureExtractor::FeatureExtractor(const AudioRecipe& recipe)
{
    State state{.recipe = recipe};
    if (recipe.kind != Kind::Waveform) {
        checkSpectrogram(recipe);
        state.mel = std::make_unique<MelAnalysis>(recipe);
    }
    m_state = std::make_unique<State>(std::move(state));
}

FeatureExtractor::~FeatureExtractor() = default;

Features FeatureExtractor::operator()(std::span<const float> samples) const
{
    const auto& [recipe, mel] = *m_state;
    samples = samples.first(croppedLength(recipe, std::ssize(samples)));
    if (recipe.kind == Kind::KaldiFilterBank) {
        return kaldiFeatures(recipe, *mel, samples, filledFrames(std::ssize(samples)));
    }
    if (recipe.kind == Kind::LogMel) {
        return logMelFeatures(recipe, *mel, samples);
    }
    if (recipe.kind == Kind::WhisperLogMel) {
        return whisperFeatures(recipe, *mel, samples);
    }
    return waveformFeatures(recipe, samples);
}

std::int64_t FeatureExtractor::filledFrames(std::int64_t samples) const
{
    const AudioRecipe& recipe = m_state->recipe;
    samples = croppedLength(recipe, samples);
    if (recipe.kind == Kind::KaldiFilterBank) {
        const std::int64_t hops = std::max<std::int64_t>(0, samples - recipe.windowSamples) / recipe.hopSamples;
        return std::min(1 + hops, recipe.frames);
    }
    if (recipe.kind == Kind::WhisperLogMel) {
        return std::min(1 + (samples / recipe.hopSamples), recipe.frames);
    }
    return recipe.kind == Kind::LogMel ? 1 + (samples / recipe.hopSamples) : samples;
}

std::vector<double> FeatureExtractor::bandFrequencies() const
{
    return m_state->mel ? m_state->mel->filters.centres() : std::vector<double>();
}

} // namespace headroom
