#pragma once

#include "core/Engine.h"
#include "data/Batches.h"
#include "engine/nn/Packed.h"
#include "engine/nn/Pass.h"

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

namespace headroom {

class Model;
struct ModelRequest;

using Examples = std::span<const PreparedExample>;

/// One evaluation. It keeps counts, not examples.
class Scorer {
public:
    Scorer() = default;
    virtual ~Scorer() = default;
    Scorer(const Scorer&) = delete;
    Scorer& operator=(const Scorer&) = delete;

    /// In their stream's order. If memory runs out, none of them has been counted.
    virtual void add(Examples examples) = 0;
    /// Every metric is undefined if the model's outputs were not finite.
    virtual Evaluation result() = 0;

    /// In place of result(), where it has scored one rank's part: completes its file, and gives the sums that the file
    /// lacks.
    virtual Json finishPart() = 0;
    /// Counts such a part's examples as if they had been added here.
    virtual void merge(const Json& sums, const std::filesystem::path& predictions) = 0;
};

/// With the loss among them, and all undefined if that is not finite.
Scores withLoss(Scores scores, double loss);

/// What a model is trained to do. The loop knows nothing else about it.
class Task {
public:
    Task() = default;
    virtual ~Task() = default;
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;

    /// A batch's loss is the sum over its micro-batches, divided by the count of the whole: so splitting it changes
    /// nothing, and a short batch weighs its examples as a full one does. A count of 0 leaves nothing to learn.
    virtual at::Tensor lossSum(Examples examples, const Pass& pass) const = 0;
    virtual double lossCount(Examples examples) const = 0;

    /// Per-example results go to `predictions`, unless that is empty.
    virtual std::unique_ptr<Scorer> scorer(const std::filesystem::path& predictions) const = 0;
    /// Makes the tensors that a scorer would at worst, and reads none of their values.
    virtual void rehearseScoring(Examples examples) const = 0;
};

/// What a run trains its loaded model, which must outlive it, to do. `counts` are the training examples, or pixels, of
/// each class.
std::unique_ptr<Task> makeTask(const Model& model, const ModelRequest& request, std::span<const std::int64_t> counts);

/// An example's sound, on a device.
at::Tensor inputOf(const PreparedExample& example, at::Device device);
std::vector<at::Tensor> inputsOf(Examples examples, at::Device device);
/// `side` is &PreparedExample::tokens or &PreparedExample::targetTokens.
PackedTokens tokensOf(Examples examples, std::vector<std::int64_t> PreparedExample::* side);

} // namespace headroom
