#include "engine/nn/MixTransformer.h"

#include "engine/nn/Attention.h"
#include "engine/nn/Placement.h"

#include <ATen/ATen.h>

#include <cmath>

namespace headroom {
namespace {

/// Transformers' SegFormer never reads its config's layer_norm_eps.
constexpr double Epsilon = 1e-5;

/// Every pixel attends to a coarser grid of keys.
class ReducedAttention {
public:
    ReducedAttention(const Scope& scope, const MixConfig& config, const MixConfig::Stage& stage)
        : m_attention{.heads = stage.heads, .dropout = config.attentionDropout}
        , m_query(scope.adaptable() / "self.query", stage.width, stage.width, config.init)
        , m_keyValue((scope.adaptable() / "self").fusing("kv", {"key", "value"}), stage.width, 2 * stage.width,
                     config.init)
        , m_output(scope.adaptable() / "output.dense", stage.width, stage.width, config.init)
    {
        m_keyValue.holdBias({.index = 0, .of = 2}); // softmax cancels it
        if (stage.reduction > 1) {
            m_reduction.emplace(Convolution(scope / "self.sr", {.inputs = stage.width,
                                                                .outputs = stage.width,
                                                                .kernel = stage.reduction,
                                                                .stride = stage.reduction}),
                                LayerNorm(scope / "self.layer_norm", stage.width, Epsilon));
        }
    }

    at::Tensor operator()(const at::Tensor& input, const Pass& pass) const
    {
        const at::Tensor coarse = m_reduction ? m_reduction->second(m_reduction->first(input, pass)) : input;
        const auto lengthsOf = [](const at::Tensor& grid) {
            return std::vector(grid.size(0), grid.size(1) * grid.size(2));
        };
        const PackedStates keysValues{.rows = m_keyValue(coarse, pass).flatten(0, 2), .lengths = lengthsOf(coarse)};
        Attention attention = m_attention;
        attention.dropout = pass.training ? attention.dropout : 0;
        return m_output(attention.across(m_query(input, pass).flatten(0, 2), lengthsOf(input), keysValues), pass)
            .view(input.sizes());
    }

private:
    Attention m_attention;
    Linear m_query;
    Linear m_keyValue;
    Linear m_output;
    std::optional<std::pair<Convolution, LayerNorm>> m_reduction;
};

class MixBlock final : public Block {
public:
    /// Where it is among all the encoder's blocks.
    struct Place {
        std::int64_t index = 0;
        std::int64_t of = 1;
    };

    MixBlock(const Scope& scope, const MixConfig& config, const MixConfig::Stage& stage, Place place)
        : m_index(place.index)
        , m_dropPath(config.dropPath * static_cast<double>(place.index) /
                     static_cast<double>(std::max<std::int64_t>(place.of - 1, 1)))
        , m_dropout(config.dropout)
        , m_activation(config.activation)
        , m_attentionNorm(scope / "layer_norm_1", stage.width, Epsilon)
        , m_attention(scope / "attention", config, stage)
        , m_mixNorm(scope / "layer_norm_2", stage.width, Epsilon)
        , m_expand(scope.adaptable() / "mlp.dense1", stage.width, stage.innerWidth, config.init)
        , m_mix(scope / "mlp.dwconv.dwconv", {.inputs = stage.innerWidth,
                                              .outputs = stage.innerWidth,
                                              .kernel = 3,
                                              .padding = 1,
                                              .groups = stage.innerWidth})
        , m_contract(scope.adaptable() / "mlp.dense2", stage.innerWidth, stage.width, config.init)
    {
    }

    at::Tensor forward(const at::Tensor& input, const BlockContext& /*context*/, const Pass& pass) const override
    {
        const at::Tensor hidden = joined(input, m_attention(m_attentionNorm(input), pass), Branch::Attention, pass);
        at::Tensor inner = m_mix(m_expand(m_mixNorm(hidden), pass), pass);
        inner = pass.dropout(activate(inner, m_activation), m_dropout);
        return joined(hidden, m_contract(inner, pass), Branch::Mix, pass);
    }

private:
    enum class Branch : std::uint8_t { Attention, Mix };

