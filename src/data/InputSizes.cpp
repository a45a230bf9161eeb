#include "data/InputSizes.h"

#include "core/Units.h"
#include "data/ClipReader.h"
#include "data/ImageExamples.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <ranges>

namespace headroom {
namespace {

// For each pixel.
constexpr std::int64_t ImageBytes = 3;
constexpr std::int64_t MaskBytes = sizeof(PixelLabel);

std::int64_t framesOf(const AudioRecipe& recipe, double seconds)
{
    const auto samples = static_cast<std::int64_t>(std::ceil(seconds * recipe.sampleRate));
    return recipe.kind == AudioRecipe::Kind::Waveform ? std::clamp(samples, recipe.minSamples, recipe.maxSamples)
                                                      : recipe.frames;
}

/// One side of one split.
struct Measured {
    Measured(const TokenCounts& counts, bool validation, const std::function<std::int64_t(const TokenCount&)>& lengthOf)
    {
        double typical = 0;
        for (const TokenCount& count : counts) {
            if (count.item.validation == validation) {
                falling.push_back(lengthOf(count));
                mean += count.typical ? static_cast<double>(falling.back()) : 0;
                typical += count.typical ? 1 : 0;
            }
        }
        mean /= std::max(typical, 1.0);
        std::ranges::sort(falling, std::greater{});
    }

    LengthSpread spread() const
    {
        return falling.empty()
                   ? LengthSpread{}
                   : LengthSpread{.shortest = falling.back(), .mean = std::llround(mean), .longest = falling.front()};
    }

    EvaluatedLengths evaluated(std::int64_t examples) const
    {
        constexpr std::int64_t MostKept = 256;
        if (falling.empty()) {
            return {.longest = {1}, .usual = 1};
        }
        return {.longest = {falling.begin(), falling.begin() + std::min(std::ssize(falling), MostKept)},
                .usual = std::llround(std::ceil(mean)),
                .total = mean * static_cast<double>(examples)};
    }

