// T5, in the first layout (ReLU, the output tied to the embeddings) and the later (gated, with an output of its own).

#include "engine/families/Families.h"
#include "engine/model/SequenceModels.h"
#include "engine/model/TensorFiles.h"
#include "engine/nn/Embedding.h"
#include "engine/nn/Transformer.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace headroom {
namespace {

/// Stands in for position embeddings: each head adds to a score by how far the key lies from the query.
class RelativeBias {
public:
    RelativeBias(const Scope& scope, const ModelConfig& config, const BlockConfig& block)
        : m_table(scope, config.size("relative_attention_num_buckets", 32, 4), block.heads, block.init)
        , m_farthest(config.size("relative_attention_max_distance", 128, (m_table.rows() / 2) + 1))
        , m_causal(block.causal)
    {
    }

    /// [heads, queries, keys], where the queries are the last of the keys.
    at::Tensor operator()(std::int64_t queries, std::int64_t keys) const
    {
        std::vector<std::int64_t> byOffset;
        for (std::int64_t offset = 1 - keys; offset < queries; ++offset) {
            byOffset.push_back(bucketOf(offset));
        }
        std::vector<std::int64_t> buckets;
        for (std::int64_t query = 0; query < queries; ++query) {
            std::copy_n(byOffset.begin() + (queries - 1 - query), keys, std::back_inserter(buckets));
        }
        at::Tensor bias = m_table(buckets).t().contiguous().view({-1, queries, keys});
        if (!m_causal || queries == 1) {
            return bias;
        }
        const at::Tensor never = at::full({queries, keys}, -std::numeric_limits<float>::infinity(), bias.device());
        return bias + never.triu(1 + keys - queries);
    }

private:
    /// Near keys have a bucket each, and far ones share on a log scale. In an encoder, later keys have half of them.
    std::int64_t bucketOf(std::int64_t offset) const
    {
        const std::int64_t buckets = m_causal ? m_table.rows() : m_table.rows() / 2;
        const std::int64_t first = !m_causal && offset > 0 ? buckets : 0;
        const std::int64_t distance = std::abs(offset);
        const std::int64_t near = buckets / 2;
        if (distance < near) {
            return first + distance;
        }
        // In Transformers' precision, since some distances fall exactly between two buckets.
        const auto range = static_cast<float>(std::log(static_cast<double>(m_farthest) / static_cast<double>(near)));
        const float share = std::log(static_cast<float>(distance) / static_cast<float>(near)) / range;
        const auto beyond = static_cast<std::int64_t>(share * static_cast<float>(buckets - near));
        return first + std::min(near + beyond, buckets - 1);
    }

    Embedding m_table;
    std::int64_t m_farthest;
    bool m_causal;
};

AttentionNames attentionNames(const std::string& layer, const std::string& module)
{
    const std::string prefix = layer + module;
    return {.queryKeyValue = {prefix + "q", prefix + "k", prefix + "v"},
            .output = prefix + "o",
            .norm = layer + "layer_norm"};
}

Transformer stackIn(const Scope& scope, const ModelConfig& config, const Transformer* encoder)
{
    const bool decodes = encoder != nullptr;
    const std::string kind =
        config.choice("feed_forward_proj", {"relu", "gelu", "silu", "gated-gelu", "gated-relu", "gated-silu"});
    const bool gated = kind.starts_with("gated-");
    const std::string activation = kind == "gated-gelu" ? "gelu_new" : kind.substr(gated ? kind.find('-') + 1 : 0);
    const std::string last = decodes ? "layer.2." : "layer.1.";
    const std::int64_t width = config.size("d_model", 512);
    const std::int64_t headWidth = config.size("d_kv", 64);
    const std::int64_t depth = config.depth("num_layers", 6);
    const double dropout = config.probability("dropout_rate", 0.1);
    return {scope,
            {.attention = attentionNames("layer.0.", "SelfAttention."),
             .crossAttention = decodes ? attentionNames("layer.1.", "EncDecAttention.") : AttentionNames(),
             .gate = gated ? last + "DenseReluDense.wi_0" : "",
             .expand = last + (gated ? "DenseReluDense.wi_1" : "DenseReluDense.wi"),
             .contract = last + "DenseReluDense.wo",
             .feedForwardNorm = last + "layer_norm"},
            {.width = width,
             .heads = config.size("num_heads", 8),
             .headWidth = headWidth,
             .innerWidth = config.size("d_ff", 2048),
             .activation = config.activation("dense_act_fn", activation),
             .causal = decodes,
             .scoreScale = 1,
             .normKind = LayerNorm::Kind::RootMeanSquare,
             .bias = false,
             .normEpsilon = config.probability("layer_norm_epsilon", 1e-6),
             .attentionDropout = dropout,
             .innerDropout = dropout,
             .branchDropout = dropout,
             // Small enough that the scores, which nothing scales down, start with a deviation of one.
             .init = Init::normal(std::pow(width, -0.5) * std::pow(headWidth, -0.25))},
            {.blocks = "block",
             .finalNorm = "final_layer_norm",
             .depth = decodes ? config.depth("num_decoder_layers", depth) : depth,
             .inputDropout = dropout,
             .layersBefore = decodes ? encoder->layers() : 0}};
}

/// The encoder, or the decoder that follows one.
struct T5Half {
    T5Half(const Scope& scope, const ModelConfig& config, const Transformer* encoder = nullptr)
        : stack(stackIn(scope, config, encoder))
        , bias(scope / "block.0.layer.0.SelfAttention.relative_attention_bias", config, stack.config())
    {
    }

