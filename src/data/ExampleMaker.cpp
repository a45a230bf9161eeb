#include "data/ExampleMaker.h"

#include "core/Presets.h"
#include "data/Augmentation.h"
#include "data/Misfits.h"
#include "data/TextInputs.h"

namespace headroom {
namespace {

/// Each has draws of its own, so that turning one off leaves the others as they were. Stored runs depend on the values.
enum class Change : std::uint8_t { Crop, Gain, Noise, Mask, Shift };

std::vector<std::int64_t> widened(const FramedText& framed)
{
    return {framed.ids.begin(), framed.ids.end()};
}

} // namespace

ExampleMaker::ExampleMaker(const Dataset& dataset, const AudioRecipe& audio, TextRecipe text, const ImageRecipe& image,
                           const Options& options)
    : m_dataset(dataset)
    , m_task(infoOf(dataset.task))
    , m_text(std::move(text))
    , m_seed(static_cast<std::uint64_t>(options.integer("seed")))
    , m_amounts(amountsOf(options, audio, dataset.task))
    , m_cropsAtRandom(!reusesBackbone(options))
    , m_sound(m_task.hears ? new Sound{.recipe = audio,
                                       .extractor = FeatureExtractor(audio),
                                       .clips = ClipReader(dataset, audio, channelOf(options))}
                           : nullptr)
{
    if (m_task.segments) {
        m_images.emplace(dataset, image, options);
    }
}

ExampleMaker::Amounts ExampleMaker::amountsOf(const Options& options, const AudioRecipe& recipe, TaskKind task)
{
    if (!options.flag("augment") || !infoOf(task).hears) {
        return {};
    }
    // A shift or a blend would change what is said.
    const bool moves = infoOf(task).classifies;
    return {.shift = moves ? options.number("augment_shift") : 0,
            .gainDecibels = options.number("augment_gain_db"),
            .noiseChance = options.number("augment_noise"),
            .mask = recipe.kind == AudioRecipe::Kind::Waveform ? 0 : options.number("spec_augment"),
            .mixupAlpha = moves ? options.number("mixup_alpha") : 0};
}

PreparedExample ExampleMaker::forTraining(std::int64_t row, std::int64_t step, std::int64_t place) const
{
    if (m_images) {
        return m_images->forTraining(row, Random(m_seed, Stream::Augment, {step, place}));
    }
    const Texts texts = m_dataset.textsOf(row);
    PreparedExample example = begun(row, texts);
    if (!m_sound) {
        return example;
    }
    const auto& [recipe, extractor, clips] = *m_sound;
    const auto draws = [&](Change change) {
        return Random(m_seed, Stream::Augment, {step, place, static_cast<std::int64_t>(change)});
    };
    std::vector<float> samples;
    if (m_task.classifies) {
        samples =
            m_cropsAtRandom ? clips.randomCrop(row, draws(Change::Crop)) : clips.start(row, ClipReader::Reuse::Likely);
    } else {
        samples = spokenClip(row, texts, ClipReader::Reuse::Likely);
    }
    changeGain(samples, m_amounts.gainDecibels, draws(Change::Gain));
    addNoise(samples, m_amounts.noiseChance, draws(Change::Noise));

    // Shifting frames, not samples, keeps the padding what it is in evaluation, and makes no click at the seam.
    example.input = extractor(samples);
    const std::int64_t filled = extractor.filledFrames(std::ssize(samples));
    const std::int64_t maxFrames =
        recipe.kind == AudioRecipe::Kind::Waveform ? recipe.maxSamples : example.input.frames;
    maskSpectrogram(example.input, filled, m_amounts.mask, draws(Change::Mask));
    shiftInTime(example.input, filled, maxFrames, m_amounts.shift, draws(Change::Shift));
    return example;
}

PreparedExample ExampleMaker::forScoring(std::int64_t row, ClipReader::Reuse reuse) const
{
    if (m_images) {
        return m_images->forScoring(row);
    }
    Texts texts = m_dataset.textsOf(row);
    PreparedExample example = begun(row, texts);
    if (m_sound) {
        example.input = m_sound->extractor(spokenClip(row, texts, reuse));
    }
    example.id = m_dataset.entries[row].id;
    example.texts = std::move(texts);
    return example;
}

void ExampleMaker::addWindows(Batch& batch, const ClipWindows& windows, ClipReader::Reuse reuse) const
{
    m_sound->clips.read(windows, reuse, [&](std::int64_t window, std::span<const float> samples) {
        PreparedExample example = begun(windows.row, {});
        example.input = m_sound->extractor(samples);
        example.window = window;
        example.windows = windows.total;
        batch.examples.push_back(std::move(example));
    });
}

PreparedExample ExampleMaker::begun(std::int64_t row, const Texts& texts) const
{
    const Entry& entry = m_dataset.entries[row];
    PreparedExample example{.row = row, .target = {.label = entry.label, .otherLabels = entry.otherLabels}};
    if (!m_task.hears) {
        example.tokens = widened(inputTokens(m_text, texts.input));
    }
    if (!m_task.classifies) {
        example.targetTokens = widened(targetTokens(m_text, texts.target));
    }
    return example;
}

std::vector<float> ExampleMaker::spokenClip(std::int64_t row, const Texts& texts, ClipReader::Reuse reuse) const
{
    const FramedText target = targetTokens(m_text, texts.target);
    const auto requireFit = [&](std::int64_t samples) {
        const SpokenSizes sizes{.samples = samples,
                                .tokens = std::ssize(target.ids) + static_cast<std::int64_t>(target.cut),
                                .ctcFrames = ctcFramesNeeded(target.ids)};
        if (const std::optional<Problem> misfit = misfitOf(sizes, m_sound->recipe, m_text)) {
            throw badInput("{} {}.", m_dataset.entries[row].id, misfit->message);
        }
    };
    // Only now is a streamed clip's length known, and any file may give less than its header claims.
    const ClipWindows whole = m_sound->clips.windowsOf(row);
    if (whole.samples > m_sound->recipe.maxSamples) {
        requireFit(whole.samples);
    }
    std::vector<float> clip;
    m_sound->clips.read(whole, reuse, [&](std::int64_t /*window*/, std::span<const float> samples) {
        clip.assign(samples.begin(), samples.end());
    });
    requireFit(std::ssize(clip));
    return clip;
}

} // namespace headroom
