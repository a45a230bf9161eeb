#pragma once

#include "runs/CheckpointReport.h"
#include "runs/RunExamples.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace headroom {

inline constexpr int NoClass = -1;

/// What a classifier made of one held-out example. With several labels an example, it is about the one class that the
/// model disputes most: `label` is NoClass if the example lacks that class, and else `predicted` is.
struct Verdict {
    std::int64_t row = 0; ///< in its run's index
    int source = 0;       ///< in its list
    int label = NoClass;
    int predicted = NoClass;
    float labelProbability = 0; ///< that the label is right, by the model
    float confidence = 0;       ///< likewise, that the prediction is
};

/// One checkpoint's predictions, and the examples that they are of.
struct VerdictSource {
    RunExamples examples;
    std::int64_t step = 0;
    ClassPredictions predictions;
};

/// It holds no names and no texts: its sources read those of the few that are shown.
struct VerdictList {
    std::vector<VerdictSource> sources;
    std::vector<Verdict> verdicts;
};

/// With several labels an example, `thresholds` leave out the classes that the model got right; nothing if that is all
/// of them. Also nothing where the probabilities are NaN.
std::optional<Verdict> verdictOn(const ScoredExample& example, std::span<const float> thresholds = {});

/// The predicted class; with several labels an example, "also Rain" or "not Rain".
std::string describeOpinion(const Verdict& verdict, std::span<const std::string> classes);

// Both are the most confident first, and then as in the data.

VerdictList listMistakes(const VerdictSource& source, const Job& job);
/// The examples in one cell of the confusion matrix.
VerdictList listCell(const VerdictSource& source, int label, int predicted, const Job& job);

} // namespace headroom