    /// In training, each image may do without the branch.
    at::Tensor joined(const at::Tensor& trunk, const at::Tensor& output, Branch branch, const Pass& pass) const
    {
        const at::Tensor added = pass.dropout(output, m_dropout);
        if (!pass.training || m_dropPath == 0) {
            return trunk + added;
        }
        std::vector<float> factors;
        for (std::int64_t image = 0; image < trunk.size(0); ++image) {
            Random draws(pass.seed, Stream::DropPath,
                         {pass.step, pass.firstExample + image, m_index, static_cast<std::int64_t>(branch)});
            factors.push_back(draws.uniform() < m_dropPath ? 0 : static_cast<float>(1 / (1 - m_dropPath)));
        }
        return trunk + (added * sendTo(trunk.device(), at::tensor(factors)).view({-1, 1, 1, 1}));
    }

    std::int64_t m_index;
    double m_dropPath;
    double m_dropout;
    Activation m_activation;
    LayerNorm m_attentionNorm;
    ReducedAttention m_attention;
    LayerNorm m_mixNorm;
    Linear m_expand;
    Convolution m_mix;
    Linear m_contract;
};

/// He's, by the outputs that one input reaches.
Init initOf(const Convolution::Shape& shape)
{
    const std::int64_t reached = shape.kernel * shape.kernel * shape.outputs / shape.groups;
    return Init::normal(std::sqrt(2 / static_cast<double>(reached)));
}

} // namespace

bool MixConfig::takes(ImageSize size) const
{
    std::int64_t side = std::min(size.width, size.height);
    for (const Stage& stage : stages) {
        side = ((side - (stage.patch % 2)) / stage.stride) + 1;
        if (side < stage.reduction) {
            return false;
        }
    }
    return true;
}

Convolution::Convolution(const Scope& scope, const Shape& shape)
    : m_shape(shape)
    , m_weight(&scope.declare("weight", {shape.outputs, shape.inputs / shape.groups, shape.kernel, shape.kernel},
                              initOf(shape)))
    , m_bias(&scope.declare("bias", {shape.outputs}, Init::constant(0), Parameter::Role::Offset))
{
}

at::Tensor Convolution::operator()(const at::Tensor& input, const Pass& pass) const
{
    // Neither permutation copies: the convolution keeps the channels last in memory.
    return at::conv2d(pass.lower(input).permute({0, 3, 1, 2}), pass.lower(m_weight->value), pass.lower(m_bias->value),
                      m_shape.stride, m_shape.padding, /*dilation=*/1, m_shape.groups)
        .permute({0, 2, 3, 1});
}

MixTransformer::MixTransformer(const Scope& scope, const MixConfig& config)
{
    MixBlock::Place place{.of = 0};
    for (const MixConfig::Stage& stage : config.stages) {
        place.of += stage.depth;
    }
    std::int64_t channels = 3;
    for (const MixConfig::Stage& stage : config.stages) {
        const std::int64_t index = std::ssize(m_stages);
        const Scope embedding = scope / "patch_embeddings" / index;
        Stage made{.patches = Convolution(embedding / "proj", {.inputs = channels,
                                                               .outputs = stage.width,
                                                               .kernel = stage.patch,
                                                               .stride = stage.stride,
                                                               .padding = stage.patch / 2}),
                   .patchNorm = LayerNorm(embedding / "layer_norm", stage.width, Epsilon),
                   .blocks = BlockStack(0, place.index),
                   .norm = LayerNorm(scope / "layer_norm" / index, stage.width, Epsilon)};
        for (std::int64_t block = 0; block < stage.depth; ++block, ++place.index) {
            made.blocks.add(std::make_unique<MixBlock>(scope / "block" / index / block, config, stage, place));
        }
        m_stages.push_back(std::move(made));
        channels = stage.width;
    }
}

std::vector<at::Tensor> MixTransformer::operator()(const at::Tensor& pixels, const Pass& pass) const
{
    std::vector<at::Tensor> outputs;
    for (const Stage& stage : m_stages) {
        const at::Tensor& input = outputs.empty() ? pixels : outputs.back();
        at::Tensor output = stage.norm(stage.blocks(stage.patchNorm(stage.patches(input, pass)), {}, pass));
        outputs.push_back(std::move(output));
    }
    return outputs;
}

} // namespace headroom
