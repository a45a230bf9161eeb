#include "engine/nn/Transformer.h"

#include "engine/nn/Attention.h"
#include "engine/nn/DecoderCache.h"

#include <ATen/ATen.h>

namespace headroom {
namespace {

std::int64_t attentionWidth(const BlockConfig& config)
{
    return config.headWidth ? *config.headWidth * config.heads : config.width;
}

LayerNorm normIn(const Scope& scope, const BlockConfig& config)
{
    return {scope, config.width, config.normEpsilon, config.normKind};
}

/// Makes `parts` of the queries, keys and values at once: all three, or the last two.
Linear fusedProjection(const Scope& scope, std::int64_t parts, const BlockConfig& config)
{
    const bool bias = config.bias && config.qkvBias;
    Linear projection(scope.adaptable(), config.width, parts * attentionWidth(config), config.init, bias);
    const Linear::Part keys{.index = parts - 2, .of = parts};
    if (bias && !config.keyBias) {
        projection.omitBias(keys);
    } else {
        // The keys' bias shifts all of a query's scores alike, so its gradient is nothing but rounding error, which
        // Adam would scale up into steps that differ from one plan to another.
        projection.holdBias(keys);
    }
    return projection;
}

struct CrossAttention {
    CrossAttention(const Scope& scope, const AttentionNames& names, const BlockConfig& config)
        : query(scope.adaptable() / names.queryKeyValue[0], config.width, attentionWidth(config), config.init,
                config.bias && config.qkvBias)
        , keyValue(fusedProjection(scope.fusing("kv", {names.queryKeyValue[1], names.queryKeyValue[2]}), 2, config))
        , output(scope.adaptable() / names.output, attentionWidth(config), config.width, config.init, config.bias)
        , norm(normIn(scope / names.norm, config))
    {
    }

    Linear query;
    Linear keyValue;
    Linear output;
    LayerNorm norm;
};

class TransformerBlock final : public Block {
public:
    TransformerBlock(const Scope& scope, const BlockNames& names, const BlockConfig& config)
        : m_config(config)
        , m_gated(!names.gate.empty())
        , m_qkv(fusedProjection(scope.fusing("qkv", names.attention.queryKeyValue), 3, config))
        , m_attentionOutput(scope.adaptable() / names.attention.output, attentionWidth(config), config.width,
                            config.init, config.bias)
        , m_attentionNorm(normIn(scope / names.attention.norm, config))
        , m_expand(m_gated ? scope.adaptable().fusing("gate_and_expand", {names.gate, names.expand})
                           : scope.adaptable() / names.expand,
                   config.width, (m_gated ? 2 : 1) * config.innerWidth, config.init, config.bias)
        , m_contract(scope.adaptable() / names.contract, config.innerWidth, config.width, config.init, config.bias)
        , m_feedForwardNorm(normIn(scope / names.feedForwardNorm, config))
    {
        if (!names.crossAttention.output.empty()) {
            m_cross = std::make_unique<CrossAttention>(scope, names.crossAttention, config);
        }
    }

    at::Tensor forward(const at::Tensor& input, const BlockContext& context, const Pass& pass) const override
    {
        at::Tensor hidden = input;
        const auto addBranch = [&](const LayerNorm& norm, const auto& branch, std::optional<Ends> kept = {}) {
            const at::Tensor sum =
                (kept ? kept->of(hidden, context.lengths) : hidden) +
                pass.dropout(branch(m_config.normFirst ? norm(hidden) : hidden), m_config.branchDropout);
            hidden = m_config.normFirst ? sum : norm(sum);
        };
        addBranch(
            m_attentionNorm,
            [&](const at::Tensor& rows) { return m_attentionOutput(attendWithin(rows, context, pass), pass); },
            context.wanted);
        if (m_cross) {
            addBranch(m_cross->norm,
                      [&](const at::Tensor& rows) { return m_cross->output(attendAcross(rows, context, pass), pass); });
        }
        addBranch(m_feedForwardNorm, [&](const at::Tensor& rows) {
            return m_contract(pass.dropout(expand(rows, pass), m_config.innerDropout), pass);
        });
        return hidden;
    }

private:
    Attention attentionFor(const Pass& pass) const
    {
        return {.heads = m_config.heads,
                .dropout = pass.training ? m_config.attentionDropout : 0,
                .scale = m_config.scoreScale};
    }

