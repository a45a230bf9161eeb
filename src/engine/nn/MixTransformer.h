#pragma once

#include "core/Pixels.h"
#include "engine/nn/BlockStack.h"
#include "engine/nn/Layers.h"

#include <cstdint>
#include <vector>

// SegFormer's encoder. Every tensor of it is [images, rows, columns, channels].

namespace headroom {

struct MixConfig {
    struct Stage {
        std::int64_t width = 0;
        std::int64_t innerWidth = 0;
        std::int64_t depth = 0;
        std::int64_t heads = 1;
        std::int64_t patch = 1;
        std::int64_t stride = 1;
        std::int64_t reduction = 1; ///< a key stands for this many rows and columns
    };

    /// Whether an image is large enough to leave every stage a key.
    bool takes(ImageSize size) const;

    std::vector<Stage> stages;
    Activation activation = Activation::Gelu;
    Init init; ///< of the projections
    double dropout = 0;
    double attentionDropout = 0;
    double dropPath = 0; ///< of the last block; it rises to that from 0
};

class Convolution {
public:
    struct Shape {
        std::int64_t inputs = 0;
        std::int64_t outputs = 0;
        std::int64_t kernel = 1;
        std::int64_t stride = 1;
        std::int64_t padding = 0;
        std::int64_t groups = 1;
    };

    Convolution(const Scope& scope, const Shape& shape);

    at::Tensor operator()(const at::Tensor& input, const Pass& pass) const;

private:
    Shape m_shape;
    const Parameter* m_weight;
    const Parameter* m_bias;
};

class MixTransformer {
public:
    MixTransformer(const Scope& scope, const MixConfig& config);

    /// Each stage's output, the finest first.
    std::vector<at::Tensor> operator()(const at::Tensor& pixels, const Pass& pass) const;

private:
    struct Stage {
        Convolution patches;
        LayerNorm patchNorm;
        BlockStack blocks;
        LayerNorm norm;
    };

    std::vector<Stage> m_stages;
};

} // namespace headroom
