#pragma once

#include "core/Engine.h"
#include "data/Batches.h"
#include "data/LengthSpread.h"
#include "data/TokenCounts.h"

#include <compare>
#include <cstdint>
#include <vector>

namespace headroom {

/// The sizes of some examples that a model takes at once.
struct BatchShape {
    std::vector<std::int64_t> inputs;  ///< frames or tokens
    std::vector<std::int64_t> targets; ///< tokens; 0 for a classifier
    std::int64_t width = 1;            ///< floats in a frame
    ImageSize image;
    ImageSize mask;

    auto operator<=>(const BatchShape&) const = default;
};

/// How large a run's examples are, known before any is read.
class InputSizes {
public:
    /// `counts` are those of the examples that the run keeps, if it has texts.
    InputSizes(const AudioRecipe& recipe, const DataProfile& data, const Options& options, const TextRecipe& text = {},
               const TokenCounts& counts = {}, const ImageRecipe& image = {});

    BatchShape worstTrained(std::int64_t examples) const;
    BatchShape usualTrained(std::int64_t examples) const;
    BatchShape worstEvaluated(std::int64_t examples) const;
    BatchShape usualEvaluated(std::int64_t examples) const;

    /// The most that a stream of batches of this size takes, with the one in use and those being prepared.
    std::int64_t trainingBytes(std::int64_t examples, const Prefetch& prefetch) const;
    std::int64_t evaluationBytes(std::int64_t examples, const Prefetch& prefetch) const;
    /// What those two both count, and take only once when they run side by side.
    std::int64_t sharedBytes(const Prefetch& prefetch) const;
    /// `batchSize`, unless the validation examples cannot have that many windows.
    std::int64_t largestEvalBatch(std::int64_t batchSize) const;

    LengthSpread inputs;
    LengthSpread targets;
    EvaluatedLengths evaluatedInputs;
    EvaluatedLengths evaluatedTargets;
    double evaluatedSeconds = 0; ///< of sound in one evaluation
    double meanSeconds = 0;      ///< of sound that is decoded for a training example

private:
    void measureClips(const AudioRecipe& recipe, const DataProfile& data, const Options& options);
    void measureImages(const ImageRecipe& recipe, const DataProfile& data);
    /// The most frames or tokens that the inputs of this many training examples can have together.
    std::int64_t mostFrames(std::int64_t examples) const;

    std::vector<std::int64_t> m_ranks; ///< the inputs' lengths at evenly spaced ranks, rising
    std::int64_t m_examples;
    std::int64_t m_mostEvalWindows;
    std::int64_t m_width = 1;
    std::int64_t m_frameBytes = sizeof(std::int64_t);
    std::int64_t m_decodingBytes = 0; ///< what preparing one example takes for a moment
    ImageSize m_image;                ///< as the model takes them
    ImageProfile m_images;            ///< as they are in the data
    bool m_hasMasks = false;
    bool m_mixes = false; ///< mixup copies each batch as it is prepared
};

} // namespace headroom
