#include "engine/families/Wav2Vec2Frontend.h"

#include "engine/nn/Placement.h"
#include "engine/nn/Products.h"
#include "engine/nn/Recompute.h"
#include "engine/nn/StridedConvolution.h"
#include "engine/nn/WideConvolution.h"

#include <ATen/ATen.h>

#include <cmath>
#include <ranges>

namespace headroom {
namespace {

constexpr double NormEpsilon = 1e-5;

/// The deviation that keeps a signal's scale through `fanIn` inputs and a rectifier.
double heDeviation(std::int64_t fanIn)
{
    return std::sqrt(2 / static_cast<double>(fanIn));
}

at::Tensor drawMask(const SpanMask& mask, const at::Tensor& clip, std::int64_t dimension, Random& random)
{
    const at::Tensor flags = at::zeros({clip.size(dimension)}, at::kByte);
    mask.draw({flags.data_ptr<std::uint8_t>(), flags.nbytes()}, random);
    return sendTo(clip.device(), flags.to(at::kBool));
}

} // namespace

WaveformEncoder::WaveformEncoder(const Scope& scope, const ModelConfig& config)
    : m_activation(config.activation("feat_extract_activation", "gelu"))
{
    const auto widths = config.sizes("conv_dim", {512, 512, 512, 512, 512, 512, 512});
    const auto kernels = config.sizes("conv_kernel", {10, 3, 3, 3, 3, 2, 2});
    const auto strides = config.sizes("conv_stride", {5, 2, 2, 2, 2, 2, 2});
    if (kernels.size() != widths.size() || strides.size() != widths.size()) {
        throw config.wrongValue("conv_dim", "as long as conv_kernel and conv_stride");
    }
    const bool normsEachLayer = config.choice("feat_extract_norm", {"group", "layer"}) == "layer";

    for (std::int64_t index = 0; index < std::ssize(widths); ++index) {
        const Scope here = scope / "conv_layers" / index;
        const std::int64_t inputs = index == 0 ? 1 : widths[index - 1];
        Layer& layer = m_layers.emplace_back(Layer{.stride = strides[index]});
        layer.weight = &here.declare("conv.weight", {widths[index], inputs, kernels[index]},
                                     Init::normal(heDeviation(inputs * kernels[index])));
        if (config.flag("conv_bias", false)) {
            layer.bias = &here.declare("conv.bias", {widths[index]}, {}, Parameter::Role::Offset);
        }
        if (normsEachLayer) {
            layer.channelNorm.emplace(here / "layer_norm", widths[index], NormEpsilon);
        } else if (index == 0) {
            layer.timeNorm.emplace(here / "layer_norm", widths[index]);
        }
    }
}

std::int64_t WaveformEncoder::receptiveField() const
{
    std::int64_t samples = 1;
    for (const Layer& layer : std::views::reverse(m_layers)) {
        samples = ((samples - 1) * layer.stride) + layer.kernel();
    }
    return samples;
}

std::int64_t WaveformEncoder::framesOf(std::int64_t samples) const
{
    std::int64_t frames = samples;
    for (const Layer& layer : m_layers) {
        frames = frames < layer.kernel() ? 0 : ((frames - layer.kernel()) / layer.stride) + 1;
    }
    return frames;
}

at::Tensor WaveformEncoder::Layer::operator()(const at::Tensor& frames, const at::Tensor& matrix,
                                              const Pass& pass) const
{
    at::Tensor output;
    if (frames.size(1) == 1) {
        const at::Tensor windows = frames.flatten().unfold(0, kernel(), stride).contiguous();
        if (timeNorm) {
            return normalizedInTime(*timeNorm, windows, pass);
        }
        output = project(pass.lower(windows), matrix);
    } else {
        output = stridedConvolution(pass.lower(frames), matrix, stride);
    }
    if (bias != nullptr) {
        output = output + pass.lower(bias->value);
    }
    return channelNorm ? (*channelNorm)(output) : output;
}

/// The first layer's output is by far the largest tensor. Each channel's mean and variance follow from those of the few
/// samples in a window, so the norm is folded into the weight, and never has to read that tensor or keep it.
at::Tensor WaveformEncoder::Layer::normalizedInTime(const Affine& norm, const at::Tensor& windows,
                                                    const Pass& pass) const
{
    // In fp64, since a filter may let little of the signal through.
    const at::Tensor exact = windows.to(at::kDouble);
    const at::Tensor centred = exact - exact.mean(0);
    const at::Tensor covariance = centred.t().mm(centred) / static_cast<double>(windows.size(0));
    const at::Tensor filters = weight->value.flatten(1).to(at::kDouble);
    const at::Tensor gains = norm.weight->value * ((filters.mm(covariance) * filters).sum(1) + NormEpsilon).rsqrt();
    // The norm cancels a bias, whose gradient is therefore zero.
    const at::Tensor shift = bias != nullptr ? at::add(norm.bias->value, bias->value, 0) : norm.bias->value;
    return project(pass.lower(centred), pass.lower(filters * gains.unsqueeze(1)), pass.lower(shift));
}

std::vector<at::Tensor> WaveformEncoder::matrices(const Pass& pass) const
{
    std::vector<at::Tensor> matrices;
    matrices.reserve(m_layers.size());
    for (const Layer& layer : m_layers) {
        matrices.push_back(pass.lower(byTaps(layer.weight->value)));
    }
    return matrices;
}

at::Tensor WaveformEncoder::encode(at::Tensor frames, const std::vector<at::Tensor>& matrices, const Pass& pass) const
{
    // Each line drops the tensor before it, as these are the model's largest.
    for (std::size_t index = 0; index < m_layers.size(); ++index) {
        frames = m_layers[index](frames, matrices[index], pass);
        frames = activate(frames, m_activation);
    }
    return frames;
}

std::vector<at::Tensor> WaveformEncoder::operator()(std::span<const at::Tensor> clips, const Pass& pass) const
{
    const bool recomputes = pass.recompute && m_layers.front().weight->isTrainable();
    const std::vector<at::Tensor> shared = recomputes ? std::vector<at::Tensor>() : matrices(pass);
    const auto alone = [this](const at::Tensor& clip, const Pass& current) {
        return encode(clip, matrices(current), current);
    };
    std::vector<at::Tensor> encoded;
    encoded.reserve(clips.size());
    for (const at::Tensor& clip : clips) {
        encoded.push_back(recomputes ? runSegment(alone, clip, pass) : encode(clip, shared, pass));
    }
    return encoded;
}

FrameMasking::FrameMasking(const Scope& scope, const ModelConfig& config, std::int64_t width)
    : m_time{.share = config.probability("mask_time_prob", 0.05),
             .spanLength = config.size("mask_time_length", 10),
             .fewestSpans = config.size("mask_time_min_masks", 2, 0)}
    , m_channels{.share = config.probability("mask_feature_prob", 0),
                 .spanLength = config.size("mask_feature_length", 10),
                 .fewestSpans = config.size("mask_feature_min_masks", 0, 0)}
    , m_enabled(config.flag("apply_spec_augment", true))
{
    if (m_time.share > 0 || m_channels.share > 0) {
        m_filler = &scope.declare("masked_spec_embed", {width}, Init::uniform(1));
        m_filler->mayBeAbsent = true;
    }
}

at::Tensor FrameMasking::operator()(const at::Tensor& hidden, Lengths lengths, const Pass& pass) const
{
    if (!pass.training || !m_enabled || m_filler == nullptr) {
        return hidden;
    }
    std::vector<at::Tensor> clips = hidden.split_with_sizes({lengths.data(), lengths.size()});
    for (std::int64_t index = 0; index < std::ssize(clips); ++index) {
        at::Tensor& clip = clips[index];
        Random random = pass.forExample(Stream::Mask, index);
        clip = at::where(drawMask(m_time, clip, 0, random).unsqueeze(1), m_filler->value, clip);
        if (m_channels.share > 0) {
            clip = clip.masked_fill(drawMask(m_channels, clip, 1, random), 0);
        }
    }
    return at::cat(clips);
}

PositionConvolution::PositionConvolution(const Scope& scope, const ModelConfig& config, std::int64_t width)
    : m_kernel(config.size("num_conv_pos_embeddings", 128))
    , m_groups(config.divisor("num_conv_pos_embedding_groups", 16, width))
    , m_activation(config.activation("feat_extract_activation", "gelu"))
    , m_direction(&scope.declare("weight_v", {width, width / m_groups, m_kernel},
                                 Init::normal(heDeviation(m_kernel * width / 2))))
    , m_magnitude(&scope.declare(
          "weight_g", {1, 1, m_kernel}, // starts at the direction's expected norm
          Init::constant(m_direction->init.scale * std::sqrt(m_direction->shape[0] * m_direction->shape[1]))))
    , m_bias(&scope.declare("bias", {width}, {}, Parameter::Role::Offset))
{
}

at::Tensor PositionConvolution::operator()(const at::Tensor& hidden, Lengths lengths, const Pass& pass) const
{
    // The convolution sees zeros beyond a clip's end anyway, so here padding changes nothing. Rounding the
    // length up leaves oneDNN and cuDNN few shapes to keep plans for.
    constexpr std::int64_t Rounding = 32;
    at::Tensor padded =
        at::pad_sequence(pass.lower(hidden).split_with_sizes({lengths.data(), lengths.size()}), /*batch_first=*/true);
    padded = at::constant_pad_nd(padded, {0, 0, 0, (Rounding - (padded.size(1) % Rounding)) % Rounding});
    const at::Tensor weight = pass.lower(at::_weight_norm(m_direction->value, m_magnitude->value, /*dim=*/2));

    std::vector<at::Tensor> clips = wideConvolution(padded, weight, pass.lower(m_bias->value), m_groups).unbind();
    for (std::size_t index = 0; index < clips.size(); ++index) {
        clips[index] = clips[index].slice(0, 0, lengths[index]);
    }
    return activate(at::cat(clips), m_activation);
}

} // namespace headroom
