#include "engine/tasks/Classification.h"

#include "core/Error.h"
#include "core/Presets.h"
#include "engine/model/SequenceModels.h"
#include "engine/nn/Placement.h"
#include "engine/tasks/ClipScorers.h"

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

namespace headroom {
namespace {

double parseWeight(const std::string& text)
{
    double weight = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), weight);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(weight) || weight <= 0) {
        throw badInput("class_weights should be `balanced` or positive numbers, but holds `{}`.", text);
    }
    return weight;
}

} // namespace

std::vector<double> classWeights(const Options& options, std::span<const std::int64_t> counts)
{
    const std::vector<std::string> given = options.list("class_weights");
    std::vector<double> weights(counts.size(), 1.0);
    if (given.size() == 1 && given.front() == "balanced") {
        const auto present = std::ranges::count_if(counts, [](std::int64_t count) { return count > 0; });
        const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
        std::ranges::transform(counts, weights.begin(), [&](std::int64_t count) {
            return count > 0 ? total / static_cast<double>(present * count) : 1.0;
        });
    } else if (given.size() == counts.size()) {
        std::ranges::transform(given, weights.begin(), parseWeight);
    } else if (!given.empty()) {
        throw badInput("class_weights should be `balanced`, or one number for each of the {} classes, but has {}.",
                       counts.size(), given.size());
    }
    return weights;
}

std::unique_ptr<Classification> makeClassification(const Model& model, const ModelRequest& request,
                                                   std::span<const std::int64_t> counts)
{
    const Options& options = request.options;
    LabelRules rules{.multiLabel = request.multiLabel};
    if (const std::optional<double> threshold = options.optionalNumber("threshold")) {
        rules.thresholds.assign(counts.size(), static_cast<float>(*threshold));
    }
    const auto* const reused = reusesBackbone(options) ? dynamic_cast<const AudioClassifier*>(&model) : nullptr;
    return std::make_unique<Classification>(
        model, classWeights(options, counts), options.number("label_smoothing_factor"), std::move(rules),
        reused != nullptr ? std::make_unique<FrozenBackbone>(*reused, request.config) : nullptr);
}

Classification::Classification(const Model& model, std::vector<double> classWeights, double labelSmoothing,
                               LabelRules rules, std::unique_ptr<FrozenBackbone> backbone)
    : m_model(model)
    , m_weights(std::move(classWeights))
    , m_smoothing(labelSmoothing)
    , m_rules(std::move(rules))
    , m_backbone(std::move(backbone))
{
}

at::Tensor Classification::logits(Examples examples, const Pass& pass) const
{
    if (const auto* reader = dynamic_cast<const TextClassifier*>(&m_model)) {
        return reader->logits(tokensOf(examples, &PreparedExample::tokens), pass);
    }
    const auto& listener = dynamic_cast<const AudioClassifier&>(m_model);
    if (m_backbone) {
        return listener.head(m_backbone->pool(examples));
    }
    pass.seedDropout(0, m_model.device());
    return listener.head(listener.pool(inputsOf(examples, m_model.device()), pass));
}

at::Tensor Classification::outputs(Examples examples) const
{
    const at::NoGradGuard noGradients;
    const at::Tensor raw = logits(examples, {});
    return m_rules.multiLabel ? raw : raw.log_softmax(1);
}

at::Tensor Classification::lossSum(Examples examples, const Pass& pass) const
{
    if (m_rules.multiLabel) {
        return binaryLossSum(examples, pass);
    }
    const auto classes = static_cast<int>(m_weights.size());
    std::vector<float> targets;
    targets.reserve(examples.size() * classes);
    for (const PreparedExample& example : examples) {
        for (int label = 0; label < classes; ++label) {
            const double smoothed = ((1 - m_smoothing) * example.target.shareOf(label)) + (m_smoothing / classes);
            targets.push_back(static_cast<float>(m_weights[label] * smoothed));
        }
    }
    return -logits(examples, pass).log_softmax(1).flatten().mul(sendTo(m_model.device(), at::tensor(targets))).sum();
}

at::Tensor Classification::binaryLossSum(Examples examples, const Pass& pass) const
{
    std::vector<float> present;
    std::vector<float> absent;
    for (const PreparedExample& example : examples) {
        for (int label = 0; label < std::ssize(m_weights); ++label) {
            const double smoothed = ((1 - m_smoothing) * example.target.shareOf(label)) + (m_smoothing / 2);
            present.push_back(static_cast<float>(m_weights[label] * smoothed));
            absent.push_back(static_cast<float>(1 - smoothed));
        }
    }
    const at::Tensor raw = logits(examples, pass).flatten();
    const auto term = [&](const at::Tensor& signedLogits, const std::vector<float>& weights) {
        return at::softplus(signedLogits).mul(sendTo(m_model.device(), at::tensor(weights))).sum();
    };
    return term(-raw, present) + term(raw, absent);
}

double Classification::lossCount(Examples examples) const
{
    if (m_rules.multiLabel) {
        return static_cast<double>(examples.size() * m_weights.size());
    }
    double count = 0;
    for (const PreparedExample& example : examples) {
        for (int label = 0; label < std::ssize(m_weights); ++label) {
            count += m_weights[label] * example.target.shareOf(label);
        }
    }
    return count;
}

std::unique_ptr<Scorer> Classification::scorer(const std::filesystem::path& predictions) const
{
    return makeClipScorer(*this, static_cast<int>(m_weights.size()), m_rules, predictions);
}

} // namespace headroom
