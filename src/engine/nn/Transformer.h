#pragma once

#include "engine/nn/BlockStack.h"
#include "engine/nn/Layers.h"

#include <optional>
#include <string>
#include <vector>

namespace headroom {

/// What a family's files call the parts of one attention.
struct AttentionNames {
    std::vector<std::string> queryKeyValue; ///< three, or one that holds them all
    std::string output;
    std::string norm;
};

/// What they call the parts of a block.
struct BlockNames {
    AttentionNames attention;
    AttentionNames crossAttention; ///< empty, but in a decoder that has an encoder
    std::string gate;              ///< empty, unless this is activated, and multiplies `expand`
    std::string expand;
    std::string contract;
    std::string feedForwardNorm;
};

struct BlockConfig {
    std::int64_t width = 0;
    std::int64_t heads = 0;
    std::optional<std::int64_t> headWidth; ///< where the heads do not just divide the width
    std::int64_t innerWidth = 0;
    Activation activation = Activation::Gelu;
    bool causal = false;
    std::optional<double> scoreScale; ///< as Attention's
    bool normFirst = true;            ///< before each branch; else after each sum
    LayerNorm::Kind normKind = LayerNorm::Kind::Centred;
    bool bias = true;    ///< false for none in any projection,
    bool qkvBias = true; ///< for none in those three,
    bool keyBias = true; ///< and for none in that one
    double normEpsilon = 0;
    double attentionDropout = 0;
    double innerDropout = 0;
    double branchDropout = 0;
    Init init;
};

/// A transformer layer: self-attention, in a decoder attention to the encoder's output, then a feed-forward network,
/// each on a residual branch.
std::unique_ptr<Block> makeTransformerBlock(const Scope& scope, const BlockNames& names, const BlockConfig& config);

struct StackConfig {
    std::string blocks;    ///< the scope in which they are numbered
    std::string finalNorm; ///< empty for none
    std::int64_t depth = 0;
    double inputDropout = 0;
    double layerDrop = 0;
    std::int64_t layersBefore = 0; ///< for a decoder, its encoder's layers()
};

/// All that follows a model's embeddings: dropout, the blocks and a last norm.
class Transformer {
public:
    Transformer(const Scope& scope, const BlockNames& names, const BlockConfig& block, const StackConfig& stack);

    const BlockConfig& config() const { return m_block; }
    /// How many places it takes in the naming of random draws: one for each block, and one for the input.
    std::int64_t layers() const { return m_stack.depth + 1; }

    /// [rows, width] to the same, or the wanted rows, in fp32. It advances the context's cache.
    PackedStates operator()(const at::Tensor& embedded, const BlockContext& context, const Pass& pass) const;

private:
    BlockConfig m_block;
    StackConfig m_stack;
    BlockStack m_blocks;
    std::optional<LayerNorm> m_finalNorm;
};

} // namespace headroom
