#pragma once

#include "audio/Features.h"
#include "core/InputRecipe.h"
#include "core/Options.h"
#include "core/Share.h"
#include "data/Dataset.h"
#include "image/Image.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace headroom {

/// A clip's classes, or with mixup a blend of two clips'.
struct ClassTarget {
    int label = -1;
    int partnerLabel = -1;
    float partnerShare = 0;
    std::vector<int> otherLabels; ///< as Entry's
    std::vector<int> partnerOtherLabels;

    /// How much of the example belongs to a class, from 0 to 1.
    double shareOf(int wanted) const;
};

/// An example as a model takes it.
struct PreparedExample {
    std::int64_t row = 0;
    Features input;
    ClassTarget target;
    /// A long clip is scored as several examples in a row, which may span batches. This is one of `windows`.
    std::int64_t window = 0;
    std::int64_t windows = 1;
    std::vector<std::int64_t> tokens;       ///< in place of `input`, for a model of text
    std::vector<std::int64_t> targetTokens; ///< in place of `target`, for a model that writes
    std::string id;                         ///< this and the texts only where what it writes or segments is scored
    Texts texts;
    Image image; ///< in place of `input`, for a model of images, and at its size
    /// In place of `target`: at the image's size for training, and else at its own. It has no labels for predicting.
    Mask mask;

    /// Of the input, in frames or tokens.
    std::int64_t length() const { return tokens.empty() ? input.frames : std::ssize(tokens); }
};

/// What a stream throws if its data is sound, but cannot be fetched for now.
class DataOutOfReach : public Error {
public:
    explicit DataOutOfReach(const std::string& message)
        : Error(ErrorKind::Failed, message)
    {
    }
};

struct Batch {
    std::vector<PreparedExample> examples; ///< may be empty, if none could be read
    std::vector<Problem> skipped;          ///< examples that could not be read
    std::shared_ptr<void> counted;         ///< keeps the examples in preparedBytes()
};

/// What all the batches that this process has prepared, and not yet dropped, take. From any thread.
std::int64_t preparedBytes();
/// Adds to that for as long as the result lives. The guard would otherwise take such memory for the runtime's, and keep
/// room for it as data besides.
std::shared_ptr<void> countAsPrepared(std::int64_t bytes);

/// How far a stream works ahead of its consumer.
struct Prefetch {
    /// Few threads, because the cores belong to the model. If not `far`, one thread makes the next batch alone.
    static Prefetch suited(bool far = true);

    int threads = 1;
    int batchesAhead = 2; ///< made or being made, and not yet taken
};

/// Batches in order, prepared a bounded way ahead on other threads. Destroying it stops them.
class BatchStream {
public:
    BatchStream() = default;
    virtual ~BatchStream() = default;
    BatchStream(const BatchStream&) = delete;
    BatchStream& operator=(const BatchStream&) = delete;

    /// Nothing after the last.
    virtual std::optional<Batch> next() = 0;
};

/// Turns a data set into batches for one recipe. It must outlive its streams, and the data set must outlive it.
class BatchLoader {
public:
    /// Reads `seed`, `batch_size`, `shuffle`, `channel`, `method` and the augmentation options. Its streams hold
    /// `share` of each training batch, and of the Validation rows.
    BatchLoader(const Dataset& dataset, const AudioRecipe& recipe, const Options& options, const TextRecipe& text = {},
                const ImageRecipe& image = {}, Share share = {});
    ~BatchLoader();
    BatchLoader(const BatchLoader&) = delete;
    BatchLoader& operator=(const BatchLoader&) = delete;

    /// One batch for each step in [firstStep, endStep), counted from 0. An epoch's last batch may be short. A batch
    /// depends on the seed and its step alone.
    std::unique_ptr<BatchStream> training(std::int64_t firstStep, std::int64_t endStep,
                                          const Prefetch& prefetch = Prefetch::suited()) const;

    enum class Order : std::uint8_t {
        Index,
        Quickest, ///< by length for a model that generates, so that a batch's outputs end together; else the index's
    };

    /// Every window of the Validation rows, with no augmentation.
    std::unique_ptr<BatchStream> evaluation(std::int64_t batchSize, const Prefetch& prefetch = Prefetch::suited(),
                                            Order order = Order::Quickest) const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace headroom
