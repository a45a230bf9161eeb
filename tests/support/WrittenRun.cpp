#include "tests/support/WrittenRun.h"

#include "data/OpenDataset.h"
#include "data/images/ImageData.h"
#include "formats/AtomicWrite.h"
#include "metrics/ClassificationMetrics.h"
#include "metrics/LabelRules.h"
#include "metrics/MultiLabelMetrics.h"
#include "metrics/SegmentationMetrics.h"

namespace fs = std::filesystem;

namespace headroom::test {

WrittenRun::WrittenRun(const fs::path& folder, const Dataset& dataset, const Options& options)
    : m_dataset(dataset)
    , m_writer(RunWriter::create(folder, options))
{
    freezeIndex(dataset, m_writer->folder().indexFile());
    m_writer->log(0, StartEvent{.totalSteps = 100,
                                .stepsPerEpoch = 10,
                                .evalExamples = std::ssize(dataset.rowsOf(Split::Validation)),
                                .bestMetric = std::string(dataset.multiLabel ? "map" : infoOf(dataset.task).bestMetric),
                                .task = dataset.task});
}

WrittenRun& WrittenRun::classify(std::int64_t step, double loss,
                                 const std::function<std::vector<float>(const Entry&)>& judge)
{
    const auto classes = static_cast<int>(m_dataset.classes.size());
    if (!m_dataset.multiLabel) {
        ClassificationMetrics metrics(classes, beginCheckpoint(step));
        for (const std::int64_t row : m_dataset.rowsOf(Split::Validation)) {
            metrics.add(row, m_dataset.entries[row].label, judge(m_dataset.entries[row]));
        }
        return save(step, metrics.result(), loss);
    }
    PredictionWriter writer(classes, beginCheckpoint(step), /*multiLabel=*/true);
    for (const std::int64_t row : m_dataset.rowsOf(Split::Validation)) {
        const Entry& entry = m_dataset.entries[row];
        std::vector<std::uint8_t> truths(classes);
        for (const int label : entry.labels()) {
            truths.at(label) = 1;
        }
        writer.add({.row = row, .label = entry.label, .probabilities = judge(entry), .truths = truths});
    }
    return save(step, scoreLabels(writer.finish(), std::vector(classes, UsualThreshold)).scores(), loss);
}

WrittenRun& WrittenRun::segment(std::int64_t step, const std::function<Mask(const Entry&, Mask)>& judge)
{
    SegmentationMetrics metrics(static_cast<int>(m_dataset.classes.size()), beginCheckpoint(step));
    for (const std::int64_t row : m_dataset.rowsOf(Split::Validation)) {
        const Mask truth = maskOf(m_dataset, row);
        metrics.add(row, m_dataset.entries[row].id, truth, judge(m_dataset.entries[row], truth));
    }
    return save(step, metrics.result(), 0.5);
}

fs::path WrittenRun::beginCheckpoint(std::int64_t step) const
{
    const fs::path state = m_writer->folder().checkpointFolder(step) / TrainingStateFolder;
    fs::create_directories(state);
    return state / PredictionsFile;
}

WrittenRun& WrittenRun::save(std::int64_t step, Scores scores, double loss)
{
    scores["loss"] = loss;
    Json config;
    for (std::size_t label = 0; label < m_dataset.classes.size(); ++label) {
        config["id2label"][std::to_string(label)] = m_dataset.classes[label];
    }
    writeLabelRules(
        config,
        {.multiLabel = m_dataset.multiLabel, .thresholds = std::vector(m_dataset.classes.size(), UsualThreshold)},
        m_dataset.classes);
    const fs::path folder = m_writer->folder().checkpointFolder(step);
    writeFileAtomically(folder / "config.json", toText(config));
    writeFileAtomically(folder / TrainingStateFolder / TrainingStateFile,
                        toText({{"step", step}, {"metrics", toJson(scores)}}));
    m_writer->log(step, EvalEvent{.metrics = scores, .best = true});
    m_writer->log(step, CheckpointEvent{});
    m_summary.steps = step;
    m_summary.best = m_summary.last = ScoredStep{.step = step, .metrics = scores};
    return *this;
}

void WrittenRun::end(RunStatus status)
{
    m_summary.status = status;
    m_writer->log(m_summary.steps, EndEvent{.status = status});
    m_writer->writeSummary(m_summary);
}

std::vector<float> favouring(int label, float probability, int classes)
{
    std::vector<float> probabilities(classes, (1 - probability) / static_cast<float>(classes - 1));
    probabilities.at(label) = probability;
    return probabilities;
}

} // namespace headroom::test
