#pragma once

#include "data/Batches.h"
#include "data/ClipReader.h"
#include "data/ImageExamples.h"

#include <cstdint>
#include <memory>

namespace headroom {

/// Turns rows of a data set, which must outlive it, into examples as a model takes them. Threads may share one.
/// It throws as ClipReader does, and BadInput for a clip that does not fit its transcript.
class ExampleMaker {
public:
    ExampleMaker(const Dataset& dataset, const AudioRecipe& audio, TextRecipe text, const ImageRecipe& image,
                 const Options& options);

    /// Its augmentation depends on the seed, the step and its place in that step's batch.
    PreparedExample forTraining(std::int64_t row, std::int64_t step, std::int64_t place) const;
    /// A text, an image, or a whole clip with its transcript.
    PreparedExample forScoring(std::int64_t row, ClipReader::Reuse reuse) const;
    /// Adds some windows of a clip that is to be classified.
    void addWindows(Batch& batch, const ClipWindows& windows, ClipReader::Reuse reuse) const;

    /// Only for a task that hears.
    const ClipReader& clips() const { return m_sound->clips; }
    double mixupAlpha() const { return m_amounts.mixupAlpha; }

private:
    struct Amounts {
        double shift = 0;
        double gainDecibels = 0;
        double noiseChance = 0;
        double mask = 0;
        double mixupAlpha = 0;
    };

    struct Sound {
        AudioRecipe recipe;
        FeatureExtractor extractor;
        ClipReader clips;
    };

    static Amounts amountsOf(const Options& options, const AudioRecipe& recipe, TaskKind task);

    /// With all but its sound.
    PreparedExample begun(std::int64_t row, const Texts& texts) const;
    std::vector<float> spokenClip(std::int64_t row, const Texts& texts, ClipReader::Reuse reuse) const;

    const Dataset& m_dataset;
    const TaskInfo& m_task;
    TextRecipe m_text;
    std::uint64_t m_seed;
    Amounts m_amounts;
    bool m_cropsAtRandom; ///< else to a clip's start, so that every epoch hears the same
    std::unique_ptr<const Sound> m_sound;
    std::optional<ImageExamples> m_images;
};

} // namespace headroom
