#include "metrics/ClassCurve.h"

#include "metrics/Ladder.h"

#include <algorithm>

namespace headroom {
namespace {

constexpr float Stretches = 128;

/// Every point at which the ROC curve may turn.
std::vector<OperatingPoint> cornersOf(const Ladder& ladder)
{
    const auto share = [](std::int64_t part, std::int64_t whole) {
        return static_cast<float>(static_cast<double>(part) / static_cast<double>(std::max<std::int64_t>(whole, 1)));
    };
    std::vector<OperatingPoint> points(1);
    std::int64_t reached = 0;
    const auto add = [&](std::int64_t positives, std::int64_t negatives) {
        if (positives + negatives > reached) {
            reached = positives + negatives;
            points.push_back({.recall = share(positives, ladder.positives()),
                              .falseAlarms = share(negatives, ladder.negatives()),
                              .precision = share(positives, reached)});
        }
    };
    std::int64_t found = 0;
    for (const Ladder::Level& level : ladder.levels()) {
        add(found, level.negativesAbove);
        found = level.positives;
        add(found, level.negatives);
    }
    add(found, ladder.negatives());
    return points;
}

/// Keeps the first and the last of each stretch of the curve's length, so that a long straight keeps both its ends.
std::vector<OperatingPoint> thinned(const std::vector<OperatingPoint>& points)
{
    const auto stretchOf = [&](std::size_t index) {
        return static_cast<int>(Stretches * (points[index].recall + points[index].falseAlarms));
    };
    std::vector<OperatingPoint> kept;
    for (std::size_t index = 0; index < points.size(); ++index) {
        if (index == 0 || index + 1 == points.size() || stretchOf(index - 1) != stretchOf(index + 1)) {
            kept.push_back(points[index]);
        }
    }
    return kept;
}

} // namespace

std::vector<ClassCurve> traceClasses(const PredictionReader& predictions, const Job& job)
{
    std::vector<ClassCurve> curves;
    for (const Ladder& ladder : laddersOf(predictions, job)) {
        curves.push_back(
            {.areas = ladder.ranking(),
             .points = ladder.positives() > 0 ? thinned(cornersOf(ladder)) : std::vector<OperatingPoint>()});
    }
    return curves;
}

} // namespace headroom
