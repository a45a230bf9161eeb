#include "metrics/Interval.h"

#include "metrics/Metric.h"

#include <algorithm>
#include <cmath>

namespace headroom {

std::optional<Interval> wilsonInterval(double share, double trials)
{
    constexpr double Deviations = 1.959963984540054;
    if (trials <= 0) {
        return std::nullopt;
    }
    const double pull = Deviations * Deviations / trials;
    const double centre = share + (pull / 2);
    const double reach = std::sqrt((pull * share * (1 - share)) + (pull * pull / 4));
    return Interval{.low = std::max((centre - reach) / (1 + pull), 0.0),
                    .high = std::min((centre + reach) / (1 + pull), 1.0)};
}

std::optional<Interval> middleOf(std::vector<double> scores)
{
    constexpr double Rounding = 1e-9;
    if (scores.empty()) {
        return std::nullopt;
    }
    std::ranges::sort(scores);
    const std::size_t tail = scores.size() / 40;
    const Interval middle{.low = scores[tail], .high = scores[scores.size() - 1 - tail]};
    return middle.high - middle.low > Rounding ? std::optional(middle) : std::nullopt;
}

std::string formatInterval(std::string_view metric, Interval interval)
{
    std::string low = formatScore(metric, interval.low);
    std::erase(low, '%');
    return low + "–" + formatScore(metric, interval.high);
}

void addInterval(Intervals& intervals, std::string_view metric, std::optional<Interval> interval)
{
    if (interval) {
        intervals.emplace(metric, *interval);
    }
}

} // namespace headroom
