#include "data/Batches.h"

#include "core/Error.h"
#include "core/Random.h"
#include "data/Augmentation.h"
#include "data/DataPresence.h"
#include "data/ExampleMaker.h"
#include "data/Prefetcher.h"
#include "data/Sampler.h"
#include "data/TextInputs.h"
#include "data/WindowCursor.h"
#include "system/Processor.h"

#include <algorithm>
#include <atomic>
#include <functional>
#include <limits>

namespace headroom {
namespace {

std::atomic<std::int64_t>& preparedCount()
{
    static std::atomic<std::int64_t> bytes = 0;
    return bytes;
}

std::int64_t bytesOf(const PreparedExample& example)
{
    return static_cast<std::int64_t>(std::span(example.input.values).size_bytes() +
                                     std::span(example.tokens).size_bytes() +
                                     std::span(example.targetTokens).size_bytes() + example.image.rgb.size() +
                                     std::span(example.mask.labels).size_bytes());
}

Batch counted(Batch batch)
{
    std::int64_t bytes = 0;
    for (const PreparedExample& example : batch.examples) {
        bytes += bytesOf(example);
    }
    batch.counted = countAsPrepared(bytes);
    return batch;
}

using Rows = std::vector<std::int64_t>;

/// Batches of texts also hold at most an eighth more than the mean. Otherwise, once sorted, the more rows there are the
/// more long ones would meet, and memory would grow with the data.
std::vector<Rows> inBatches(const Dataset& dataset, const Rows& rows, std::int64_t batchSize, bool boundsTexts)
{
    double bytes = 0;
    for (const std::int64_t row : rows) {
        bytes += static_cast<double>(dataset.entries[row].textBytes);
    }
    const double mostBytes = 1.125 * static_cast<double>(batchSize) * bytes / static_cast<double>(rows.size());
    std::vector<Rows> batches;
    for (const std::int64_t row : rows) {
        const auto own = static_cast<double>(dataset.entries[row].textBytes);
        if (batches.empty() || std::ssize(batches.back()) == batchSize || (boundsTexts && bytes + own > mostBytes)) {
            batches.emplace_back();
            bytes = 0;
        }
        batches.back().push_back(row);
        bytes += own;
    }
    return batches;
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

std::shared_ptr<void> countAsPrepared(std::int64_t bytes)
{
    preparedCount() += bytes;
    return {nullptr, [bytes](const void* /*nothing*/) { preparedCount() -= bytes; }};
}

Prefetch Prefetch::suited(bool far)
{
    if (!far) {
        return {.threads = 1, .batchesAhead = 1};
    }
    // Half the cores, but both of two: with two batches ahead, a second thread has work only while the model waits.
    const int cores = usableCores();
    const int spare = std::clamp(cores / 2, 1, 4);
    return {.threads = std::max(spare, std::min(cores, 2)), .batchesAhead = spare + 1};
}

struct BatchLoader::State {
    const Dataset* dataset;
    Sampler::Settings order;
    ExampleMaker maker;
    bool generates;
    Share share;
    DataPresence presence;
    std::atomic<bool> streamed = false;

    /// Notes the row among the batch's skipped ones if `read` finds that it cannot be read.
    void readOrSkip(Batch& batch, std::int64_t row, const std::function<void()>& read) const
    {
        try {
            read();
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::BadInput) {
                throw;
            }
            presence.require(row);
            batch.skipped.push_back({.kind = "unreadable", .item = dataset->entries[row].id, .message = error.what()});
        }
    }

    /// `make` is given each row's place.
    Batch batchOf(std::span<const std::int64_t> rows, const std::stop_token& stop,
                  const std::function<PreparedExample(std::int64_t)>& make) const
    {
        Batch batch;
        std::int64_t bytes = 0;
        for (std::int64_t place = 0; place < std::ssize(rows) && !stop.stop_requested(); ++place) {
            readOrSkip(batch, rows[place], [&] {
                bytes += bytesOf(batch.examples.emplace_back(make(place)));
                batch.counted = countAsPrepared(bytes);
            });
        }
        return batch;
    }

    Batch trainingBatch(std::span<const std::int64_t> rows, std::int64_t step, const std::stop_token& stop) const
    {
        const auto make = [&](std::int64_t place) { return maker.forTraining(rows[place], step, place); };
        const Random random(order.seed, Stream::Mixup, {step});
        if (share.ranks == 1) {
            Batch batch = batchOf(rows, stop, make);
            mixUp(batch.examples, maker.mixupAlpha(), random);
            return counted(std::move(batch));
        }
        // A partner is most likely another rank's, so it is made again here.
        const std::vector<Blend> blends = drawBlends(std::ssize(rows), maker.mixupAlpha(), random);
        return batchOf(share.of(rows), stop, [&, first = share.first(std::ssize(rows))](std::int64_t ownPlace) {
            PreparedExample example = make(first + ownPlace);
            if (!blends.empty()) {
                const Blend& drawn = blends[first + ownPlace];
                Batch partners; // one that cannot be read is for its own rank to name
                readOrSkip(partners, rows[drawn.partner], [&] { blend(example, make(drawn.partner), drawn.share); });
            }
            return example;
        });
    }

    std::unique_ptr<BatchStream> windowsOf(std::vector<std::int64_t> rows, std::int64_t batchSize,
                                           ClipReader::Reuse reuse, const Prefetch& prefetch) const
    {
        auto cursor = std::make_shared<WindowCursor>(maker.clips(), std::move(rows));
        auto produce = [this, cursor, count = batchSize, reuse](std::int64_t index, const std::stop_token& stop) {
            Batch batch;
            for (const ClipWindows& part : cursor->take(index, count, stop)) {
                if (!stop.stop_requested()) {
                    readOrSkip(batch, part.row, [&] { maker.addWindows(batch, part, reuse); });
                }
            }
            return counted(std::move(batch));
        };
        return std::make_unique<UntilEmpty>(prefetch, std::move(produce));
    }

    std::unique_ptr<BatchStream> wholesOf(std::vector<Rows> batches, ClipReader::Reuse reuse,
                                          const Prefetch& prefetch) const
    {
        const std::int64_t count = std::ssize(batches);
        auto produce = [this, batches = std::move(batches), reuse](std::int64_t index, const std::stop_token& stop) {
            const Rows& rows = batches[index];
            return batchOf(rows, stop, [&](std::int64_t place) { return maker.forScoring(rows[place], reuse); });
        };
        return std::make_unique<Prefetcher>(count, prefetch, std::move(produce));
    }
};

BatchLoader::BatchLoader(const Dataset& dataset, const AudioRecipe& recipe, const Options& options,
                         const TextRecipe& text, const ImageRecipe& image, Share share)
    : m_state(new State{.dataset = &dataset,
                        .order = {.seed = static_cast<std::uint64_t>(options.integer("seed")),
                                  .batchSize = options.integer("batch_size"),
                                  .shuffle = options.flag("shuffle")},
                        .maker = ExampleMaker(dataset, recipe, text, image, options),
                        .generates = infoOf(dataset.task).writes() && !usesCtc(text),
                        .share = share,
                        .presence = DataPresence(dataset)})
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

std::unique_ptr<BatchStream> BatchLoader::evaluation(std::int64_t batchSize, const Prefetch& prefetch,
                                                     Order order) const
{
    if (batchSize < 1) {
        throw badInput("An evaluation batch needs at least 1 example; found {}.", batchSize);
    }
    // Scoring or predicting makes one pass, and would fill the cache for nothing.
    const auto reuse = m_state->streamed.exchange(true) ? ClipReader::Reuse::Likely : ClipReader::Reuse::Unlikely;
    const Dataset& dataset = *m_state->dataset;
    Rows rows;
    std::ranges::copy(m_state->share.of(dataset.rowsOf(Split::Validation)), std::back_inserter(rows));
    if (dataset.task == TaskKind::AudioClassification) {
        return m_state->windowsOf(std::move(rows), batchSize, reuse, prefetch);
    }
    const bool sorts = m_state->generates && order == Order::Quickest;
    if (sorts) {
        // The longest first, so that a lack of memory shows at once. A shard's clips stay together, to be read once.
        std::ranges::stable_sort(rows, {}, [&](std::int64_t row) {
            const Entry& entry = dataset.entries[row];
            return std::pair(entry.portion == Portion::Row ? entry.block : 0, -entry.textBytes);
        });
    }
    return m_state->wholesOf(inBatches(dataset, rows, batchSize, sorts && !infoOf(dataset.task).hears), reuse,
                             prefetch);
}

} // namespace headroom
