// The Audio Spectrogram Transformer: a vision transformer over overlapping patches of a filter-bank picture.

#include "engine/families/Families.h"
#include "engine/nn/Products.h"
#include "engine/nn/Transformer.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

constexpr std::int64_t ClassTokens = 2; ///< the class token and the distillation token, before the patches

/// How patches tile the picture. Their sequence runs along time, one frequency row after another.
struct PatchGrid {
    explicit PatchGrid(const ModelConfig& config)
        : patch(config.size("patch_size", 16))
        , frequencyStride(config.size("frequency_stride", 10))
        , timeStride(config.size("time_stride", 10))
        , melBins(config.size("num_mel_bins", 128, patch))
        , storedFrames(config.size("max_length", 1024, patch))
    {
    }

    std::int64_t rows() const { return ((melBins - patch) / frequencyStride) + 1; }
    std::int64_t columns(std::int64_t frames) const { return ((frames - patch) / timeStride) + 1; }
    std::int64_t tokens(std::int64_t frames) const { return ClassTokens + (rows() * columns(frames)); }
    /// The fewest frames that hold these and end on a whole patch, or the stored length if that is enough.
    std::int64_t cover(std::int64_t frames) const
    {
        const std::int64_t whole =
            patch + ((std::max(frames, patch) - patch + timeStride - 1) / timeStride * timeStride);
        return frames <= storedFrames ? std::min(whole, storedFrames) : whole;
    }

    std::int64_t patch;
    std::int64_t frequencyStride;
    std::int64_t timeStride;
    std::int64_t melBins;
    std::int64_t storedFrames; ///< the input length that the model's files were made for
};

