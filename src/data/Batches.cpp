#include "data/Batches.h"

#include "core/Error.h"
#include "core/Presets.h"
#include "core/Random.h"
#include "data/Augmentation.h"
#include "data/ClipReader.h"
#include "data/Prefetcher.h"
#include "data/Sampler.h"
#include "data/WindowCursor.h"
#include "system/Processor.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <limits>

namespace headroom {
namespace {

/// Each has draws of its own, so that turning one off leaves the others as they were. Stored runs depend on the values.
enum class Change : std::uint8_t { Crop, Gain, Noise, Mask, Shift };

struct Amounts {
    double shift = 0;
    double gainDecibels = 0;
    double noiseChance = 0;
    double mask = 0;
    double mixupAlpha = 0;
};

Amounts amountsOf(const Options& options, const AudioRecipe& recipe)
{
    if (!options.flag("augment")) {
        return {};
    }
    return {.shift = options.number("augment_shift"),
            .gainDecibels = options.number("augment_gain_db"),
            .noiseChance = options.number("augment_noise"),
            .mask = recipe.kind == AudioRecipe::Kind::Waveform ? 0 : options.number("spec_augment"),
            .mixupAlpha = options.number("mixup_alpha")};
}

std::atomic<std::int64_t>& preparedCount()
{
    static std::atomic<std::int64_t> bytes = 0;
    return bytes;
}

Batch counted(Batch batch)
{
    std::int64_t bytes = 0;
    for (const PreparedExample& example : batch.examples) {
        bytes += static_cast<std::int64_t>(std::span(example.input.values).size_bytes());
    }
    preparedCount() += bytes;
    batch.counted = {nullptr, [bytes](const void* /*nothing*/) { preparedCount() -= bytes; }};
    return batch;
}

ClassTarget targetOf(const Entry& entry)
{
    return {.label = entry.label, .otherLabels = entry.otherLabels};
}

/// Notes the entry among the batch's skipped ones if `read` finds that it cannot be read.
void readOrSkip(Batch& batch, const Entry& entry, const std::function<void()>& read)
{
    try {
        read();
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::BadInput) {
            throw;
        }
        batch.skipped.push_back({.kind = "unreadable", .item = entry.id, .message = error.what()});
    }
}

/// For batches whose number is not known beforehand: it ends at the first that has nothing in it.
class UntilEmpty final : public BatchStream {
public:
    UntilEmpty(const Prefetch& limits, Prefetcher::Producer producer)
        : m_batches(std::numeric_limits<std::int64_t>::max(), limits, std::move(producer))
    {
    }

    std::optional<Batch> next() override
    {
        std::optional<Batch> batch = m_batches.next();
        if (batch && batch->examples.empty() && batch->skipped.empty()) {
            batch.reset();
        }
        return batch;
    }

private:
    Prefetcher m_batches;
};

} // namespace

double ClassTarget::shareOf(int wanted) const
{
    const auto has = [wanted](int first, const std::vector<int>& others) {
        return wanted == first || std::ranges::binary_search(others, wanted);
    };
    return (has(label, otherLabels) ? 1.0 - partnerShare : 0.0) +
           (has(partnerLabel, partnerOtherLabels) ? partnerShare : 0.0);
}

std::int64_t preparedBytes()
{
    return preparedCount();
}

Prefetch Prefetch::suited(bool far)
{
    const int threads = std::clamp(usableCores() / 2, 1, 4);
    return far ? Prefetch{.threads = threads, .batchesAhead = threads + 1} : Prefetch{.threads = 1, .batchesAhead = 1};
}

struct BatchLoader::State {
    const Dataset* dataset;
    AudioRecipe recipe;
    Sampler::Settings order;
    Amounts amounts;
    bool cropsAtRandom; ///< else to a clip's start, so that every epoch hears the same
    FeatureExtractor extractor;
    ClipReader clips;
    std::atomic<bool> streamed = false;

