#include "engine/tasks/ClipScorers.h"

#include "metrics/ClassificationMetrics.h"
#include "metrics/MultiLabelMetrics.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <cmath>

namespace fs = std::filesystem;

namespace headroom {
namespace {

class ClipScorer : public Scorer {
public:
    ClipScorer(const Classification& task, bool multiLabel)
        : m_task(task)
        , m_pool(multiLabel)
    {
    }

    void add(Examples examples) final
    {
        poolOutputs(m_task, examples, m_pool, [this](const PreparedExample& example) {
            std::vector<float> probabilities = m_pool.probabilities();
            std::ranges::replace_if(probabilities, [](float value) { return !std::isfinite(value); }, 0.0F);
            count(example, probabilities);
            m_lossSum += m_pool.loss(example.target);
            ++m_clips;
        });
    }

    Evaluation result() final
    {
        Evaluation evaluation = finish();
        evaluation.examples = m_clips;
        // Plain cross-entropy, so that runs with different weights or smoothing can be compared.
        evaluation.metrics = withLoss(std::move(evaluation.metrics), m_lossSum / static_cast<double>(m_clips));
        return evaluation;
    }

    Json finishPart() final
    {
        finishFile();
        return {{"loss", m_lossSum}};
    }

    void merge(const Json& sums, const fs::path& predictions) final
    {
        const PredictionReader part(predictions);
        countAll(part);
        m_lossSum += sums.at("loss").get<double>();
        m_clips += part.size();
    }

protected:
    virtual void count(const PreparedExample& example, std::span<const float> probabilities) = 0;
    virtual void countAll(const PredictionReader& part) = 0;
    virtual void finishFile() = 0;
    virtual Evaluation finish() = 0;

private:
    const Classification& m_task;
    WindowPool m_pool;
    double m_lossSum = 0;
    std::int64_t m_clips = 0;
};

class OneLabelScorer final : public ClipScorer {
public:
    OneLabelScorer(const Classification& task, int classes, const fs::path& predictions)
        : ClipScorer(task, /*multiLabel=*/false)
        , m_metrics(classes, predictions)
    {
    }

protected:
    void count(const PreparedExample& example, std::span<const float> probabilities) override
    {
        m_metrics.add(example.row, example.target.label, probabilities);
    }

    void countAll(const PredictionReader& part) override { m_metrics.merge(part); }
    void finishFile() override { m_metrics.finish(); }
    Evaluation finish() override { return {.metrics = m_metrics.result()}; }

private:
    ClassificationMetrics m_metrics;
};

class MultiLabelScorer final : public ClipScorer {
public:
    MultiLabelScorer(const Classification& task, int classes, std::vector<float> thresholds,
                     const fs::path& predictions)
        : ClipScorer(task, /*multiLabel=*/true)
        , m_writer(classes, predictions, /*multiLabel=*/true)
        , m_thresholds(std::move(thresholds))
        , m_truths(classes)
    {
    }

protected:
    void count(const PreparedExample& example, std::span<const float> probabilities) override
    {
        for (int label = 0; label < std::ssize(m_truths); ++label) {
            m_truths[label] = example.target.shareOf(label) > 0 ? 1 : 0;
        }
        m_writer.add(
            {.row = example.row, .label = example.target.label, .probabilities = probabilities, .truths = m_truths});
    }

    void countAll(const PredictionReader& part) override
    {
        part.forEach([this](const ScoredExample& each) { m_writer.add(each); });
    }

    void finishFile() override { m_writer.finish(); }

    Evaluation finish() override
    {
        const MultiLabelReport report = scoreLabels(m_writer.finish(), m_thresholds);
        return {.metrics = report.scores(), .thresholds = report.thresholds};
    }

private:
    PredictionWriter m_writer;
    std::vector<float> m_thresholds;
    std::vector<std::uint8_t> m_truths; ///< of the clip in hand
};

} // namespace

void poolOutputs(const Classification& task, Examples examples, WindowPool& pool,
                 const std::function<void(const PreparedExample&)>& onClip)
{
    const at::Tensor outputs = task.outputs(examples).cpu().contiguous();
    const auto classes = static_cast<std::size_t>(outputs.size(1));
    const std::span<const float> values(outputs.data_ptr<float>(), examples.size() * classes);
    for (std::size_t index = 0; index < examples.size(); ++index) {
        if (pool.add(examples[index], values.subspan(index * classes, classes))) {
            onClip(examples[index]);
        }
    }
}

std::unique_ptr<Scorer> makeClipScorer(const Classification& task, int classes, const LabelRules& rules,
                                       const fs::path& predictions)
{
    if (rules.multiLabel) {
        return std::make_unique<MultiLabelScorer>(task, classes, rules.thresholds, predictions);
    }
    return std::make_unique<OneLabelScorer>(task, classes, predictions);
}

} // namespace headroom