AudioRecipe recipeFor(const ModelRequest& request, const PatchGrid& grid)
{
    const ModelConfig& preprocessor = request.preprocessor;
    const auto rate = static_cast<int>(preprocessor.size("sampling_rate", 16'000, 1000));
    AudioRecipe recipe{.kind = AudioRecipe::Kind::KaldiFilterBank,
                       .sampleRate = rate,
                       .frames = grid.storedFrames,
                       .melBins = static_cast<int>(grid.melBins),
                       .windowSamples = rate / 40,
                       .hopSamples = rate / 100,
                       .minFrequency = 20,
                       .maxFrequency = rate / 2.0,
                       .normalize = preprocessor.flag("do_normalize", true),
                       .mean = preprocessor.number("mean", -4.2677393),
                       .deviation = preprocessor.positive("std", 4.5689974)};

    const auto framesFor = [&](double seconds) {
        return grid.cover(1 + ((std::llround(seconds * rate) - recipe.windowSamples) / recipe.hopSamples));
    };
    if (const auto seconds = request.options.optionalNumber("max_seconds")) {
        recipe.frames = framesFor(*seconds);
    } else if (request.clipSeconds) {
        constexpr std::int64_t LongestUnasked = 1024; // attention's cost grows with the square of this
        recipe.frames = std::min(framesFor(*request.clipSeconds), std::max(recipe.frames, LongestUnasked));
    }
    recipe.maxSamples = recipe.windowSamples + ((recipe.frames - 1) * recipe.hopSamples);
    return recipe;
}

/// Fits [1, tokens, width] positions to another input length on their time-frequency grid. A shorter input keeps the
/// first columns, which are those its sound fell on in a padded input; a longer one stretches them.
at::Tensor fitPositions(const at::Tensor& stored, const PatchGrid& patches, std::int64_t frames, std::int64_t width)
{
    const std::int64_t rows = patches.rows();
    const std::int64_t columns = patches.columns(frames);
    if (stored.sizes() != Shape{1, patches.tokens(patches.storedFrames), width}) {
        return {};
    }
    at::Tensor grid = stored.slice(1, ClassTokens).view({1, rows, -1, width}).permute({0, 3, 1, 2});
    grid = columns <= grid.size(3) ? grid.slice(3, 0, columns)
                                   : at::upsample_bilinear2d(grid, {rows, columns}, /*align_corners=*/false);
    return at::cat({stored.slice(1, 0, ClassTokens), grid.flatten(2).transpose(1, 2)}, 1);
}

BlockConfig encoderConfig(const ModelConfig& config)
{
    const std::int64_t width = config.size("hidden_size", 768);
    return {.width = width,
            .heads = config.divisor("num_attention_heads", 12, width),
            .innerWidth = config.size("intermediate_size", 3072),
            .activation = config.activation("hidden_act", "gelu"),
            .qkvBias = config.flag("qkv_bias", true),
            .normEpsilon = config.probability("layer_norm_eps", 1e-12),
            .attentionDropout = config.probability("attention_probs_dropout_prob", 0),
            .branchDropout = config.probability("hidden_dropout_prob", 0),
            .init = Init::normal(config.probability("initializer_range", 0.02))};
}

/// [examples, frames, mel bins] to [examples, tokens, width].
class PatchEmbeddings {
public:
    PatchEmbeddings(const Scope& scope, const PatchGrid& grid, std::int64_t frames, const BlockConfig& config)
        : m_grid(grid)
        , m_classToken(&scope.declare("cls_token", {1, 1, config.width}, config.init))
        , m_distillationToken(&scope.declare("distillation_token", {1, 1, config.width}, config.init))
        , m_weight(&scope.declare("patch_embeddings.projection.weight", {config.width, 1, grid.patch, grid.patch},
                                  config.init))
        , m_bias(&scope.declare("patch_embeddings.projection.bias", {config.width}, {}, Parameter::Role::Offset))
        , m_positions(&scope.declare("position_embeddings", {1, grid.tokens(frames), config.width}, config.init))
    {
        m_positions->adapt = [grid, frames, width = config.width](const at::Tensor& stored) {
            return fitPositions(stored, grid, frames, width);
        };
    }

    at::Tensor operator()(const at::Tensor& features) const
    {
        // A matrix product over the unfolded patches, for which a convolution would only load and plan a kernel.
        const at::Tensor windows = features.transpose(1, 2)
                                       .unfold(1, m_grid.patch, m_grid.frequencyStride)
                                       .unfold(2, m_grid.patch, m_grid.timeStride)
                                       .reshape({features.size(0), -1, m_grid.patch * m_grid.patch});
        const at::Tensor patches = project(windows, m_weight->value.flatten(1), m_bias->value);
        const at::Tensor leading = at::cat({m_classToken->value, m_distillationToken->value}, 1);
        return at::cat({leading.expand({features.size(0), -1, -1}), patches}, 1) + m_positions->value;
    }

private:
    PatchGrid m_grid;
    const Parameter* m_classToken;
    const Parameter* m_distillationToken;
    const Parameter* m_weight;
    const Parameter* m_bias;
    Parameter* m_positions;
};

class AstClassifier final : public AudioClassifier {
public:
    explicit AstClassifier(const ModelRequest& request)
        : m_config(encoderConfig(request.config))
        , m_recipe(recipeFor(request, PatchGrid(request.config)))
        , m_embeddings(backbone() / "embeddings", PatchGrid(request.config), m_recipe.frames, m_config)
        , m_finalNorm(backbone() / "layernorm", m_config.width, m_config.normEpsilon)
        , m_headNorm(root().as(Parameter::Part::Head) / "classifier.layernorm", m_config.width, m_config.normEpsilon)
        , m_classifier(root().as(Parameter::Part::Classes) / "classifier.dense", m_config.width, request.classes,
                       m_config.init)
    {
        const BlockNames names{.attention = {.queryKeyValue = {"attention.attention.query", "attention.attention.key",
                                                               "attention.attention.value"},
                                             .output = "attention.output.dense",
                                             .norm = "layernorm_before"},
                               .expand = "intermediate.dense",
                               .contract = "output.dense",
                               .feedForwardNorm = "layernorm_after"};
        for (std::int64_t layer = 0; layer < request.config.depth("num_hidden_layers", 12); ++layer) {
            m_blocks.add(makeTransformerBlock(backbone() / "encoder.layer" / layer, names, m_config));
        }
    }

    const AudioRecipe& recipe() const override { return m_recipe; }
    std::int64_t pooledWidth() const override { return m_config.width; }
    at::Tensor head(const at::Tensor& pooled) const override { return m_classifier(m_headNorm(pooled)); }

    at::Tensor pool(std::span<const at::Tensor> inputs, const Pass& pass) const override
    {
        const at::Tensor features = at::stack({inputs.data(), inputs.size()});
        const at::Tensor tokens = pass.dropout(m_embeddings(features), m_config.branchDropout);
        const std::vector<std::int64_t> lengths(inputs.size(), tokens.size(1));
        const at::Tensor hidden =
            m_blocks(tokens.flatten(0, 1), {.lengths = lengths, .wanted = Ends::first(ClassTokens)}, pass);
        return m_finalNorm(hidden).unflatten(0, {-1, ClassTokens}).mean(1);
    }

    ModelDescription describe() const override
    {
        return {.architecture = "ASTForAudioClassification",
                .configChanges = {{"max_length", m_recipe.frames}},
                .preprocessor = {{"feature_extractor_type", "ASTFeatureExtractor"},
                                 {"feature_size", 1},
                                 {"sampling_rate", m_recipe.sampleRate},
                                 {"num_mel_bins", m_recipe.melBins},
                                 {"max_length", m_recipe.frames},
                                 {"do_normalize", m_recipe.normalize},
                                 {"mean", m_recipe.mean},
                                 {"std", m_recipe.deviation},
                                 {"padding_value", 0.0},
                                 {"return_attention_mask", false}},
                .usage = autoClassUsage(m_recipe)};
    }

private:
    Scope backbone() { return root() / "audio_spectrogram_transformer"; }

    BlockConfig m_config;
    AudioRecipe m_recipe;
    PatchEmbeddings m_embeddings;
    BlockStack m_blocks;
    LayerNorm m_finalNorm;
    LayerNorm m_headNorm;
    Linear m_classifier;
};

} // namespace

Family astFamily()
{
    return {.modelType = "audio-spectrogram-transformer",
            .kind = "ast",
            .title = "AST",
            .backbone = "audio_spectrogram_transformer",
            // Transformers 5's names in memory, which reach a file when a state dict is saved directly.
            .spellings = {{".layers.", ".encoder.layer."},
                          {".q_proj.", ".attention.query."},
                          {".k_proj.", ".attention.key."},
                          {".v_proj.", ".attention.value."},
                          {".o_proj.", ".output.dense."},
                          {".mlp.fc1.", ".intermediate.dense."},
                          {".mlp.fc2.", ".output.dense."}},
            .namesInMemory = {{".encoder.layer.", ".layers."},
                              {".attention.query.", ".q_proj."},
                              {".attention.key.", ".k_proj."},
                              {".attention.value.", ".v_proj."},
                              {".attention.output.dense.", ".attention.o_proj."},
                              {".intermediate.dense.", ".mlp.fc1."},
                              {".output.dense.", ".mlp.fc2."}},
            .heads = {headOf<AstClassifier>()}};
}

} // namespace headroom