    Features trainingInput(std::int64_t row, std::int64_t step, std::int64_t place) const
    {
        const auto draws = [&](Change change) {
            return Random(order.seed, Stream::Augment, {step, place, static_cast<std::int64_t>(change)});
        };
        std::vector<float> samples =
            cropsAtRandom ? clips.randomCrop(row, draws(Change::Crop)) : clips.start(row, ClipReader::Reuse::Likely);
        changeGain(samples, amounts.gainDecibels, draws(Change::Gain));
        addNoise(samples, amounts.noiseChance, draws(Change::Noise));

        // Shifting frames, not samples, keeps the padding what it is in evaluation, and makes no click at the seam.
        Features features = extractor(samples);
        const std::int64_t filled = extractor.filledFrames(std::ssize(samples));
        const std::int64_t maxFrames = recipe.kind == AudioRecipe::Kind::Waveform ? recipe.maxSamples : features.frames;
        maskSpectrogram(features, filled, amounts.mask, draws(Change::Mask));
        shiftInTime(features, filled, maxFrames, amounts.shift, draws(Change::Shift));
        return features;
    }

    Batch trainingBatch(std::span<const std::int64_t> rows, std::int64_t step, const std::stop_token& stop) const
    {
        Batch batch;
        for (std::int64_t place = 0; place < std::ssize(rows) && !stop.stop_requested(); ++place) {
            const Entry& entry = dataset->entries[rows[place]];
            readOrSkip(batch, entry, [&] {
                Features input = trainingInput(rows[place], step, place);
                batch.examples.push_back({.row = rows[place], .input = std::move(input), .target = targetOf(entry)});
            });
        }
        mixUp(batch.examples, amounts.mixupAlpha, Random(order.seed, Stream::Mixup, {step}));
        return counted(std::move(batch));
    }

    Batch evaluationBatch(std::span<const ClipWindows> parts, ClipReader::Reuse reuse,
                          const std::stop_token& stop) const
    {
        Batch batch;
        for (auto part = parts.begin(); part != parts.end() && !stop.stop_requested(); ++part) {
            const Entry& entry = dataset->entries[part->row];
            const auto add = [&](std::int64_t window, std::span<const float> samples) {
                batch.examples.push_back({.row = part->row,
                                          .input = extractor(samples),
                                          .target = targetOf(entry),
                                          .window = window,
                                          .windows = part->total});
            };
            readOrSkip(batch, entry, [&] { clips.read(*part, reuse, add); });
        }
        return counted(std::move(batch));
    }
};

BatchLoader::BatchLoader(const Dataset& dataset, const AudioRecipe& recipe, const Options& options,
                         const TextRecipe& /*text*/)
    : m_state(new State{.dataset = &dataset,
                        .recipe = recipe,
                        .order = {.seed = static_cast<std::uint64_t>(options.integer("seed")),
                                  .batchSize = options.integer("batch_size"),
                                  .shuffle = options.flag("shuffle")},
                        .amounts = amountsOf(options, recipe),
                        .cropsAtRandom = !reusesBackbone(options),
                        .extractor = FeatureExtractor(recipe),
                        .clips = ClipReader(dataset, recipe, channelOf(options))})
{
}

BatchLoader::~BatchLoader() = default;

std::unique_ptr<BatchStream> BatchLoader::training(std::int64_t firstStep, std::int64_t endStep,
                                                   const Prefetch& prefetch) const
{
    m_state->streamed = true;
    auto produce = [state = m_state.get(), sampler = std::make_shared<Sampler>(*m_state->dataset, m_state->order),
                    firstStep](std::int64_t index, const std::stop_token& stop) {
        const std::int64_t step = firstStep + index;
        return state->trainingBatch(sampler->rowsAt(step), step, stop);
    };
    return std::make_unique<Prefetcher>(endStep - firstStep, prefetch, std::move(produce));
}

std::unique_ptr<BatchStream> BatchLoader::evaluation(std::int64_t batchSize, const Prefetch& prefetch) const
{
    if (batchSize < 1) {
        throw badInput("An evaluation batch needs at least 1 example; found {}.", batchSize);
    }
    // Scoring or predicting makes one pass, and would fill the cache for nothing.
    const auto reuse = m_state->streamed.exchange(true) ? ClipReader::Reuse::Likely : ClipReader::Reuse::Unlikely;
    auto cursor = std::make_shared<WindowCursor>(m_state->clips, m_state->dataset->rowsOf(Split::Validation));
    auto produce = [state = m_state.get(), cursor, batchSize, reuse](std::int64_t batch, const std::stop_token& stop) {
        return state->evaluationBatch(cursor->take(batch, batchSize, stop), reuse, stop);
    };
    return std::make_unique<UntilEmpty>(prefetch, std::move(produce));
}

} // namespace headroom
