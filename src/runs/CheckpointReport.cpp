#include "runs/CheckpointReport.h"

#include "core/Json.h"
#include "metrics/LabelRules.h"
#include "metrics/PredictionFile.h"

#include <algorithm>
#include <functional>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// A class that `id2label` leaves out goes by its number.
std::vector<std::string> classNames(const Json& config, int classes)
{
    const Json labels = config.is_object() ? config.value("id2label", Json()) : Json();
    std::vector<std::string> names;
    for (int label = 0; label < classes; ++label) {
        const std::string number = std::to_string(label);
        const auto name = labels.find(number);
        names.push_back(name != labels.end() && name->is_string() ? name->get<std::string>() : number);
    }
    return names;
}

} // namespace

fs::path runOf(const Checkpoint& checkpoint)
{
    return checkpoint.folder.parent_path().parent_path();
}

fs::path predictionsOf(const Checkpoint& checkpoint)
{
    return checkpoint.folder / TrainingStateFolder / PredictionsFile;
}

bool wasEvaluated(const Checkpoint& checkpoint)
{
    return !checkpoint.metrics.empty() || fs::exists(predictionsOf(checkpoint));
}

ClassPredictions openClassPredictions(const Checkpoint& checkpoint)
{
    ClassPredictions predictions{.reader = std::make_shared<const PredictionReader>(predictionsOf(checkpoint))};
    const fs::path configFile = checkpoint.folder / "config.json";
    const Json config = readJsonFile(configFile);
    predictions.classes = classNames(config, predictions.reader->classes());
    if (predictions.reader->isMultiLabel()) {
        const LabelRules rules = readLabelRules(config, predictions.classes, configFile.string());
        predictions.thresholds =
            rules.thresholds.empty() ? scoreLabels(*predictions.reader, {}).thresholds : rules.thresholds;
        predictions.thresholdsTuned = rules.tuned || rules.thresholds.empty();
    }
    return predictions;
}

CheckpointReport reportOn(ConfusionMatrix pairs, std::vector<std::string> classes)
{
    CheckpointReport report{.classes = std::move(classes), .matrix = std::move(pairs)};
    const ConfusionMatrix& matrix = report.matrix;
    for (int truth = 0; truth < matrix.classes(); ++truth) {
        report.right += matrix.count(truth, truth);
        std::int64_t wrong = matrix.scoresOf(truth).support - matrix.count(truth, truth);
        for (int predicted = 0; wrong > 0; ++predicted) {
            if (const std::int64_t examples = matrix.count(truth, predicted); examples > 0 && predicted != truth) {
                report.mistakes.push_back({.truth = truth, .predicted = predicted, .examples = examples});
                wrong -= examples;
            }
        }
    }
    std::ranges::stable_sort(report.mistakes, std::greater(), &Mistake::examples);
    return report;
}

std::optional<CheckpointReport> readCheckpointReport(const Checkpoint& checkpoint, const Job& job)
{
    if (!wasEvaluated(checkpoint)) {
        return std::nullopt;
    }
    ClassPredictions predictions = openClassPredictions(checkpoint);
    const PredictionReader& reader = *predictions.reader;
    CheckpointReport report = reportOn(
        reader.isMultiLabel() ? ConfusionMatrix() : readConfusion(predictionsOf(checkpoint)), predictions.classes);
    if (reader.isMultiLabel()) {
        report.labels = scoreLabels(reader, predictions.thresholds);
    }
    report.curves = traceClasses(reader, job);
    report.predictions = std::move(predictions);
    return report;
}

} // namespace headroom
