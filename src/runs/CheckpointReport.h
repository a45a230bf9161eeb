#pragma once

#include "metrics/ClassCurve.h"
#include "metrics/ConfusionMatrix.h"
#include "metrics/MultiLabelMetrics.h"
#include "runs/RunFolder.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace headroom {

/// The folder of the run that it belongs to.
std::filesystem::path runOf(const Checkpoint& checkpoint);
/// The file of what a checkpoint predicted for the validation examples, whatever its task.
std::filesystem::path predictionsOf(const Checkpoint& checkpoint);
/// Whether it should have one.
bool wasEvaluated(const Checkpoint& checkpoint);

/// A classifier's predictions, open, so that they outlast a live run's deleting their checkpoint.
struct ClassPredictions {
    std::shared_ptr<const PredictionReader> reader;
    std::vector<std::string> classes;
    std::vector<float> thresholds; ///< with several labels an example, one for each class
    bool thresholdsTuned = false;
};

/// Throws BadInput if its predictions or its config are missing or damaged.
ClassPredictions openClassPredictions(const Checkpoint& checkpoint);

struct Mistake {
    int truth = 0;
    int predicted = 0;
    std::int64_t examples = 0;

    bool operator==(const Mistake&) const = default;
};

/// How a checkpoint did on the validation examples, or on their pixels, class by class.
struct CheckpointReport {
    std::vector<std::string> classes;
    ConfusionMatrix matrix;
    std::int64_t right = 0;
    std::vector<Mistake> mistakes; ///< the matrix's cells off its diagonal, commonest first
    /// With several labels a clip, this stands in place of the matrix, which is then empty.
    std::optional<MultiLabelReport> labels;
    std::vector<ClassCurve> curves; ///< pixels have neither these nor the next
    ClassPredictions predictions;
};

/// All that follows from a matrix alone.
CheckpointReport reportOn(ConfusionMatrix pairs, std::vector<std::string> classes);

/// Of a classifier. Nothing if its step was not evaluated. Throws as openClassPredictions() does.
std::optional<CheckpointReport> readCheckpointReport(const Checkpoint& checkpoint, const Job& job = {});

} // namespace headroom
