#include "engine/tasks/Task.h"

#include "engine/nn/Placement.h"
#include "engine/tasks/Classification.h"
#include "engine/tasks/Segmentation.h"
#include "engine/tasks/Writing.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <cmath>

namespace headroom {

Scores withLoss(Scores scores, double loss)
{
    scores["loss"] = loss;
    if (!std::isfinite(loss)) {
        for (auto& [name, value] : scores) {
            value.reset();
        }
    }
    return scores;
}

std::unique_ptr<Task> makeTask(const Model& model, const ModelRequest& request, std::span<const std::int64_t> counts)
{
    if (infoOf(request.task).classifies) {
        return makeClassification(model, request, counts);
    }
    if (infoOf(request.task).segments) {
        return std::make_unique<Segmentation>(model, request, counts);
    }
    return makeWriting(model, request);
}

at::Tensor inputOf(const PreparedExample& example, at::Device device)
{
    const Features& features = example.input;
    if (device.is_meta()) {
        return at::empty({features.frames, features.width}, device); // a dry run's examples have sizes alone
    }
    const at::Tensor input = at::empty({features.frames, features.width});
    std::ranges::copy(features.values, input.data_ptr<float>());
    return sendTo(device, input);
}

std::vector<at::Tensor> inputsOf(Examples examples, at::Device device)
{
    std::vector<at::Tensor> inputs;
    inputs.reserve(examples.size());
    for (const PreparedExample& example : examples) {
        inputs.push_back(inputOf(example, device));
    }
    return inputs;
}

PackedTokens tokensOf(Examples examples, std::vector<std::int64_t> PreparedExample::* side)
{
    PackedTokens tokens;
    for (const PreparedExample& example : examples) {
        tokens.add(example.*side);
    }
    return tokens;
}

} // namespace headroom
