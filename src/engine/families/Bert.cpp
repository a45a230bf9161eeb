// BERT, as a classifier of a text or a pair of texts by the state of the first token.

#include "engine/families/Families.h"
#include "engine/model/SequenceModels.h"
#include "engine/nn/Embedding.h"
#include "engine/nn/Transformer.h"

#include <ATen/ATen.h>

namespace headroom {
namespace {

Transformer encoderIn(const Scope& scope, const ModelConfig& config)
{
    config.requireFlag("is_decoder", false);
    config.choice("position_embedding_type", {"absolute"});
    const std::int64_t width = config.size("hidden_size", 768);
    const double dropout = config.probability("hidden_dropout_prob", 0.1);
    return {scope,
            {.attention = {.queryKeyValue = {"attention.self.query", "attention.self.key", "attention.self.value"},
                           .output = "attention.output.dense",
                           .norm = "attention.output.LayerNorm"},
             .expand = "intermediate.dense",
             .contract = "output.dense",
             .feedForwardNorm = "output.LayerNorm"},
            {.width = width,
             .heads = config.divisor("num_attention_heads", 12, width),
             .innerWidth = config.size("intermediate_size", 3072),
             .activation = config.activation("hidden_act", "gelu"),
             .normFirst = false,
             .normEpsilon = config.probability("layer_norm_eps", 1e-12),
             .attentionDropout = config.probability("attention_probs_dropout_prob", 0.1),
             .branchDropout = dropout,
             .init = Init::normal(config.probability("initializer_range", 0.02))},
            {.blocks = "layer", .depth = config.depth("num_hidden_layers", 12), .inputDropout = dropout}};
}

class BertClassifier final : public TextClassifier {
public:
    explicit BertClassifier(const ModelRequest& request)
        : m_encoder(encoderIn(root() / "bert.encoder", request.config))
        , m_words(table("word_embeddings", request.config.size("vocab_size", 30'522)))
        , m_positions(table("position_embeddings", request.config.size("max_position_embeddings", 512)))
        , m_types(table("token_type_embeddings", request.config.size("type_vocab_size", 2)))
        , m_norm(root() / "bert.embeddings.LayerNorm", block().width, block().normEpsilon)
        // Part of the head, since a model that was saved for filling in words has none.
        , m_pooler(root().as(Parameter::Part::Head) / "bert.pooler.dense", block().width, block().width, block().init)
        , m_headDropout(request.config.probability("classifier_dropout", block().branchDropout))
        , m_classifier(root().as(Parameter::Part::Classes) / "classifier", block().width, request.classes, block().init)
    {
    }

    std::int64_t maxTokens() const override { return m_positions.rows(); }

    at::Tensor logits(const PackedTokens& texts, const Pass& pass) const override
    {
        texts.checkLengths(maxTokens());
        // With no pairs, one row serves every token.
        const at::Tensor types = m_types(texts.types.empty() ? std::vector<std::int64_t>{0} : texts.types);
        const at::Tensor embedded = m_norm(m_words(texts.ids) + types + m_positions(texts.positions()));
        const at::Tensor pooled =
            m_pooler(m_encoder(embedded, {.lengths = texts.lengths, .wanted = Ends::first()}, pass).rows).tanh();
        return m_classifier(pass.dropout(pooled, m_headDropout));
    }

    ModelDescription describe() const override { return {.architecture = "BertForSequenceClassification"}; }

private:
    const BlockConfig& block() const { return m_encoder.config(); }

    Embedding table(std::string_view name, std::int64_t rows)
    {
        return {root() / "bert.embeddings" / name, rows, block().width, block().init};
    }

    Transformer m_encoder;
    Embedding m_words;
    Embedding m_positions;
    Embedding m_types;
    LayerNorm m_norm;
    Linear m_pooler;
    double m_headDropout;
    Linear m_classifier;
};

} // namespace

Family bertFamily()
{
    return {.modelType = "bert",
            .kind = "bert",
            .title = "BERT",
            .backbone = "bert",
            .spellings = {{"LayerNorm.gamma", "LayerNorm.weight"}, {"LayerNorm.beta", "LayerNorm.bias"}},
            .heads = {headOf<BertClassifier>()}};
}

} // namespace headroom
