#include "audio/Features.h"
#include "data/ClipReader.h"
#include "data/Pauses.h"
#include "engine/predict/Predictors.h"
#include "engine/tasks/Writing.h"

#include <utility>

namespace headroom {
namespace {

/// All that it is given must outlive it.
class Transcriber {
public:
    Transcriber(const TrainedModel& trained, const Dataset& dataset, const PredictionReporter& report)
        : m_trained(trained)
        , m_recipe(trained.model->recipe())
        , m_dataset(dataset)
        , m_report(report)
        , m_task(makeWriting(*trained.model, trained.request))
        , m_extractor(m_recipe)
    {
    }

    void add(std::int64_t row, const Job& job)
    {
        const Entry& entry = m_dataset.entries[row];
        // A little more than the model takes, which shows whether the recording goes on.
        DecodeRequest request{.sampleRate = m_recipe.sampleRate,
                              .channel = channelOf(m_trained.options),
                              .seconds = m_recipe.maxSeconds() + 0.1};
        for (bool isLast = false; !isLast;) {
            job.throwIfStopped();
            const Example example = m_dataset.read(row, request);
            if (const auto* unreadable = std::get_if<Unreadable>(&example.input)) {
                flush();
                m_said = {};
                m_report({.input = entry.id, .error = unreadable->message});
                return;
            }
            std::span<const float> samples = std::get<Waveform>(example.input).samples;
            isLast = std::ssize(samples) <= m_recipe.maxSamples;
            if (!isLast) {
                samples = samples.first(lastPause(samples.first(m_recipe.maxSamples), m_recipe.sampleRate));
            }
            request.startSeconds += static_cast<double>(samples.size()) / m_recipe.sampleRate;
            m_pieces.push_back({.row = row, .input = m_extractor(samples)});
            m_endsClip.push_back(isLast);
            if (std::ssize(m_pieces) >= m_trained.sizes.evalBatch) {
                flush();
            }
        }
    }

    void flush()
    {
        if (m_pieces.empty()) {
            return;
        }
        const std::vector<Generated> outputs = m_task->write(m_pieces, /*findsLoss=*/false).outputs;
        for (std::size_t piece = 0; piece < outputs.size(); ++piece) {
            const std::string words = m_task->textOf(outputs[piece]);
            std::string& said = m_said.text ? *m_said.text : m_said.text.emplace();
            said += said.empty() || words.empty() ? words : ' ' + words;
            m_said.hitLimit = m_said.hitLimit || outputs[piece].hitLimit;
            if (m_endsClip[piece]) {
                m_said.input = m_dataset.entries[m_pieces[piece].row].id;
                m_report(std::exchange(m_said, {}));
            }
        }
        m_pieces.clear();
        m_endsClip.clear();
    }

private:
    const TrainedModel& m_trained;
    const AudioRecipe& m_recipe;
    const Dataset& m_dataset;
    const PredictionReporter& m_report;
    std::unique_ptr<Writing> m_task;
    FeatureExtractor m_extractor;
    std::vector<PreparedExample> m_pieces;
    std::vector<bool> m_endsClip; ///< for each of those
    Prediction m_said;            ///< of the clip in hand, so far
};

} // namespace

void predictTranscripts(const TrainedModel& trained, const Dataset& dataset, const PredictionReporter& report,
                        const Job& job)
{
    Transcriber transcriber(trained, dataset, report);
    for (std::int64_t row = 0; row < std::ssize(dataset.entries); ++row) {
        job.report({.activity = "Predicting", .done = row, .total = std::ssize(dataset.entries)});
        transcriber.add(row, job);
    }
    transcriber.flush();
}

void predictTexts(const TrainedModel& trained, const Dataset& dataset, const PredictionReporter& report, const Job& job)
{
    const std::unique_ptr<Writing> task = makeWriting(*trained.model, trained.request);
    const BatchLoader loader = trained.loaderOf(dataset);
    const auto batches = loader.evaluation(trained.sizes.evalBatch, Prefetch::suited(), BatchLoader::Order::Index);
    while (const std::optional<Batch> batch = batches->next()) {
        job.throwIfStopped();
        if (!batch->skipped.empty()) {
            throw badInput("{}", batch->skipped.front().message);
        }
        const Examples examples = batch->examples;
        job.report({.activity = "Predicting", .done = examples.front().row, .total = std::ssize(dataset.entries)});
        const std::vector<Generated> outputs = task->write(examples, /*findsLoss=*/false).outputs;
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            report({.input = examples[index].texts.input,
                    .text = task->textOf(outputs[index]),
                    .hitLimit = outputs[index].hitLimit});
        }
    }
}

} // namespace headroom
