#include "engine/nn/BlockStack.h"

#include "engine/nn/Recompute.h"

namespace headroom {

at::Tensor BlockStack::operator()(at::Tensor hidden, const BlockContext& context, const Pass& pass,
                                  const Observer& observe) const
{
    // Drawn for the step, so that all its micro-batches drop the same layers. A forecast must reckon with none dropped.
    Random drops(pass.seed, Stream::LayerDrop, {pass.step});
    const double dropChance = pass.training && !hidden.is_meta() ? m_layerDrop : 0;
    std::int64_t layer = 0;
    for (; layer < m_layersBefore; ++layer) {
        drops.uniform();
    }
    // The context's tensors go in as inputs, by which alone a recomputed segment passes gradients back.
    BlockContext bare{
        .lengths = context.lengths, .encoded = {.lengths = context.encoded.lengths}, .cache = context.cache};
    for (const auto& block : m_blocks) {
        ++layer;
        if (observe) {
            observe(hidden);
        }
        if (drops.uniform() < dropChance) {
            continue;
        }
        if (block == m_blocks.back()) {
            bare.wanted = context.wanted;
        }
        const auto segment = [block = block.get(), layer, bare](const std::vector<at::Tensor>& inputs,
                                                                const Pass& current) {
            BlockContext whole = bare;
            whole.encoded.rows = inputs[1];
            whole.bias = inputs[2];
            current.seedDropout(layer, inputs[0].device());
            return block->forward(inputs[0], whole, current);
        };
        hidden = runJointSegment(segment, {hidden, context.encoded.rows, context.bias}, pass);
    }
    return context.wanted && !bare.wanted ? context.wanted->of(hidden, context.lengths) : hidden;
}

} // namespace headroom
