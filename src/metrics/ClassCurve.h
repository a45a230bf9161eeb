#pragma once

#include "core/Job.h"
#include "metrics/Ranking.h"

#include <vector>

namespace headroom {

/// What one threshold on a class's probability gives.
struct OperatingPoint {
    float recall = 0;
    float falseAlarms = 0; ///< the share of the other examples that reach it
    float precision = 1;
};

inline constexpr int MostCurvePoints = 514;

/// A class's ROC and precision-recall curves, against the rest.
struct ClassCurve {
    ClassRanking areas; ///< of the whole curves
    /// From the highest threshold down, thinned so that none left out is 1/128 from one kept, in recall and false
    /// alarms together. Empty for a class with no examples.
    std::vector<OperatingPoint> points;
};

/// One for each class.
std::vector<ClassCurve> traceClasses(const PredictionReader& predictions, const Job& job);

} // namespace headroom
