#include "data/ClipReader.h"
#include "engine/predict/Predictors.h"
#include "engine/tasks/ClipScorers.h"
#include "metrics/MultiLabelMetrics.h"

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

/// All that it is given must outlive it.
class Predictor {
public:
    Predictor(const TrainedModel& trained, const Dataset& dataset, const PredictionReporter& report, const Job& job)
        : m_trained(trained)
        , m_recipe(trained.model->recipe())
        , m_dataset(dataset)
        , m_report(report)
        , m_job(job)
        , m_pool(trained.rules.multiLabel)
        , m_threshold(static_cast<float>(trained.options.optionalNumber("threshold").value_or(UsualThreshold)))
    {
    }

    /// One prediction for each text, or for each clip from all its windows.
    void predictWholes()
    {
        const BatchLoader loader = m_trained.loaderOf(m_dataset);
        const auto batches = loader.evaluation(m_trained.sizes.evalBatch);
        std::string lastSkipped;
        while (const std::optional<Batch> batch = batches->next()) {
            m_job.throwIfStopped();
            for (const Problem& skipped : batch->skipped) {
                if (std::exchange(lastSkipped, skipped.item) != skipped.item) {
                    m_report({.input = skipped.item, .error = skipped.message});
                }
            }
            if (!batch->examples.empty()) {
                showProgress(batch->examples.front().row);
                poolOutputs(*m_trained.classification(), batch->examples, m_pool,
                            [this](const PreparedExample& example) { m_report(pooledPrediction(example.row)); });
            }
        }
    }

    /// One for each window, `hop` seconds apart.
    void predictAlongClips(double hop)
    {
        const FeatureExtractor extractor(m_recipe);
        for (std::int64_t row = 0; row < std::ssize(m_dataset.entries); ++row) {
            showProgress(row);
            addWindows(row, hop, extractor);
        }
        flushWindows();
    }

private:
    void showProgress(std::int64_t row) const
    {
        m_job.report({.activity = "Predicting", .done = row, .total = std::ssize(m_dataset.entries)});
    }

    void addWindows(std::int64_t row, double hop, const FeatureExtractor& extractor)
    {
        const Entry& entry = m_dataset.entries[row];
        const double length = m_recipe.maxSeconds();
        DecodeRequest request{
            .sampleRate = m_recipe.sampleRate, .channel = channelOf(m_trained.options), .seconds = length};
        // The last window is the first to reach the end, and holds at least a little sound.
        const double lastStart = std::min(entry.audio.seconds() - length + hop, entry.audio.seconds());
        const std::int64_t windows = std::llround(std::ceil((lastStart / hop) - 1e-6));
        for (std::int64_t index = 0; index < std::max<std::int64_t>(windows, 1); ++index) {
            m_job.throwIfStopped();
            request.startSeconds = static_cast<double>(index) * hop;
            const Example example = m_dataset.read(row, request);
            if (const auto* unreadable = std::get_if<Unreadable>(&example.input)) {
                flushWindows();
                m_report({.input = entry.id, .error = unreadable->message});
                return;
            }
            m_windows.push_back({.row = row, .input = extractor(std::get<Waveform>(example.input).samples)});
            m_times.emplace_back(request.startSeconds, std::min(request.startSeconds + length, entry.audio.seconds()));
            if (std::ssize(m_windows) >= m_trained.sizes.evalBatch) {
                flushWindows();
            }
        }
    }

    void flushWindows()
    {
        if (m_windows.empty()) {
            return;
        }
        auto times = m_times.begin();
        poolOutputs(*m_trained.classification(), m_windows, m_pool, [&](const PreparedExample& window) {
            Prediction prediction = pooledPrediction(window.row);
            prediction.window = *times++;
            m_report(prediction);
        });
        m_windows.clear();
        m_times.clear();
    }

    Prediction pooledPrediction(std::int64_t row) const
    {
        const std::vector<float> probabilities = m_pool.probabilities();
        if (!std::ranges::all_of(probabilities, [](float value) { return std::isfinite(value); })) {
            throw failure("The model's outputs are not finite. Its weights are damaged, or its training diverged.");
        }
        const LabelRules& rules = m_trained.rules;
        const auto likeliest = std::ranges::max_element(probabilities) - probabilities.begin();
        const bool hears = infoOf(m_dataset.task).hears;
        Prediction prediction{.input = hears ? m_dataset.entries[row].id : m_dataset.textsOf(row).input,
                              .multiLabel = rules.multiLabel};
        for (std::int64_t label = 0; label < std::ssize(probabilities); ++label) {
            const std::string& name = m_trained.classes[label];
            const float probability = probabilities[label];
            prediction.scores.emplace_back(name, probability);
            const bool reaches = rules.multiLabel ? probability >= rules.thresholds[label]
                                                  : label == likeliest && probability >= m_threshold;
            if (reaches && name != rules.background) {
                prediction.detected.emplace_back(name, probability);
            }
        }
        for (auto* list : {&prediction.scores, &prediction.detected}) {
            std::ranges::stable_sort(*list, std::greater{}, &std::pair<std::string, double>::second);
        }
        return prediction;
    }

    const TrainedModel& m_trained;
    const AudioRecipe& m_recipe;
    const Dataset& m_dataset;
    const PredictionReporter& m_report;
    const Job& m_job;
    WindowPool m_pool;
    float m_threshold; ///< with one label a clip
    std::vector<PreparedExample> m_windows;
    std::vector<std::pair<double, double>> m_times; ///< of each of those, in seconds
};

} // namespace

void predictClasses(const TrainedModel& trained, const Dataset& dataset, const PredictionReporter& report,
                    const Job& job)
{
    Predictor predictor(trained, dataset, report, job);
    if (const std::optional<double> hop = trained.options.optionalNumber("hop_seconds")) {
        predictor.predictAlongClips(*hop);
    } else {
        predictor.predictWholes();
    }
}

} // namespace headroom
