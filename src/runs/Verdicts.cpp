#include "runs/Verdicts.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

namespace headroom {
namespace {

std::optional<Verdict> mostDisputed(const ScoredExample& example, std::span<const float> thresholds)
{
    std::optional<Verdict> worst;
    for (int label = 0; label < std::ssize(example.probabilities); ++label) {
        const float probability = example.probabilities[label];
        const bool isGiven = example.has(label);
        const bool isRight = !thresholds.empty() && (probability >= thresholds[label]) == isGiven;
        const float belief = isGiven ? probability : 1 - probability;
        if (!isRight && !std::isnan(belief) && (!worst || belief < worst->labelProbability)) {
            worst = {.row = example.row,
                     .label = isGiven ? label : NoClass,
                     .predicted = isGiven ? NoClass : label,
                     .labelProbability = belief,
                     .confidence = 1 - belief};
        }
    }
    return worst;
}

VerdictList listWhere(const VerdictSource& source, const std::function<bool(const Verdict&)>& isWanted, const Job& job)
{
    VerdictList list{.sources = {source}};
    source.predictions.reader->forEach([&](const ScoredExample& example) {
        job.throwIfStopped();
        if (const auto verdict = verdictOn(example, source.predictions.thresholds); verdict && isWanted(*verdict)) {
            list.verdicts.push_back(*verdict);
        }
    });
    // A float rounds to 1 long before its rival rounds to 0.
    std::ranges::sort(list.verdicts, {}, [](const Verdict& verdict) {
        return std::tuple(-verdict.confidence, verdict.labelProbability, verdict.row);
    });
    return list;
}

} // namespace

std::optional<Verdict> verdictOn(const ScoredExample& example, std::span<const float> thresholds)
{
    if (!example.truths.empty()) {
        return mostDisputed(example, thresholds);
    }
    const int predicted = example.predicted();
    const Verdict verdict{.row = example.row,
                          .label = example.label,
                          .predicted = predicted,
                          .labelProbability = example.probabilities[example.label],
                          .confidence = example.probabilities[predicted]};
    return std::isnan(verdict.labelProbability + verdict.confidence) ? std::nullopt : std::optional(verdict);
}

std::string describeOpinion(const Verdict& verdict, std::span<const std::string> classes)
{
    if (verdict.predicted == NoClass) {
        return "not " + classes[verdict.label];
    }
    return (verdict.label == NoClass ? "also " : "") + classes[verdict.predicted];
}

VerdictList listMistakes(const VerdictSource& source, const Job& job)
{
    return listWhere(source, [](const Verdict& verdict) { return verdict.label != verdict.predicted; }, job);
}

VerdictList listCell(const VerdictSource& source, int label, int predicted, const Job& job)
{
    return listWhere(
        source, [=](const Verdict& verdict) { return verdict.label == label && verdict.predicted == predicted; }, job);
}

} // namespace headroom
