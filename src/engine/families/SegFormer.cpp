#include "engine/families/Families.h"
#include "engine/model/ImageProcessor.h"
#include "engine/nn/MixTransformer.h"
#include "engine/nn/Products.h"

#include <ATen/ATen.h>

namespace headroom {
namespace {

MixConfig mixConfigOf(const ModelConfig& config)
{
    if (config.size("num_channels", 3) != 3) {
        throw config.wrongValue("num_channels", "3, as images are read in RGB");
    }
    const std::int64_t count = config.size("num_encoder_blocks", 4);
    const auto ofEachStage = [&](const char* key, std::vector<std::int64_t> fallback,
                                 decltype(&ModelConfig::sizes) read = &ModelConfig::sizes) {
        std::vector<std::int64_t> values = (config.*read)(key, std::move(fallback));
        if (std::ssize(values) < count) {
            throw config.wrongValue(key, "a number for each of num_encoder_blocks");
        }
        return values;
    };
    const auto widths = ofEachStage("hidden_sizes", {32, 64, 160, 256});
    const auto ratios = ofEachStage("mlp_ratios", {4, 4, 4, 4});
    const auto depths = ofEachStage("depths", {2, 2, 2, 2}, &ModelConfig::depths);
    const auto heads = ofEachStage("num_attention_heads", {1, 2, 5, 8});
    const auto patches = ofEachStage("patch_sizes", {7, 3, 3, 3});
    const auto strides = ofEachStage("strides", {4, 2, 2, 2});
    const auto reductions = ofEachStage("sr_ratios", {8, 4, 2, 1});

    MixConfig mix{.activation = config.activation("hidden_act", "gelu"),
                  .init = Init::normal(config.probability("initializer_range", 0.02)),
                  .dropout = config.probability("hidden_dropout_prob", 0),
                  .attentionDropout = config.probability("attention_probs_dropout_prob", 0),
                  .dropPath = config.probability("drop_path_rate", 0.1)};
    for (std::int64_t stage = 0; stage < count; ++stage) {
        if (widths[stage] % heads[stage] != 0) {
            throw config.wrongValue("num_attention_heads", "divisors of hidden_sizes");
        }
        mix.stages.push_back({.width = widths[stage],
                              .innerWidth = widths[stage] * ratios[stage],
                              .depth = depths[stage],
                              .heads = heads[stage],
                              .patch = patches[stage],
                              .stride = strides[stage],
                              .reduction = reductions[stage]});
    }
    return mix;
}

/// A linear layer that files hold in a shape of their own, and whose tensors are used apart.
struct Matrix {
    Matrix(const Scope& scope, const Shape& shape, Init init, bool hasBias = true)
        : weight(&scope.declare("weight", shape, init))
        , bias(hasBias ? &scope.declare("bias", {shape[0]}, Init::constant(0), Parameter::Role::Offset) : nullptr)
    {
    }

    at::Tensor values() const { return weight->value.flatten(1); }

    const Parameter* weight;
    const Parameter* bias;
};

class DecodeHead {
public:
    DecodeHead(const Scope& scope, const ModelRequest& request, const MixConfig& mix)
        : m_width(request.config.size("decoder_hidden_size", 256))
        , m_dropout(request.config.probability("classifier_dropout_prob", 0.1))
        , m_fusion(scope / "linear_fuse", {m_width, m_width * std::ssize(mix.stages), 1, 1}, mix.init,
                   /*hasBias=*/false)
        , m_norm(scope / "batch_norm", m_width)
        , m_classifier(scope.as(Parameter::Part::Classes) / "classifier", {request.classes, m_width, 1, 1}, mix.init)
    {
        for (const MixConfig::Stage& stage : mix.stages) {
            m_projections.emplace_back(scope / "linear_c" / std::ssize(m_projections) / "proj",
                                       Shape{m_width, stage.width}, mix.init);
        }
    }

