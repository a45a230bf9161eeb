#include "metrics/ClassificationMetrics.h"

#include "metrics/ConfusionMatrix.h"
#include "metrics/PredictionFile.h"
#include "metrics/Ranking.h"

#include <stdexcept>

namespace headroom {

struct ClassificationMetrics::State {
    ConfusionMatrix confusion;
    PredictionWriter writer;
    std::optional<PredictionReader> reader; ///< once the file is complete
};

ClassificationMetrics::ClassificationMetrics(int classes, const std::filesystem::path& predictions)
    : m_state(std::make_unique<State>(ConfusionMatrix(classes), PredictionWriter(classes, predictions)))
{
}

ClassificationMetrics::~ClassificationMetrics() = default;

void ClassificationMetrics::add(std::int64_t row, int label, std::span<const float> probabilities)
{
    if (m_state->reader) {
        throw std::logic_error("An example was added to an evaluation that is complete.");
    }
    const ScoredExample prediction{.row = row, .label = label, .probabilities = probabilities};
    m_state->writer.add(prediction);
    m_state->confusion.add(label, prediction.predicted());
}

void ClassificationMetrics::merge(const PredictionReader& part)
{
    part.forEach([this](const ScoredExample& each) { add(each.row, each.label, each.probabilities); });
}

const PredictionReader& ClassificationMetrics::finish()
{
    std::optional<PredictionReader>& reader = m_state->reader;
    return reader ? *reader : reader.emplace(m_state->writer.finish());
}

Scores ClassificationMetrics::result()
{
    // With two classes the area is that of class 1; with more, the mean of each class in the truth against the rest.
    const std::vector<ClassRanking> rankings = rankClasses(finish());
    Scores scores = scoresOf(m_state->confusion.macro());
    scores["accuracy"] = m_state->confusion.accuracy();
    scores["roc_auc"] = rankings.size() == 2 ? rankings[1].rocAuc : meanOf(rankings, &ClassRanking::rocAuc);
    return scores;
}

} // namespace headroom
