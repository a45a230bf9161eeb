// wav2vec2, in the base layout (group norm, norms after each sum) and the large (layer norm, norms first).

#include "engine/families/Families.h"
#include "engine/families/Wav2Vec2Frontend.h"
#include "engine/model/SequenceModels.h"
#include "engine/nn/Transformer.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

BlockConfig encoderConfig(const ModelConfig& config)
{
    if (config.flag("add_adapter", false) || config.has("adapter_attn_dim")) {
        throw config.wrongValue(config.has("adapter_attn_dim") ? "adapter_attn_dim" : "add_adapter",
                                "unset, as Headroom has no wav2vec2 adapter layers");
    }
    const std::int64_t width = config.size("hidden_size", 768);
    return {.width = width,
            .heads = config.divisor("num_attention_heads", 12, width),
            .innerWidth = config.size("intermediate_size", 3072),
            .activation = config.activation("hidden_act", "gelu"),
            .normFirst = config.flag("do_stable_layer_norm", false),
            .normEpsilon = config.probability("layer_norm_eps", 1e-5),
            .attentionDropout = config.probability("attention_dropout", 0.1),
            .innerDropout = config.probability("activation_dropout", 0.1),
            .branchDropout = config.probability("hidden_dropout", 0.1),
            .init = Init::normal(config.probability("initializer_range", 0.02))};
}

class Wav2Vec2Backbone {
public:
    Wav2Vec2Backbone(const Scope& scope, const ModelConfig& config, bool freezeConvolutions)
        : m_config(encoderConfig(config))
        , m_convolutions(scope.frozen(freezeConvolutions) / "feature_extractor", config)
        , m_projectionNorm(scope / "feature_projection.layer_norm", m_convolutions.width(), m_config.normEpsilon)
        , m_projection(scope / "feature_projection.projection", m_convolutions.width(), m_config.width, m_config.init)
        , m_projectionDropout(config.probability("feat_proj_dropout", 0))
        , m_masking(scope, config, m_config.width)
        , m_positions(scope / "encoder.pos_conv_embed.conv", config, m_config.width)
        , m_norm(scope / "encoder.layer_norm", m_config.width, m_config.normEpsilon)
        , m_blocks(config.probability("layerdrop", 0.1))
        , m_depth(config.depth("num_hidden_layers", 12))
    {
        const BlockNames names{
            .attention = {.queryKeyValue = {"attention.q_proj", "attention.k_proj", "attention.v_proj"},
                          .output = "attention.out_proj",
                          .norm = "layer_norm"},
            .expand = "feed_forward.intermediate_dense",
            .contract = "feed_forward.output_dense",
            .feedForwardNorm = "final_layer_norm"};
        for (std::int64_t layer = 0; layer < m_depth; ++layer) {
            m_blocks.add(makeTransformerBlock(scope / "encoder.layers" / layer, names, m_config));
        }
    }

    const BlockConfig& config() const { return m_config; }
    const WaveformEncoder& convolutions() const { return m_convolutions; }
    std::int64_t depth() const { return m_depth; }

    /// If `layerMeans` is given, it collects each clip's mean state before and after each transformer layer. As in
    /// Transformers 5, the last of them has not been through the final norm.
    PackedStates operator()(std::span<const at::Tensor> clips, const Pass& pass,
                            std::vector<at::Tensor>* layerMeans) const
    {
        const std::vector<at::Tensor> frames = m_convolutions(clips, pass);
        std::vector<std::int64_t> lengths(frames.size());
        std::ranges::transform(frames, lengths.begin(), [](const at::Tensor& clip) { return clip.size(0); });

        at::Tensor hidden =
            pass.dropout(m_projection(m_projectionNorm(at::cat(frames)), pass).to(at::kFloat), m_projectionDropout);
        hidden = m_masking(hidden, lengths, pass);
        hidden = hidden + m_positions(hidden, lengths, pass);
        hidden = pass.dropout(m_config.normFirst ? hidden : m_norm(hidden), m_config.branchDropout);
        const auto observe = [&](const at::Tensor& state) {
            if (layerMeans != nullptr) {
                layerMeans->push_back(PackedStates{.rows = state, .lengths = lengths}.means());
            }
        };
        hidden = m_blocks(hidden, {.lengths = lengths}, pass, observe);
        observe(hidden);
        return {.rows = m_config.normFirst ? m_norm(hidden) : hidden, .lengths = std::move(lengths)};
    }

private:
    BlockConfig m_config;
    WaveformEncoder m_convolutions;
    LayerNorm m_projectionNorm;
    Linear m_projection;
    double m_projectionDropout;
    FrameMasking m_masking;
    PositionConvolution m_positions;
    LayerNorm m_norm;
    BlockStack m_blocks;
    std::int64_t m_depth;
};

