#include "metrics/Ranking.h"

#include "metrics/Ladder.h"

#include <algorithm>

namespace headroom {

std::vector<ClassRanking> rankClasses(const PredictionReader& predictions)
{
    std::vector<ClassRanking> rankings(predictions.classes());
    std::ranges::transform(laddersOf(predictions, {}), rankings.begin(), &Ladder::ranking);
    return rankings;
}

std::optional<double> meanOf(std::span<const ClassRanking> classes, std::optional<double> ClassRanking::* figure)
{
    double sum = 0;
    int defined = 0;
    for (const ClassRanking& each : classes) {
        sum += (each.*figure).value_or(0);
        defined += (each.*figure).has_value() ? 1 : 0;
    }
    return defined > 0 ? std::optional(sum / defined) : std::nullopt;
}

} // namespace headroom
