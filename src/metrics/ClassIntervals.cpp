// An example's influence on a score is the score's slope in that example's weight. The squares of all the influences
// add up to the score's variance. For ROC AUC, this is DeLong's method.

#include "metrics/ClassIntervals.h"

#include "metrics/Ladder.h"

#include <algorithm>
#include <array>
#include <functional>

namespace headroom {
namespace {

constexpr auto Metrics = std::to_array<std::string_view>({"precision", "recall", "f1", "roc_auc", "map"});
enum Figure : std::uint8_t { Precision, Recall, F1, RocAuc, AveragePrecision };
using Figures = std::array<double, Metrics.size()>;

double over(double part, std::int64_t whole)
{
    return whole == 0 ? 0 : part / static_cast<double>(whole);
}

/// One class's figures, and any example's influence on them.
class ClassInfluence {
public:
    ClassInfluence(const ClassScores& scores, const Ladder& ladder)
        : m_scores(scores)
        , m_ranking(ladder.ranking())
        , m_negatives(ladder.negatives())
        , m_levels(ladder.levels())
        , m_slopes(m_levels.size() + 1)
    {
        for (std::size_t index = m_levels.size(); index-- > 0;) {
            const Ladder::Level& level = m_levels[index];
            const std::int64_t reached = level.positives + level.negatives;
            const double weight = over(static_cast<double>(level.positives - positivesAbove(index)), reached * reached);
            m_slopes[index] = {.gain = m_slopes[index + 1].gain + (weight * static_cast<double>(level.negatives)),
                               .loss = m_slopes[index + 1].loss + (weight * static_cast<double>(level.positives))};
        }
    }

    /// Nothing where the class has no part in the macro average.
    std::optional<double> value(Figure figure) const
    {
        if (figure >= RocAuc) {
            return figure == RocAuc ? m_ranking.rocAuc : m_ranking.averagePrecision;
        }
        const std::array ratios{m_scores.precision, m_scores.recall, m_scores.f1};
        return m_scores.support + m_scores.predicted > 0 ? std::optional(ratios.at(figure)) : std::nullopt;
    }

    Figures of(bool isTrue, bool isPredicted, float score) const
    {
        const double truth = isTrue ? 1 : 0;
        const double guess = isPredicted ? 1 : 0;
        Figures influence{
            over(guess * (truth - m_scores.precision), m_scores.predicted),
            over(truth * (guess - m_scores.recall), m_scores.support),
            over((2 * truth * guess) - (m_scores.f1 * (truth + guess)), m_scores.support + m_scores.predicted)};
        if (m_levels.empty()) {
            return influence;
        }
        const auto index = static_cast<std::size_t>(
            std::ranges::lower_bound(m_levels, score, std::greater(), &Ladder::Level::score) - m_levels.begin());
        const double area = m_ranking.rocAuc.value_or(1);
        if (isTrue) {
            const Ladder::Level& level = m_levels[index];
            const double won = 1 - over(static_cast<double>(level.negativesAbove + level.negatives) / 2, m_negatives);
            const double precision = over(static_cast<double>(level.positives), level.positives + level.negatives);
            influence[RocAuc] = over(won - area, m_scores.support);
            influence[AveragePrecision] =
                over(precision - m_ranking.averagePrecision.value_or(0) + m_slopes[index].gain, m_scores.support);
        } else {
            const bool isTied = index < m_levels.size() && m_levels[index].score == score;
            const auto halves = static_cast<double>(positivesAbove(index) + positivesAbove(index + (isTied ? 1 : 0)));
            influence[RocAuc] = over(over(halves / 2, m_scores.support) - area, m_negatives);
            influence[AveragePrecision] = over(-m_slopes[index].loss, m_scores.support);
        }
        return influence;
    }

private:
    /// How the precisions of the positives, from a level down, change with one more positive or negative above them.
    struct Slopes {
        double gain = 0;
        double loss = 0;
    };

    std::int64_t positivesAbove(std::size_t index) const { return index == 0 ? 0 : m_levels[index - 1].positives; }

    ClassScores m_scores;
    ClassRanking m_ranking;
    std::int64_t m_negatives;
    std::vector<Ladder::Level> m_levels;
    std::vector<Slopes> m_slopes;
};

/// The classes that a model gives one example.
class Guess {
public:
    Guess(const ScoredExample& example, std::span<const float> thresholds)
        : m_probabilities(example.probabilities)
        , m_thresholds(thresholds)
        , m_likeliest(example.predicted())
    {
    }