    at::Tensor operator()(const std::vector<at::Tensor>& stages, const Pass& pass) const
    {
        at::Tensor hidden = m_norm(fused(stages, pass), pass).permute({0, 2, 3, 1});
        at::Tensor weights = m_classifier.values();
        if (pass.training && m_dropout > 0) {
            // Dropout, behind autograd's back: ReLU passes no gradient to a zero, so the mask need not be kept.
            pass.seedDropout(0, hidden.device());
            hidden.detach().mul_(at::empty_like(hidden).bernoulli_(1 - m_dropout));
            weights = weights * (m_dropout < 1 ? 1 / (1 - m_dropout) : 0);
        }
        hidden = at::relu(hidden);
        return project(hidden.to(at::kFloat), weights, m_classifier.bias->value);
    }

private:
    /// [images, width, rows, columns]. Transformers projects each stage, enlarges it to the finest grid, and fuses them
    /// all there. Each of those is linear, so here a stage's projection and its part of the fusion are one matrix,
    /// applied before enlarging. For b0 that is a twentieth of the arithmetic.
    at::Tensor fused(const std::vector<at::Tensor>& stages, const Pass& pass) const
    {
        const std::vector<at::Tensor> parts = m_fusion.values().chunk(std::ssize(stages), 1); // the coarsest first
        at::Tensor sum;
        for (std::size_t stage = 0; stage < stages.size(); ++stage) {
            const at::Tensor& part = parts[stages.size() - 1 - stage];
            const Matrix& projection = m_projections[stage];
            const at::Tensor term = project(pass.lower(stages[stage]), pass.lower(part.mm(projection.values())),
                                            pass.lower(part.mm(projection.bias->value.unsqueeze(1)).flatten()))
                                        .permute({0, 3, 1, 2});
            sum =
                stage == 0 ? term : sum + at::upsample_bilinear2d(term, sum.sizes().slice(2), /*align_corners=*/false);
        }
        return sum;
    }

    std::int64_t m_width;
    double m_dropout;
    std::vector<Matrix> m_projections;
    Matrix m_fusion;
    BatchNorm m_norm;
    Matrix m_classifier;
};

class SegFormer final : public Segmenter {
public:
    explicit SegFormer(const ModelRequest& request)
        : m_config(mixConfigOf(request.config))
        , m_recipe(imageRecipeFor(request))
        , m_processor(describeProcessor(m_recipe, request.options, "SegformerImageProcessor"))
        , m_encoder(root() / "segformer.encoder", m_config)
        , m_head(root().as(Parameter::Part::Head) / "decode_head", request, m_config)
    {
        if (!m_config.takes(m_recipe.size)) {
            throw badInput("Images of {}x{} are too small for this model's strides and sr_ratios. Raise image_size.",
                           m_recipe.size.width, m_recipe.size.height);
        }
    }

    ImageRecipe imageRecipe() const override { return m_recipe; }

    at::Tensor logits(const at::Tensor& pixels, const Pass& pass) const override
    {
        return m_head(m_encoder(pixels, pass), pass);
    }

    ModelDescription describe() const override
    {
        return {.architecture = "SegformerForSemanticSegmentation",
                .configChanges = {{"reshape_last_stage", true}},
                .preprocessor = m_processor};
    }

private:
    MixConfig m_config;
    ImageRecipe m_recipe;
    Json m_processor;
    MixTransformer m_encoder;
    DecodeHead m_head;
};

/// From the names in files to those of Transformers' modules.
Spellings namesInMemory()
{
    return {{"encoder.block.0.", "stages.0.blocks."},
            {"encoder.block.1.", "stages.1.blocks."},
            {"encoder.block.2.", "stages.2.blocks."},
            {"encoder.block.3.", "stages.3.blocks."},
            {"attention.self.query", "attention.q_proj"},
            {"attention.self.key", "attention.k_proj"},
            {"attention.self.value", "attention.v_proj"},
            {"attention.output.dense", "attention.o_proj"},
            {"mlp.dense1", "mlp.fc1"},
            {"mlp.dense2", "mlp.fc2"},
            {"decode_head.linear_c", "decode_head.linear_projections"}};
}

} // namespace

Family segFormerFamily()
{
    return {.modelType = "segformer",
            .kind = "segformer",
            .title = "SegFormer",
            .backbone = "segformer",
            .spellings = {{"decode_head.linear_projections", "decode_head.linear_c"}},
            .namesInMemory = namesInMemory(),
            .heads = {headOf<SegFormer>()}};
}

} // namespace headroom
