#pragma once

#include "core/Forecast.h"
#include "core/InputRecipe.h"
#include "core/Job.h"
#include "core/Options.h"
#include "core/RunControl.h"
#include "core/RunSummary.h"
#include "core/Scores.h"
#include "core/TaskKind.h"
#include "core/Texts.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace headroom {

/// Some clips of about one length.
struct LengthRank {
    std::int64_t clips = 0;
    double meanSeconds = 0;
};

/// The frequencies that the annotated calls of one label span, in Hz.
struct CallBand {
    std::string label;
    double lowest = 0;
    double highest = 0;
};

/// The sizes of a data set's images.
struct ImageProfile {
    ImageSize usual;            ///< of the median area
    ImageSize largest;          ///< the greatest width and the greatest height, of the training images
    ImageSize largestEvaluated; ///< likewise
};

/// The little that setting up a run needs to know about its data.
struct DataProfile {
    std::vector<std::string> classes;
    std::int64_t trainExamples = 0;
    std::int64_t evalExamples = 0;
    double longClipSeconds = 0; ///< the length that 95% of the training clips do not exceed
    /// The training clips' lengths at evenly spaced ranks, from the shortest to the longest.
    std::vector<double> clipSeconds;
    double longestEvalSeconds = 0;
    std::vector<LengthRank> evalLengths; ///< of all the validation clips
    bool lengthsGuessed = false;         ///< some clips are streamed, and may prove to be of any length
    bool multiLabel = false;
    std::optional<double> windowSeconds; ///< where every training example is a window of a recording
    std::vector<CallBand> calls;
    int highestSampleRate = 0; ///< Hz
    TaskKind task = TaskKind::AudioClassification;
    std::shared_ptr<const TextProfile> texts; ///< null for a task that has none
    ImageProfile images;
};

/// What some options come to on some data.
struct RunOutline {
    Options options; ///< with the model's defaults filled in
    std::string modelTitle;
    std::string kind;   ///< as withDefaults() takes it
    AudioRecipe recipe; ///< blank for a model that does not hear
    std::int64_t parameters = 0;
    std::int64_t trainableParameters = 0;
    std::int64_t stepsPerEpoch = 0;
    std::int64_t totalSteps = 0;
    std::int64_t warmupSteps = 0;
    std::int64_t checkpointBytes = 0;   ///< one, with its optimizer state
    std::int64_t checkpointsAtOnce = 0; ///< the most on disk, with the one being written
    std::vector<Notice> notices;
    Forecast forecast;
    TaskKind task = TaskKind::AudioClassification;
    TextRecipe text;
    TokenLengths inputTokens; ///< of the training and validation examples together
    TokenLengths targetTokens;
    ImageRecipe image;
};

struct EngineInfo {
    std::string libtorchVersion;
    bool cudaBuild = false;
    int cudaDevices = 0;
    int threads = 0;
    bool cpuHasBf16 = false; ///< in hardware, so that it is faster than fp32
    bool cpuHasFp16 = false;
};

struct Evaluation {
    std::int64_t examples = 0;
    Scores metrics;
    std::vector<float> thresholds; ///< with several labels a clip, those at which the classes were scored
    std::string splitMethod;       ///< which examples they were, in a few words; only Engine::evaluate says
    /// For segmentation: each class's IoU, or nothing for one that is in neither the truth nor the predictions.
    std::vector<std::pair<std::string, std::optional<double>>> iouByClass;
};

struct Prediction {
    std::string input;
    std::optional<std::pair<double, double>> window;    ///< start and end in seconds, with `hop_seconds`
    std::vector<std::pair<std::string, double>> scores; ///< each class's probability, highest first
    /// The first of those, or with several labels a clip any, if it reaches its threshold and is not the background.
    std::vector<std::pair<std::string, double>> detected;
    bool multiLabel = false;
    std::string error;               ///< why the input could not be read; there are then no scores
    std::optional<std::string> text; ///< what a model that is no classifier wrote, in place of scores
    bool hitLimit = false;           ///< that text was cut off at `max_new_tokens`
    std::filesystem::path mask; ///< the PNG written for an image; `scores` are then its classes' shares of the pixels
    TaskKind task = TaskKind::AudioClassification;
};

/// What to predict for.
struct PredictionInputs {
    /// Files and folders: of sound, of images, or for a model of text, of one input a line.
    std::vector<std::filesystem::path> paths;
    std::vector<std::string> texts;
    std::filesystem::path maskFolder; ///< where the masks of images go
    bool overwritesMasks = false;
};

/// When a forecast comes with offers, each of which is a forecast of its own.
enum class Offers : std::uint8_t { None, IfRefused, Always };

/// All that the window and the commands ask of libtorch. Calls block, may come from any thread, and throw Error.
/// info() and outline() never wait for a run; the rest take turns on the engine's one worker thread.
class Engine {
public:
    Engine() = default;
    virtual ~Engine() = default;
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    virtual EngineInfo info() const = 0;

    /// Makes every check that train() makes of the options. Reads the model's config alone, which it downloads if the
    /// model is neither local nor in the catalog. A run that does not fit is no error: the forecast says so.
    virtual RunOutline outline(const Options& options, const DataProfile& data, const Job& job,
                               Offers offers) const = 0;

    /// Throws, leaving no run folder, if the run cannot start: OverBudget if it does not fit. Once it has started, it
    /// returns however it ends.
    virtual RunSummary train(const Options& options, RunControl& control, const Job& job) = 0;
    /// Likewise. `changes` may alter how long and where it runs, but not what it learns from.
    virtual RunSummary resume(const std::filesystem::path& run, const Options& changes, RunControl& control,
                              const Job& job) = 0;

    /// Scores `model` (a Hub name, model folder or run folder) on the held-out part of `data`, else on all of it.
    virtual Evaluation evaluate(const Options& options, const Job& job) = 0;
    /// Gives `model`'s predictions in order, on the worker thread.
    virtual void predict(const Options& options, const PredictionInputs& inputs,
                         const std::function<void(const Prediction&)>& onPrediction, const Job& job) = 0;
};

} // namespace headroom
