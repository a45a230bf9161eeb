#pragma once

#include "core/Scores.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

namespace headroom {

class PredictionReader;

/// Adds up accuracy and macro precision, recall and F1 as counts. Each example's probabilities go to a file, from which
/// the exact ROC AUC is read, so that memory does not grow with examples times classes.
/// The figures are scikit-learn's.
class ClassificationMetrics {
public:
    /// `predictions` is kept for the Results page; if it is empty, a temporary file serves.
    ClassificationMetrics(int classes, const std::filesystem::path& predictions);
    ~ClassificationMetrics();
    ClassificationMetrics(const ClassificationMetrics&) = delete;
    ClassificationMetrics& operator=(const ClassificationMetrics&) = delete;

    /// `row` is the example's place in the data set's index.
    void add(std::int64_t row, int label, std::span<const float> probabilities);
    /// Adds the examples of another part of the same evaluation.
    void merge(const PredictionReader& part);

    /// Completes the file, so nothing can be added after it.
    const PredictionReader& finish();
    /// accuracy, precision, recall, f1 and roc_auc. It finishes.
    Scores result();

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace headroom
