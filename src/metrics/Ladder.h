#pragma once

#include "core/Job.h"
#include "metrics/Ranking.h"

#include <cstdint>
#include <vector>

namespace headroom {

/// How one class's probability orders the examples. Only the positives, those of the class, are kept. Each negative is
/// counted against the first positive that does not outrank it.
class Ladder {
public:
    /// A score that some positive has, and the examples that reach it.
    struct Level {
        float score = 0;
        std::int64_t positives = 0;
        std::int64_t negatives = 0;
        std::int64_t negativesAbove = 0; ///< without those that tie with it
    };

    void addPositive(float score) { m_rungs.push_back({.score = score}); }
    /// Between the last positive and the first negative.
    void sort();
    void addNegative(float score);

    std::int64_t positives() const { return std::ssize(m_rungs); }
    std::int64_t negatives() const { return m_negatives; }
    ClassRanking ranking() const;
    /// From the highest score down.
    std::vector<Level> levels() const;

private:
    struct Rung {
        float score = 0;
        float nextNegative = 0;      ///< the highest of those below it and not below the next rung
        std::uint32_t negatives = 0; ///< those that are at least as high as it, and lower than the rung above
        std::uint32_t ties = 0;      ///< those of them that are just as high
    };

    std::vector<Rung> m_rungs;
    std::int64_t m_halfWins = 0; ///< of the positives, over all (positive, negative) pairs
    std::int64_t m_negatives = 0;
};

/// One for each class; all empty if any probability is NaN. Reads the file twice.
std::vector<Ladder> laddersOf(const PredictionReader& predictions, const Job& job);

} // namespace headroom