    std::vector<std::int64_t> falling;
    double mean = 0;
};

int imageDecodersOf(const Prefetch& prefetch)
{
    return std::min(prefetch.threads, imageDecoders());
}

} // namespace

InputSizes::InputSizes(const AudioRecipe& recipe, const DataProfile& data, const Options& options,
                       const TextRecipe& text, const TokenCounts& counts, const ImageRecipe& image)
    : m_examples(std::max<std::int64_t>(data.trainExamples, 1))
    , m_mostEvalWindows(data.evalExamples)
{
    const TaskInfo& task = infoOf(data.task);
    if (task.hears) {
        measureClips(recipe, data, options);
    } else if (task.segments) {
        measureImages(image, data);
    } else {
        const auto tokens = [&](const TokenCount& each) {
            return std::min<std::int64_t>(each.input, text.maxInputTokens);
        };
        inputs = Measured(counts, /*validation=*/false, tokens).spread();
        evaluatedInputs = Measured(counts, /*validation=*/true, tokens).evaluated(data.evalExamples);
        m_ranks = {inputs.longest};
    }
    if (task.writes()) {
        const auto tokens = [&](const TokenCount& each) {
            return std::min<std::int64_t>(each.target, text.maxTargetTokens);
        };
        targets = Measured(counts, /*validation=*/false, tokens).spread();
        evaluatedTargets = Measured(counts, /*validation=*/true, tokens).evaluated(data.evalExamples);
    }
    if (task.hears && !task.classifies && !counts.empty() && !data.lengthsGuessed) {
        const auto frames = [&](const TokenCount& each) { return framesOf(recipe, each.item.seconds); };
        evaluatedInputs = Measured(counts, /*validation=*/true, frames).evaluated(data.evalExamples);
    }
}

void InputSizes::measureClips(const AudioRecipe& recipe, const DataProfile& data, const Options& options)
{
    // A shift lengthens a waveform, and mixup gives it its partner's length if that is more.
    const bool moves = options.flag("augment") && infoOf(data.task).classifies;
    const double shift = moves ? options.number("augment_shift") : 0;
    m_mixes = moves && options.number("mixup_alpha") > 0;
    const std::vector<double> clips = data.clipSeconds.empty() ? std::vector{data.longClipSeconds} : data.clipSeconds;

    double frames = 0;
    const auto count = static_cast<double>(clips.size());
    for (const double seconds : clips) {
        // The chance that this is the longer of two.
        const double weight = m_mixes ? static_cast<double>((2 * m_ranks.size()) + 1) / (count * count) : 1 / count;
        frames += weight * static_cast<double>(framesOf(recipe, seconds * (1 + (shift / 2))));
        meanSeconds += std::min(seconds, recipe.maxSeconds()) / count;
        m_ranks.push_back(framesOf(recipe, seconds * (1 + shift)));
    }
    m_width = recipe.kind == AudioRecipe::Kind::Waveform ? 1 : recipe.melBins;
    m_frameBytes = m_width * static_cast<std::int64_t>(sizeof(float));
    inputs = {.shortest = framesOf(recipe, clips.front()), .mean = std::llround(frames), .longest = m_ranks.back()};
    evaluatedInputs.usual = framesOf(recipe, data.longestEvalSeconds);

    const auto windowsIn = [&](double seconds) {
        return windowCount(std::llround(seconds * recipe.sampleRate), recipe.maxSamples);
    };
    m_mostEvalWindows = data.evalExamples * windowsIn(data.longestEvalSeconds);
    for (const LengthRank& rank : data.evalLengths) {
        const auto windows = static_cast<double>(rank.clips * windowsIn(rank.meanSeconds));
        evaluatedInputs.total += windows * static_cast<double>(framesOf(recipe, rank.meanSeconds));
        evaluatedSeconds += windows * std::min(rank.meanSeconds, recipe.maxSeconds());
    }

    const double longestDecoded = ClipReader::longestDecodedSeconds(recipe);
    double decoded = std::min(std::max(clips.back(), data.longestEvalSeconds), longestDecoded);
    if (data.lengthsGuessed) {
        // The guesses still serve for the time, but memory must hold whatever comes.
        inputs.shortest = inputs.longest = evaluatedInputs.usual = framesOf(recipe, longestDecoded);
        std::ranges::fill(m_ranks, inputs.longest);
        m_mostEvalWindows = data.evalExamples > 0 ? std::numeric_limits<std::int64_t>::max() : 0;
        decoded = longestDecoded;
    }
    evaluatedInputs.longest = {evaluatedInputs.usual};
    constexpr double Copies = 3; // as it is decoded, cropped and turned into features
    m_decodingBytes = std::llround(Copies * decoded * recipe.sampleRate * sizeof(float));
}

void InputSizes::measureImages(const ImageRecipe& recipe, const DataProfile& data)
{
    // All are of one size, so each counts as one frame.
    m_image = recipe.size;
    m_images = data.images;
    if (data.evalExamples == 0) {
        m_images.usual = m_images.largestEvaluated = m_image; // a batch is rehearsed even so
    }
    m_hasMasks = !data.classes.empty();
    inputs = {.shortest = 1, .mean = 1, .longest = 1};
    evaluatedInputs = {.longest = {1}, .usual = 1, .total = static_cast<double>(data.evalExamples)};
    m_ranks = {1};
    m_frameBytes = (ImageBytes + MaskBytes) * m_image.pixels();
    m_decodingBytes = DecodingBytesAPixel * std::max(m_images.largest.pixels(), m_images.largestEvaluated.pixels());
}

BatchShape InputSizes::worstTrained(std::int64_t examples) const
{
    return {.inputs = inputs.worst(examples),
            .targets = targets.worst(examples),
            .width = m_width,
            .image = m_image,
            .mask = m_image};
}

BatchShape InputSizes::usualTrained(std::int64_t examples) const
{
    return {.inputs = std::vector(examples, inputs.mean),
            .targets = std::vector(examples, targets.mean),
            .width = m_width,
            .image = m_image,
            .mask = m_image};
}

BatchShape InputSizes::worstEvaluated(std::int64_t examples) const
{
    return {.inputs = evaluatedInputs.worst(examples),
            .targets = evaluatedTargets.worst(examples),
            .width = m_width,
            .image = m_image,
            .mask = m_images.largestEvaluated};
}

BatchShape InputSizes::usualEvaluated(std::int64_t examples) const
{
    return {.inputs = std::vector(examples, evaluatedInputs.usual),
            .targets = std::vector(examples, evaluatedTargets.usual),
            .width = m_width,
            .image = m_image,
            .mask = m_images.usual};
}

std::int64_t InputSizes::largestEvalBatch(std::int64_t batchSize) const
{
    return std::min(batchSize, m_mostEvalWindows);
}

std::int64_t InputSizes::mostFrames(std::int64_t examples) const
{
    // The longest come first, each rank standing for those down to the next. Batches on either side of an epoch's end
    // can hold a clip twice, and so can mixup, as a partner.
    const std::int64_t repeats = (1 + divideUp(examples, m_examples)) * (m_mixes ? 2 : 1);
    const std::int64_t each = repeats * divideUp(m_examples, std::max<std::int64_t>(std::ssize(m_ranks) - 1, 1));
    std::int64_t frames = 0;
    for (const std::int64_t length : std::views::reverse(m_ranks)) {
        frames += length * std::min(each, examples);
        examples -= std::min(each, examples);
    }
    return frames;
}

std::int64_t InputSizes::trainingBytes(std::int64_t examples, const Prefetch& prefetch) const
{
    const std::int64_t held = examples * (1 + prefetch.batchesAhead + (m_mixes ? prefetch.threads : 0));
    const int decoders = m_image.pixels() > 0 ? imageDecodersOf(prefetch) : prefetch.threads;
    return (mostFrames(held) * m_frameBytes) +
           (held * targets.longest * static_cast<std::int64_t>(sizeof(std::int64_t))) + (decoders * m_decodingBytes);
}

std::int64_t InputSizes::evaluationBytes(std::int64_t examples, const Prefetch& prefetch) const
{
    const std::int64_t held = (1 + prefetch.batchesAhead) * examples;
    if (m_image.pixels() > 0) {
        // A mask is scored at its own size, and the one predicted is as large. One that is being decoded counts once.
        const std::int64_t mask = MaskBytes * m_images.largestEvaluated.pixels();
        const std::int64_t truth = m_hasMasks ? mask : 0;
        return (std::min(held, m_mostEvalWindows) * ((ImageBytes * m_image.pixels()) + truth)) + (examples * mask) +
               (imageDecodersOf(prefetch) * (m_decodingBytes - truth));
    }
    const std::int64_t each = (evaluatedInputs.longest.front() * m_frameBytes) +
                              (evaluatedTargets.longest.front() * static_cast<std::int64_t>(sizeof(std::int64_t)));
    return (held * each) + (prefetch.threads * m_decodingBytes);
}

std::int64_t InputSizes::sharedBytes(const Prefetch& prefetch) const
{
    // Images are decoded in turns, of which two streams can take no more than there are.
    const int spared = std::max((2 * imageDecodersOf(prefetch)) - imageDecoders(), 0);
    return m_image.pixels() > 0 ? spared * m_decodingBytes : 0;
}

} // namespace headroom
