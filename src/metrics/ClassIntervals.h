#pragma once

#include "metrics/Interval.h"
#include "metrics/PredictionFile.h"

#include <span>

namespace headroom {

/// For accuracy, precision, recall, f1, roc_auc and, with several labels an example, map; `thresholds` then has one
/// for each class. Each but accuracy's is Wilson's interval for a share that varies as much as the score does, by the
/// delta method. Reads the file four times, and holds no probabilities but those of the true labels.
Intervals classIntervals(const PredictionReader& predictions, std::span<const float> thresholds, const Job& job);

} // namespace headroom
