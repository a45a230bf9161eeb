#include "engine/families/Fairseq.h"

namespace headroom {
namespace {

AttentionNames namesIn(const std::string& module)
{
    return {.queryKeyValue = {module + ".q_proj", module + ".k_proj", module + ".v_proj"},
            .output = module + ".out_proj",
            .norm = module + "_layer_norm"};
}

} // namespace

Transformer fairseqStack(const Scope& scope, BlockConfig block, std::int64_t depth, double layerDrop,
                         const Transformer* encoder)
{
    block.normEpsilon = 1e-5; // BioGPT's config names another, which Transformers does not use
    return {scope,
            {.attention = namesIn("self_attn"),
             .crossAttention = encoder != nullptr ? namesIn("encoder_attn") : AttentionNames(),
             .expand = "fc1",
             .contract = "fc2",
             .feedForwardNorm = "final_layer_norm"},
            block,
            {.blocks = "layers",
             .finalNorm = "layer_norm",
             .depth = depth,
             .inputDropout = block.branchDropout,
             .layerDrop = layerDrop,
             .layersBefore = encoder != nullptr ? encoder->layers() : 0}};
}

Transformer fairseqHalf(const Scope& scope, const ModelConfig& config, const FairseqDefaults& defaults,
                        const Transformer* encoder)
{
    const std::string half = encoder != nullptr ? "decoder_" : "encoder_";
    BlockConfig block = defaults.block;
    block.width = config.size("d_model", block.width);
    block.heads = config.divisor(half + "attention_heads", block.heads, block.width);
    block.innerWidth = config.size(half + "ffn_dim", block.innerWidth);
    block.activation = config.activation("activation_function", defaults.activation);
    block.causal = encoder != nullptr;
    block.attentionDropout = config.probability("attention_dropout", block.attentionDropout);
    block.innerDropout = config.probability("activation_dropout", block.innerDropout);
    block.branchDropout = config.probability("dropout", block.branchDropout);
    block.init = Init::normal(config.probability("init_std", 0.02));
    return fairseqStack(scope, block, config.depth(half + "layers", defaults.depth),
                        config.probability(half + "layerdrop", defaults.layerDrop), encoder);
}

} // namespace headroom
