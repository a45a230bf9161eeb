#pragma once

#include "engine/model/ModelConfig.h"
#include "engine/nn/Layers.h"
#include "engine/nn/Packed.h"
#include "engine/nn/SpanMask.h"

#include <optional>
#include <span>
#include <vector>

namespace headroom {

/// wav2vec2's strided convolutions, from samples to frames of about 20 ms.
class WaveformEncoder {
public:
    WaveformEncoder(const Scope& scope, const ModelConfig& config);

    std::int64_t width() const { return m_layers.back().weight->shape[0]; }
    /// The fewest samples that give one frame.
    std::int64_t receptiveField() const;
    std::int64_t framesOf(std::int64_t samples) const;

    /// Clips of [samples, 1] to [frames, width] each. They go through one by one, because the base layout normalises
    /// over time, where padding would change the result.
    std::vector<at::Tensor> operator()(std::span<const at::Tensor> clips, const Pass& pass) const;

private:
    struct Layer {
        const Parameter* weight = nullptr; ///< [outputs, inputs, kernel]
        const Parameter* bias = nullptr;
        std::int64_t stride = 1;
        std::optional<Affine> timeNorm;
        std::optional<LayerNorm> channelNorm;

        std::int64_t kernel() const { return weight->shape[2]; }
        /// Up to the activation. `matrix` is the weight as matrices() lays it out.
        at::Tensor operator()(const at::Tensor& frames, const at::Tensor& matrix, const Pass& pass) const;
        at::Tensor normalizedInTime(const Affine& norm, const at::Tensor& windows, const Pass& pass) const;
    };

    /// The layers' weights, as stridedConvolution() takes them.
    std::vector<at::Tensor> matrices(const Pass& pass) const;
    at::Tensor encode(at::Tensor frames, const std::vector<at::Tensor>& matrices, const Pass& pass) const;

    std::vector<Layer> m_layers;
    Activation m_activation;
};

/// Hides stretches of time, and of channels, from the transformer while it trains.
class FrameMasking {
public:
    FrameMasking(const Scope& scope, const ModelConfig& config, std::int64_t width);

    at::Tensor operator()(const at::Tensor& hidden, Lengths lengths, const Pass& pass) const;

private:
    SpanMask m_time;
    SpanMask m_channels;
    bool m_enabled;
    Parameter* m_filler = nullptr;
};

/// The wide, weight-normalised convolution that stands in for position embeddings.
class PositionConvolution {
public:
    PositionConvolution(const Scope& scope, const ModelConfig& config, std::int64_t width);

    at::Tensor operator()(const at::Tensor& hidden, Lengths lengths, const Pass& pass) const;

private:
    std::int64_t m_kernel;
    std::int64_t m_groups;
    Activation m_activation;
    const Parameter* m_direction;
    const Parameter* m_magnitude;
    const Parameter* m_bias;
};

} // namespace headroom