/// Clips keep their own length, so the limit need not follow the data: it only bounds the longest.
AudioRecipe recipeFor(const ModelRequest& request, std::int64_t minSamples)
{
    // A classifier makes do with part of a clip, but a transcriber must leave a longer one out.
    const double usual = infoOf(request.task).classifies ? 10 : 30;
    const ModelConfig& saved = request.preprocessor;
    const auto rate = static_cast<int>(saved.size("sampling_rate", 16'000, 1000));
    const double unasked =
        request.clipSeconds ? request.windowSeconds.value_or(usual) : saved.number("max_seconds", usual);
    const double seconds = request.options.optionalNumber("max_seconds").value_or(unasked);
    return {.kind = AudioRecipe::Kind::Waveform,
            .sampleRate = rate,
            .maxSamples = std::max<std::int64_t>(std::llround(seconds * rate), minSamples),
            .minSamples = minSamples,
            .normalize = saved.flag("do_normalize", true)};
}

Json preprocessorOf(const AudioRecipe& recipe, const Wav2Vec2Backbone& backbone)
{
    return {{"feature_extractor_type", "Wav2Vec2FeatureExtractor"},
            {"feature_size", 1},
            {"sampling_rate", recipe.sampleRate},
            {"max_seconds", recipe.maxSeconds()},
            {"do_normalize", recipe.normalize},
            {"padding_value", 0.0},
            {"return_attention_mask", backbone.config().normFirst}};
}

/// A transcriber's last layers keep little but letters, so a new head on them alone is slow to learn anything else.
/// LoRA is left as it is, since PEFT loads an adapter onto the published config.
bool mixesLayers(const ModelRequest& request)
{
    const Options& options = request.options;
    const bool transcribes =
        memberOr(request.config.json(), "architectures", Json()) == Json::array({"Wav2Vec2ForCTC"});
    const bool helps = transcribes && !options.flag("from_scratch") && options.text("method") != "lora";
    return options.optionalFlag("use_weighted_layer_sum")
        .value_or(helps || request.config.flag("use_weighted_layer_sum", false));
}

class Wav2Vec2Classifier final : public AudioClassifier {
public:
    explicit Wav2Vec2Classifier(const ModelRequest& request)
        : m_backbone(root() / "wav2vec2", request.config, request.options.flag("freeze_feature_encoder"))
        , m_recipe(recipeFor(request, m_backbone.convolutions().receptiveField()))
        , m_head(root(), request, m_backbone.config().width, m_backbone.config().init)
    {
        if (mixesLayers(request)) {
            // PEFT's adapters have no place for a tensor outside any module.
            const Scope scope = root().as(Parameter::Part::Head).frozen(request.options.text("method") == "lora");
            m_layerWeights = &scope.declare("layer_weights", {m_backbone.depth() + 1}, {});
        }
    }

    const AudioRecipe& recipe() const override { return m_recipe; }

    at::Tensor pool(std::span<const at::Tensor> inputs, const Pass& pass) const override
    {
        std::vector<at::Tensor> layerMeans;
        const PackedStates states = m_backbone(inputs, pass, m_layerWeights != nullptr ? &layerMeans : nullptr);
        return m_layerWeights != nullptr ? at::stack(layerMeans, -1).flatten(1) : states.means();
    }

    std::int64_t pooledWidth() const override
    {
        return m_backbone.config().width * (m_layerWeights != nullptr ? m_layerWeights->elements() : 1);
    }

    at::Tensor head(const at::Tensor& pooled) const override
    {
        if (m_layerWeights == nullptr) {
            return m_head(pooled);
        }
        const at::Tensor layers = pooled.unflatten(1, {-1, m_layerWeights->elements()});
        return m_head((layers * m_layerWeights->value.softmax(0)).sum(2));
    }

    ModelDescription describe() const override
    {
        return {.architecture = "Wav2Vec2ForSequenceClassification",
                .configChanges = {{"use_weighted_layer_sum", m_layerWeights != nullptr}},
                .preprocessor = preprocessorOf(m_recipe, m_backbone),
                .usage = autoClassUsage(m_recipe)};
    }

private:
    Wav2Vec2Backbone m_backbone;
    AudioRecipe m_recipe;
    ProjectedHead m_head;
    const Parameter* m_layerWeights = nullptr;
};

class Wav2Vec2Transcriber final : public CtcTranscriber {
public:
    explicit Wav2Vec2Transcriber(const ModelRequest& request)
        : m_backbone(root() / "wav2vec2", request.config, request.options.flag("freeze_feature_encoder"))
        , m_recipe(recipeFor(request, m_backbone.convolutions().receptiveField()))
        , m_vocabulary(request.classes > 0 ? request.classes : request.config.size("vocab_size", 32))
        , m_blank(request.config.size("pad_token_id", 0, 0))
        , m_headDropout(request.config.probability("final_dropout", 0.1))
        , m_head(root().as(Parameter::Part::Classes) / "lm_head", m_backbone.config().width, m_vocabulary,
                 m_backbone.config().init)
    {
        if (m_blank >= m_vocabulary) {
            throw request.config.wrongValue("pad_token_id", fmt::format("less than {}", m_vocabulary));
        }
    }

    const AudioRecipe& recipe() const override { return m_recipe; }
    std::int64_t blank() const override { return m_blank; }
    std::int64_t framesOf(std::int64_t samples) const override { return m_backbone.convolutions().framesOf(samples); }

    PackedStates logits(std::span<const at::Tensor> inputs, const Pass& pass) const override
    {
        pass.seedDropout(0, device());
        PackedStates states = m_backbone(inputs, pass, nullptr);
        states.rows = m_head(pass.dropout(states.rows, m_headDropout));
        return states;
    }

    ModelDescription describe() const override
    {
        return {.architecture = "Wav2Vec2ForCTC",
                .configChanges = {{"vocab_size", m_vocabulary}},
                .preprocessor = preprocessorOf(m_recipe, m_backbone)};
    }

private:
    Wav2Vec2Backbone m_backbone;
    AudioRecipe m_recipe;
    std::int64_t m_vocabulary;
    std::int64_t m_blank;
    double m_headDropout;
    Linear m_head;
};

} // namespace

Family wav2Vec2Family()
{
    return {.modelType = "wav2vec2",
            .kind = "wav2vec2",
            .title = "wav2vec2",
            .backbone = "wav2vec2",
            .spellings = {{"parametrizations.weight.original0", "weight_g"},
                          {"parametrizations.weight.original1", "weight_v"}},
            .heads = {headOf<Wav2Vec2Classifier>(), headOf<Wav2Vec2Transcriber>()}};
}

} // namespace headroom
