#include "metrics/Ladder.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace headroom {
namespace {

/// Two neighbouring floats have none between them.
float between(float higher, float lower)
{
    const float middle = std::midpoint(higher, lower);
    return middle > lower ? middle : higher;
}

} // namespace

void Ladder::sort()
{
    std::ranges::sort(m_rungs, std::greater(), &Rung::score);
}

void Ladder::addNegative(float score)
{
    const auto tied = std::ranges::equal_range(m_rungs, score, std::greater(), &Rung::score);
    m_halfWins += (2 * (tied.begin() - m_rungs.begin())) + std::ssize(tied);
    ++m_negatives;
    if (tied.begin() != m_rungs.end()) {
        ++tied.begin()->negatives;
        tied.begin()->ties += tied.empty() ? 0 : 1;
    }
    if (tied.begin() != m_rungs.begin()) {
        float& next = std::prev(tied.begin())->nextNegative;
        next = std::max(next, score);
    }
}

ClassRanking Ladder::ranking() const
{
    if (m_rungs.empty()) {
        return {};
    }
    const auto positives = static_cast<double>(m_rungs.size());
    ClassRanking result;
    if (m_negatives > 0) {
        result.rocAuc = static_cast<double>(m_halfWins) / (2 * positives * static_cast<double>(m_negatives));
    }
    double precisions = 0;
    double bestF1 = 0;
    double wrong = 0;
    for (std::size_t count = 1, counted = 0; count <= m_rungs.size(); ++count) {
        const Rung& rung = m_rungs[count - 1];
        wrong += static_cast<double>(rung.negatives);
        const bool isLast = count == m_rungs.size();
        if (!isLast && m_rungs[count].score == rung.score) {
            continue;
        }
        const auto right = static_cast<double>(count);
        precisions += static_cast<double>(count - counted) * right / (right + wrong);
        counted = count;
        if (const double f1 = 2 * right / (right + wrong + positives); f1 > bestF1) {
            bestF1 = f1;
            result.bestThreshold = between(rung.score, std::max(rung.nextNegative, isLast ? 0 : m_rungs[count].score));
        }
    }
    result.averagePrecision = precisions / positives;
    return result;
}

std::vector<Ladder::Level> Ladder::levels() const
{
    std::vector<Level> all;
    Level level;
    for (const Rung& rung : m_rungs) {
        if (all.empty() || rung.score != level.score) {
            level.score = rung.score;
            level.negatives += rung.negatives;
            level.negativesAbove = level.negatives - rung.ties;
            all.emplace_back();
        }
        ++level.positives;
        all.back() = level;
    }
    return all;
}

std::vector<Ladder> laddersOf(const PredictionReader& predictions, const Job& job)
{
    std::vector<Ladder> ladders(predictions.classes());
    bool hasNan = false;
    predictions.forEach([&](const ScoredExample& example) {
        job.throwIfStopped();
        for (int label = 0; label < predictions.classes(); ++label) {
            hasNan = hasNan || std::isnan(example.probabilities[label]);
            if (example.has(label)) {
                ladders[label].addPositive(example.probabilities[label]);
            }
        }
    });
    if (hasNan) {
        return std::vector<Ladder>(ladders.size());
    }

    std::ranges::for_each(ladders, &Ladder::sort);
    predictions.forEach([&](const ScoredExample& example) {
        job.throwIfStopped();
        for (int label = 0; label < predictions.classes(); ++label) {
            if (!example.has(label)) {
                ladders[label].addNegative(example.probabilities[label]);
            }
        }
    });
    return ladders;
}

} // namespace headroom
