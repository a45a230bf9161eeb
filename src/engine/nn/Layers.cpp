#include "engine/nn/Layers.h"

#include "engine/nn/Lora.h"
#include "engine/nn/Products.h"

#include <ATen/ATen.h>

namespace headroom {

using Role = Parameter::Role;

at::Tensor activate(const at::Tensor& input, Activation activation)
{
    switch (activation) {
    case Activation::Relu:
        return at::relu(input);
    case Activation::Gelu:
        return at::gelu(input);
    case Activation::GeluTanh:
        return at::gelu(input, "tanh");
    case Activation::Silu:
        return at::silu(input);
    case Activation::None:
        break;
    }
    return input;
}

at::Tensor valueOf(const Parameter* parameter)
{
    return parameter != nullptr ? parameter->value : at::Tensor();
}

Linear::Linear(const Scope& scope, std::int64_t inputs, std::int64_t outputs, Init init, bool bias)
    : m_weight(&scope.declare("weight", {outputs, inputs}, init))
    , m_bias(bias ? &scope.declare("bias", {outputs}, Init::constant(0), Role::Offset) : nullptr)
{
    m_weight->takesAdapter = scope.isAdaptable();
}

void Linear::omitBias(Part part)
{
    m_omittedPart = part;
    m_bias->shape[0] -= m_bias->shape[0] / part.of;
    m_bias->fileNames.erase(m_bias->fileNames.begin() + part.index);
}

at::Tensor Linear::bias() const
{
    if (m_omittedPart) {
        std::vector<at::Tensor> parts = m_bias->value.chunk(m_omittedPart->of - 1);
        parts.insert(parts.begin() + m_omittedPart->index, at::zeros_like(parts.front()));
        return at::cat(parts);
    }
    if (m_bias == nullptr || !m_heldPart || !m_bias->isTrainable()) {
        return valueOf(m_bias);
    }
    std::vector<at::Tensor> parts = m_bias->value.chunk(m_heldPart->of);
    parts[m_heldPart->index] = parts[m_heldPart->index].detach();
    return at::cat(parts);
}

at::Tensor Linear::operator()(const at::Tensor& input, const Pass& pass) const
{
    const at::Tensor lowered = pass.lower(input);
    at::Tensor output = project(lowered, pass.lower(m_weight->value), pass.lower(bias()));
    if (const Parameter::Adapter& adapter = m_weight->adapter; adapter.down != nullptr) {
        const at::Tensor narrow = project(lowered, pass.lower(adapter.down->value));
        output = at::add(output, project(narrow * adapter.scale, pass.lower(upMatrixOf(*m_weight))));
    }
    return output;
}

Affine::Affine(const Scope& scope, std::int64_t width, bool hasBias)
    : weight(&scope.declare("weight", {width}, Init::constant(1), Role::Offset))
    , bias(hasBias ? &scope.declare("bias", {width}, Init::constant(0), Role::Offset) : nullptr)
{
}

LayerNorm::LayerNorm(const Scope& scope, std::int64_t width, double epsilon, Kind kind)
    : m_affine(scope, width, kind == Kind::Centred)
    , m_epsilon(epsilon)
{
}

at::Tensor LayerNorm::operator()(const at::Tensor& input) const
{
    if (m_affine.bias == nullptr) {
        return at::rms_norm(input.to(at::kFloat), m_affine.weight->shape, m_affine.weight->value, m_epsilon);
    }
    return at::layer_norm(input.to(at::kFloat), m_affine.weight->shape, m_affine.weight->value, m_affine.bias->value,
                          m_epsilon);
}

BatchNorm::BatchNorm(const Scope& scope, std::int64_t channels)
    : m_affine(scope, channels)
    , m_mean(&scope.declare("running_mean", {channels}, Init::constant(0), Role::Statistic))
    , m_variance(&scope.declare("running_var", {channels}, Init::constant(1), Role::Statistic))
    , m_batches(&scope.declare("num_batches_tracked", {}, Init::constant(0), Role::Counter))
{
}

at::Tensor BatchNorm::operator()(const at::Tensor& input, const Pass& pass) const
{
    constexpr double Momentum = 0.1;
    constexpr double Epsilon = 1e-5;
    // One value a channel, as from a last batch of one short clip, has no variance to learn from.
    const bool learning = pass.training && m_affine.weight->isTrainable() && input.numel() > input.size(1);
    const bool counted = learning && pass.replaying; // by the segment's first run
    if (learning && !counted) {
        m_batches->value.add_(1);
    }
    return at::batch_norm(input, m_affine.weight->value, m_affine.bias->value, valueOf(counted ? nullptr : m_mean),
                          valueOf(counted ? nullptr : m_variance), learning, Momentum, Epsilon, /*cudnn_enabled=*/true);
}

} // namespace headroom