    at::Tensor attendWithin(const at::Tensor& rows, const BlockContext& context, const Pass& pass) const
    {
        Attention attention = attentionFor(pass);
        attention.causal = m_config.causal;
        attention.bias = context.bias;
        const at::Tensor qkv = m_qkv(rows, pass);
        const std::int64_t width = attentionWidth(m_config);
        if (context.wanted) {
            TORCH_INTERNAL_ASSERT((context.wanted->isLast || !m_config.causal) && !context.bias.defined() && !m_cross);
            const std::vector<at::Tensor> parts = qkv.split_with_sizes({width, 2 * width}, 1);
            return attention.across(context.wanted->of(parts[0], context.lengths),
                                    std::vector(context.lengths.size(), context.wanted->count),
                                    {.rows = parts[1], .lengths = context.lengths});
        }
        if (context.cache == nullptr) {
            return attention.within(qkv, context.lengths);
        }
        const at::Tensor latest = qkv.slice(1, width).unflatten(0, {std::ssize(context.lengths), -1});
        return attention.toCached(qkv.slice(1, 0, width), context.cache->extend(*this, latest));
    }

    at::Tensor attendAcross(const at::Tensor& rows, const BlockContext& context, const Pass& pass) const
    {
        DecoderCache* const cache = context.cache;
        PackedStates uncached;
        PackedStates& sources = cache != nullptr ? cache->sources(*this) : uncached;
        if (!sources.rows.defined()) {
            sources = {.rows = m_cross->keyValue(context.encoded.rows, pass), .lengths = context.encoded.lengths};
        }
        // All of a source's beams query it as one sequence.
        return attentionFor(pass).across(
            m_cross->query(rows, pass),
            cache != nullptr ? cache->tokensBySource(context.lengths.front()) : context.lengths, sources);
    }

    at::Tensor expand(const at::Tensor& rows, const Pass& pass) const
    {
        const at::Tensor wide = m_expand(rows, pass);
        if (!m_gated) {
            return activate(wide, m_config.activation);
        }
        const std::vector<at::Tensor> halves = wide.chunk(2, -1);
        return activate(halves[0], m_config.activation) * halves[1];
    }

    BlockConfig m_config;
    bool m_gated;
    Linear m_qkv;
    Linear m_attentionOutput;
    LayerNorm m_attentionNorm;
    Linear m_expand;
    Linear m_contract;
    LayerNorm m_feedForwardNorm;
    std::unique_ptr<CrossAttention> m_cross;
};

} // namespace

std::unique_ptr<Block> makeTransformerBlock(const Scope& scope, const BlockNames& names, const BlockConfig& config)
{
    return std::make_unique<TransformerBlock>(scope, names, config);
}

Transformer::Transformer(const Scope& scope, const BlockNames& names, const BlockConfig& block,
                         const StackConfig& stack)
    : m_block(block)
    , m_stack(stack)
    , m_blocks(stack.layerDrop, stack.layersBefore)
{
    for (std::int64_t layer = 0; layer < stack.depth; ++layer) {
        m_blocks.add(makeTransformerBlock(scope / stack.blocks / layer, names, block));
    }
    if (!stack.finalNorm.empty()) {
        m_finalNorm = normIn(scope / stack.finalNorm, block);
    }
}

PackedStates Transformer::operator()(const at::Tensor& embedded, const BlockContext& context, const Pass& pass) const
{
    pass.seedDropout(m_stack.layersBefore, embedded.device());
    const at::Tensor hidden = m_blocks(pass.dropout(embedded, m_stack.inputDropout), context, pass);
    if (context.cache != nullptr) {
        context.cache->advance(context.lengths.front());
    }
    return {.rows = m_finalNorm ? (*m_finalNorm)(hidden) : hidden,
            .lengths = context.wanted ? std::vector(context.lengths.size(), context.wanted->count) : context.lengths};
}

} // namespace headroom
