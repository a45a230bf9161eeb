// GPT-2 and BioGPT, as classifiers of a text by the state of its last token.

#include "engine/families/Fairseq.h"
#include "engine/families/Families.h"
#include "engine/model/SequenceModels.h"
#include "engine/nn/Embedding.h"

#include <ATen/ATen.h>

#include <cmath>

namespace headroom {
namespace {

/// All that the two differ in.
struct GptBackbone {
    Transformer decoder;
    Embedding tokens;
    Embedding positions;
    double tokenScale = 1;
    std::int64_t firstPosition = 0; ///< the row of `positions` for a text's first token
    std::string architecture;
};

GptBackbone gpt2In(const Scope& root, const ModelConfig& config)
{
    config.requireFlag("scale_attn_weights", true);
    config.requireFlag("scale_attn_by_inverse_layer_idx", false);
    const Scope scope = root / "transformer";
    const std::int64_t width = config.size("n_embd", 768);
    const Init init = Init::normal(config.probability("initializer_range", 0.02));
    return {.decoder = {scope.storedTransposed(),
                        {.attention = {.queryKeyValue = {"attn.c_attn"}, .output = "attn.c_proj", .norm = "ln_1"},
                         .expand = "mlp.c_fc",
                         .contract = "mlp.c_proj",
                         .feedForwardNorm = "ln_2"},
                        {.width = width,
                         .heads = config.divisor("n_head", 12, width),
                         .innerWidth = config.size("n_inner", 4 * width),
                         .activation = config.activation("activation_function", "gelu_new"),
                         .causal = true,
                         .normEpsilon = config.probability("layer_norm_epsilon", 1e-5),
                         .attentionDropout = config.probability("attn_pdrop", 0.1),
                         .branchDropout = config.probability("resid_pdrop", 0.1),
                         .init = init},
                        {.blocks = "h",
                         .finalNorm = "ln_f",
                         .depth = config.depth("n_layer", 12),
                         .inputDropout = config.probability("embd_pdrop", 0.1)}},
            .tokens = {scope / "wte", config.size("vocab_size", 50'257), width, init},
            .positions = {scope / "wpe", config.size("n_positions", 1024), width, init},
            .architecture = "GPT2ForSequenceClassification"};
}

GptBackbone bioGptIn(const Scope& root, const ModelConfig& config)
{
    constexpr std::int64_t FirstPosition = 2;
    const Scope scope = root / "biogpt";
    const std::int64_t width = config.size("hidden_size", 1024);
    const Init init = Init::normal(config.probability("initializer_range", 0.02));
    return {.decoder = fairseqStack(scope,
                                    {.width = width,
                                     .heads = config.divisor("num_attention_heads", 16, width),
                                     .innerWidth = config.size("intermediate_size", 4096),
                                     .activation = config.activation("hidden_act", "gelu"),
                                     .causal = true,
                                     .attentionDropout = config.probability("attention_probs_dropout_prob", 0.1),
                                     .innerDropout = config.probability("activation_dropout", 0),
                                     .branchDropout = config.probability("hidden_dropout_prob", 0.1),
                                     .init = init},
                                    config.depth("num_hidden_layers", 24), config.probability("layerdrop", 0)),
            .tokens = {scope / "embed_tokens", config.size("vocab_size", 42'384), width, init},
            .positions = {scope / "embed_positions", FirstPosition + config.size("max_position_embeddings", 1024),
                          width, init},
            .tokenScale = config.flag("scale_embedding", true) ? std::sqrt(width) : 1,
            .firstPosition = FirstPosition,
            .architecture = "BioGptForSequenceClassification"};
}

template <GptBackbone (*backboneIn)(const Scope&, const ModelConfig&)>
class GptClassifier final : public TextClassifier {
public:
    explicit GptClassifier(const ModelRequest& request)
        : m_backbone(backboneIn(root(), request.config))
        , m_score(root().as(Parameter::Part::Classes) / "score", m_backbone.decoder.config().width, request.classes,
                  m_backbone.decoder.config().init, /*bias=*/false)
    {
    }

    std::int64_t maxTokens() const override { return m_backbone.positions.rows() - m_backbone.firstPosition; }

    at::Tensor logits(const PackedTokens& texts, const Pass& pass) const override
    {
        texts.checkLengths(maxTokens());
        const at::Tensor embedded = at::add(m_backbone.positions(texts.positions(m_backbone.firstPosition)),
                                            m_backbone.tokens(texts.ids), m_backbone.tokenScale);
        return m_score(m_backbone.decoder(embedded, {.lengths = texts.lengths, .wanted = Ends::last()}, pass).rows);
    }

    ModelDescription describe() const override { return {.architecture = m_backbone.architecture}; }

private:
    GptBackbone m_backbone;
    Linear m_score;
};

} // namespace

Family gpt2Family()
{
    return {.modelType = "gpt2",
            .kind = "gpt2",
            .title = "GPT-2",
            .backbone = "transformer",
            .heads = {headOf<GptClassifier<gpt2In>>()}};
}

Family bioGptFamily()
{
    return {.modelType = "biogpt",
            .kind = "biogpt",
            .title = "BioGPT",
            .backbone = "biogpt",
            .heads = {headOf<GptClassifier<bioGptIn>>()}};
}

} // namespace headroom