    PackedStates operator()(const at::Tensor& embedded, BlockContext context, const Pass& pass) const
    {
        const std::int64_t longest = std::ranges::max(context.lengths);
        context.bias = pass.lower(bias(longest, positionOf(context.cache) + longest));
        PackedStates states = stack(embedded, context, pass);
        states.rows = pass.dropout(states.rows, stack.config().branchDropout);
        return states;
    }

    Transformer stack;
    RelativeBias bias; ///< the first block's, which all share
};

bool scalesOutputs(const ModelConfig& config)
{
    return config.flag("scale_decoder_outputs", config.flag("tie_word_embeddings", true));
}

class T5 final : public TextToText {
public:
    explicit T5(const ModelRequest& request)
        : m_encoder(root() / "encoder", request.config)
        , m_decoder(root() / "decoder", request.config, &m_encoder.stack)
        , m_tokens(root() / "shared", request.config.size("vocab_size", 32'128), width(), Init::normal(1))
        , m_outputScale(scalesOutputs(request.config) ? 1 / std::sqrt(width()) : 1)
        , m_output{.projection = request.config.flag("tie_word_embeddings", true)
                                     ? &m_tokens.table()
                                     : &root().declare("lm_head.weight", {m_tokens.rows(), width()},
                                                       Init::normal(1 / std::sqrt(width()))),
                   .startToken = request.config.size("decoder_start_token_id", 0, 0),
                   .endToken = request.config.size("eos_token_id", 1, 0)}
    {
    }

    Output output() const override { return m_output; }

    PackedStates encode(const PackedTokens& texts, const Pass& pass) const override
    {
        texts.checkLengths(AnyLength);
        return m_encoder(m_tokens(texts.ids), {.lengths = texts.lengths}, pass);
    }

    PackedStates decode(const PackedTokens& inputs, const PackedStates& encoded, const Pass& pass,
                        DecoderCache* cache) const override
    {
        PackedStates states =
            m_decoder(m_tokens(inputs.ids), {.lengths = inputs.lengths, .encoded = encoded, .cache = cache}, pass);
        states.rows = states.rows * m_outputScale;
        return states;
    }

    ModelDescription describe() const override { return {.architecture = "T5ForConditionalGeneration"}; }

private:
    std::int64_t width() const { return m_encoder.stack.config().width; }

    T5Half m_encoder;
    T5Half m_decoder;
    Embedding m_tokens;
    double m_outputScale;
    Output m_output;
};

/// A pytorch_model.bin holds a tied table under each of its names.
bool holdsOwnOutput(const TensorSource& files)
{
    const auto& tensors = files.tensors();
    const auto output = std::ranges::find(tensors, "lm_head.weight", &TensorInfo::name);
    const auto shared = std::ranges::find(tensors, "shared.weight", &TensorInfo::name);
    if (output == tensors.end() || shared == tensors.end()) {
        return output != tensors.end();
    }
    return !readTensor(files, output - tensors.begin()).equal(readTensor(files, shared - tensors.begin()));
}

/// Transformers 5 writes tie_word_embeddings as true whatever it saves, so only the files can say.
Json settle(const ModelConfig& config, const TensorSource* files)
{
    const bool scales = scalesOutputs(config);
    const bool tied = files != nullptr ? !holdsOwnOutput(*files) : scales && config.flag("tie_word_embeddings", true);
    return {{"scale_decoder_outputs", scales}, {"tie_word_embeddings", tied}};
}

} // namespace

Family t5Family()
{
    return {.modelType = "t5",
            .kind = "t5",
            .title = "T5",
            .spellings = {{"encoder.embed_tokens.", "shared."}, {"decoder.embed_tokens.", "shared."}},
            .heads = {headOf<T5>()},
            .settle = settle,
            .overflowsInFp16 = true};
}

} // namespace headroom