    bool has(int label) const
    {
        return m_thresholds.empty() ? label == m_likeliest : m_probabilities[label] >= m_thresholds[label];
    }

private:
    std::span<const float> m_probabilities;
    std::span<const float> m_thresholds;
    int m_likeliest;
};

struct Counts {
    std::vector<ClassScores> classes;
    std::int64_t whollyRight = 0;
};

Counts countGuesses(const PredictionReader& predictions, std::span<const float> thresholds, const Job& job)
{
    Counts counts{.classes = std::vector<ClassScores>(predictions.classes())};
    std::vector<std::int64_t> right(predictions.classes());
    predictions.forEach([&](const ScoredExample& example) {
        job.throwIfStopped();
        const Guess guess(example, thresholds);
        bool allRight = true;
        for (int label = 0; label < predictions.classes(); ++label) {
            counts.classes[label].support += static_cast<int>(example.has(label));
            counts.classes[label].predicted += static_cast<int>(guess.has(label));
            right[label] += static_cast<int>(example.has(label) && guess.has(label));
            allRight = allRight && example.has(label) == guess.has(label);
        }
        counts.whollyRight += static_cast<int>(allRight);
    });
    for (std::size_t label = 0; ClassScores& scores : counts.classes) {
        scores = ClassScores::of(right[label++], scores.support, scores.predicted);
    }
    return counts;
}

/// Of the sums of the classes' figures, from `firstRanked` on for the ROC AUC.
Figures variancesOf(const PredictionReader& predictions, std::span<const float> thresholds,
                    const std::vector<ClassInfluence>& classes, int firstRanked, const Job& job)
{
    Figures variances{};
    predictions.forEach([&](const ScoredExample& example) {
        job.throwIfStopped();
        const Guess guess(example, thresholds);
        Figures sum{};
        for (int label = 0; label < predictions.classes(); ++label) {
            Figures influence = classes[label].of(example.has(label), guess.has(label), example.probabilities[label]);
            influence[RocAuc] = label < firstRanked ? 0 : influence[RocAuc];
            std::ranges::transform(sum, influence, sum.begin(), std::plus());
        }
        std::ranges::transform(variances, sum, variances.begin(),
                               [](double variance, double influence) { return variance + (influence * influence); });
    });
    return variances;
}

std::optional<Interval> macroInterval(std::span<const ClassInfluence> classes, Figure figure, double varianceOfSum)
{
    constexpr double Rounding = 1e-20;
    double sum = 0;
    double count = 0;
    for (const ClassInfluence& each : classes) {
        sum += each.value(figure).value_or(0);
        count += each.value(figure) ? 1 : 0;
    }
    return varianceOfSum > Rounding ? wilsonInterval(sum / count, sum * (count - sum) / varianceOfSum) : std::nullopt;
}

} // namespace

Intervals classIntervals(const PredictionReader& predictions, std::span<const float> thresholds, const Job& job)
{
    const Counts counts = countGuesses(predictions, thresholds, job);
    std::vector<ClassInfluence> classes;
    for (const Ladder& ladder : laddersOf(predictions, job)) {
        classes.emplace_back(counts.classes[classes.size()], ladder);
    }
    // Between two classes, the ROC AUC is that of the second alone.
    const int firstRanked = !predictions.isMultiLabel() && predictions.classes() == 2 ? 1 : 0;
    const Figures variances = variancesOf(predictions, thresholds, classes, firstRanked, job);

    Intervals intervals;
    addInterval(intervals, "accuracy",
                wilsonInterval(over(static_cast<double>(counts.whollyRight), predictions.size()),
                               static_cast<double>(predictions.size())));
    for (const Figure figure : {Precision, Recall, F1, RocAuc, AveragePrecision}) {
        if (figure != AveragePrecision || predictions.isMultiLabel()) {
            const auto averaged = std::span(classes).subspan(figure == RocAuc ? firstRanked : 0);
            addInterval(intervals, Metrics.at(figure), macroInterval(averaged, figure, variances.at(figure)));
        }
    }
    return intervals;
}

} // namespace headroom
