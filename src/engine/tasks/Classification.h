#pragma once

#include "core/Options.h"
#include "engine/model/Family.h"
#include "engine/tasks/FrozenBackbone.h"
#include "engine/tasks/Task.h"
#include "metrics/LabelRules.h"

#include <vector>

namespace headroom {

/// The weight of each class in the loss, from `class_weights` and the training examples that each class has.
/// Throws BadInput if a list does not fit.
std::vector<double> classWeights(const Options& options, std::span<const std::int64_t> counts);

/// One label an example, by softmax and cross-entropy; or several, by a sigmoid and a binary cross-entropy for each
/// class, whose weight then multiplies its positive term.
class Classification final : public Task {
public:
    /// The model is an AudioClassifier or a TextClassifier, and must outlive it.
    Classification(const Model& model, std::vector<double> classWeights, double labelSmoothing = 0,
                   LabelRules rules = {}, std::unique_ptr<FrozenBackbone> backbone = nullptr);

    at::Tensor lossSum(Examples examples, const Pass& pass) const override;
    double lossCount(Examples examples) const override;
    std::unique_ptr<Scorer> scorer(const std::filesystem::path& predictions) const override;
    void rehearseScoring(Examples examples) const override { outputs(examples); }

    /// [examples, classes], with no gradient: log probabilities, or with several labels an example, logits.
    at::Tensor outputs(Examples examples) const;
    /// [examples, classes], on the model's device.
    at::Tensor logits(Examples examples, const Pass& pass) const;

private:
    at::Tensor binaryLossSum(Examples examples, const Pass& pass) const;

    const Model& m_model;
    std::vector<double> m_weights;
    double m_smoothing;
    LabelRules m_rules;
    std::unique_ptr<FrozenBackbone> m_backbone; ///< if there is one, it stands in for the model's
};

/// As makeTask().
std::unique_ptr<Classification> makeClassification(const Model& model, const ModelRequest& request,
                                                   std::span<const std::int64_t> counts);

} // namespace headroom
