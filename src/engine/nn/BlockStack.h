#pragma once

#include "engine/nn/Packed.h"
#include "engine/nn/Pass.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace headroom {

class DecoderCache;

/// What all the blocks of a stack are given, besides their input.
struct BlockContext {
    std::vector<std::int64_t> lengths; ///< empty for inputs that are not sequences
    PackedStates encoded;              ///< what a decoder's sequences attend to, one source each
    at::Tensor bias;                   ///< of the scores within each sequence, as Attention takes it
    DecoderCache* cache = nullptr;     ///< only while generating
    /// All that is wanted of the output, which spares the last block the other rows. In a causal stack only the last
    /// row can be, and there may be no bias, cache or encoder.
    std::optional<Ends> wanted;
};

class Block {
public:
    Block() = default;
    virtual ~Block() = default;
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    virtual at::Tensor forward(const at::Tensor& input, const BlockContext& context, const Pass& pass) const = 0;
};

/// Runs every family's stack of blocks, and so is the one place for layer drop, recomputation and seeding dropout.
class BlockStack {
public:
    /// Draws are named by layer, so a model's second stack numbers its own on from `layersBefore`.
    explicit BlockStack(double layerDrop = 0, std::int64_t layersBefore = 0)
        : m_layerDrop(layerDrop)
        , m_layersBefore(layersBefore)
    {
    }

    void add(std::unique_ptr<Block> block) { m_blocks.push_back(std::move(block)); }

    /// Is shown what goes into each block.
    using Observer = std::function<void(const at::Tensor&)>;

    at::Tensor operator()(at::Tensor hidden, const BlockContext& context, const Pass& pass,
                          const Observer& observe = {}) const;

private:
    std::vector<std::unique_ptr<Block>> m_blocks;
    double m_layerDrop;
    std::int64_t m_layersBefore;
};

} // namespace headroom
