#pragma once

#include "core/Engine.h"
#include "engine/model/Loading.h"
#include "engine/tasks/Classification.h"
#include "tests/support/ExpectError.h"
#include "tests/support/ExpectText.h"
#include "tests/support/RunEvents.h"

#include <QString>

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace headroom::test {

using Tensors = std::map<std::string, at::Tensor>;

/// The tiny AST's own input length, at which a run keeps all its shapes.
inline constexpr double TinySeconds = 0.475;

/// The device that HEADROOM_TEST_DEVICE names, else the CPU.
c10::Device testDevice();
Engine& engine();

/// Changes to any tiny model's config that turn all its randomness on.
Json withDropout(double layerDrop = 0.2);

/// Adds a `name` column with a row for each tiny model of tests/reference/make_model_fixtures.py.
void addTinyModelRows();
std::filesystem::path tinyFolder(const QString& name);
/// Six clips in three classes.
std::filesystem::path tinyClips();

/// A copy of a tiny model at `to`, with its config and tensors changed.
std::filesystem::path editedModel(const QString& name, const std::filesystem::path& to, const Json& configChanges,
                                  const std::function<void(Tensors&)>& edit = {});
/// Likewise of any model folder.
std::filesystem::path editedCopy(const std::filesystem::path& folder, const std::filesystem::path& to,
                                 const Json& configChanges, const std::function<void(Tensors&)>& edit = {});

/// Headroom saves weight norm's tensors under their older names.
std::string asTransformersSpellsIt(std::string name);

Tensors readTensors(const std::filesystem::path& file);
Tensors weightsOf(const Checkpoint& checkpoint);
Tensors lastWeights(const std::filesystem::path& run);
/// The L2 norm of their difference; with no `second`, of the first.
double distance(const Tensors& first, const Tensors& second = {});
double largestDifference(const at::Tensor& first, const at::Tensor& second);
/// Infinite if their names differ.
double largestDifference(const Tensors& first, const Tensors& second);

/// Of the trainable ones, as files would hold them; zeros where there is none.
Tensors gradientsOf(const ParameterStore& parameters);
/// The one that lies farthest from that wanted, and how far, as a share of the wanted one's norm.
std::pair<std::string, double> worstGradient(const Tensors& gradients, const Tensors& wanted);
/// Zeroes each matrix in turn, and names the first for which `fails` is false. Empty if there is none.
std::string matrixThatCanBeZeroed(const ParameterStore& parameters, const std::function<bool()>& fails);

/// A model folder, loaded as a run would, with every weight trainable.
struct LoadedModel {
    explicit LoadedModel(const std::filesystem::path& folder, const Options& options = {},
                         HeadPolicy head = HeadPolicy::Reuse);

    /// tinyClips(), through its recipe.
    std::vector<PreparedExample> clips() const;
    PreparedExample example(std::span<const float> samples) const;
    /// In host memory, with no gradient.
    at::Tensor logits(Examples examples, const Pass& pass = {}) const;
    Tensors gradients() const { return gradientsOf(model->parameters()); }

    ModelSource source;
    std::unique_ptr<AudioClassifier> model;
    std::unique_ptr<Classification> task;
    std::vector<Notice> notices;
};

/// For training `model` on all of tinyClips(), on one thread, into `output`.
Options tinyRun(const std::filesystem::path& model, const std::filesystem::path& output, const Options& changes = {});
RunSummary train(const Options& options);
RunSummary resume(const std::filesystem::path& run, const Options& changes = {});

/// For evaluating or predicting with `model`, on one thread.
Options forModel(const std::filesystem::path& model, const Options& changes = {});
std::vector<Prediction> predict(const Options& options, const std::vector<std::filesystem::path>& inputs);

std::vector<std::int64_t> checkpointSteps(const std::filesystem::path& run);

} // namespace headroom::test
