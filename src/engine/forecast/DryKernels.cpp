#include "engine/forecast/DryKernels.h"

#include "engine/forecast/DryRun.h"
#include "system/Processor.h"

#include <ATen/ATen.h>
#include <ATen/ExpandUtils.h>
#include <ATen/Version.h>
#include <ATen/native/ConvUtils.h>
#include <torch/library.h>

#include <array>

// The parameters are the operators' own, in libtorch's order and types.
// NOLINTBEGIN(readability-named-parameter,bugprone-easily-swappable-parameters,readability-function-size)

namespace headroom {
namespace {

using at::IntArrayRef;
using at::Tensor;
using Maybe = const std::optional<Tensor>&;
using Pair = std::tuple<Tensor, Tensor>;
using Triple = std::tuple<Tensor, Tensor, Tensor>;
using Wanted = std::array<bool, 3>;

bool onCpu()
{
    return DryRun::current()->device() == at::kCPU;
}

Tensor like(const Tensor& tensor, bool wanted = true)
{
    return wanted ? at::empty(tensor.sizes(), tensor.options().memory_format(tensor.suggest_memory_format()))
                  : Tensor();
}

Tensor floats(const Tensor& beside, IntArrayRef shape, bool wanted = true)
{
    return wanted ? at::empty(shape, beside.options().dtype(at::kFloat)) : Tensor();
}

Tensor dense(const Tensor& tensor)
{
    return tensor.contiguous(tensor.suggest_memory_format());
}

Triple layerNorm(const Tensor& input, IntArrayRef shape, Maybe, Maybe, double)
{
    const Tensor copy = input.contiguous();
    const std::int64_t rows = input.numel() / c10::multiply_integers(shape);
    return {like(copy), floats(input, rows), floats(input, rows)};
}

Triple layerNormBackward(const Tensor& gradient, const Tensor& input, IntArrayRef shape, const Tensor&, const Tensor&,
                         Maybe, Maybe, Wanted wanted)
{
    const std::array copies{gradient.contiguous(), input.contiguous()};
    return {like(copies[1], wanted[0]), floats(input, shape, wanted[1]), floats(input, shape, wanted[2])};
}

Triple batchNorm(const Tensor& input, Maybe, Maybe, Maybe, Maybe, bool, double, double)
{
    return {like(input), floats(input, input.size(1)), floats(input, input.size(1))};
}

Triple batchNormBackward(const Tensor&, const Tensor& input, Maybe, Maybe, Maybe, Maybe, Maybe, bool, double,
                         Wanted wanted)
{
    return {like(input, wanted[0]), floats(input, input.size(1), wanted[1]), floats(input, input.size(1), wanted[2])};
}

void countConvolution(const Tensor& output, const Tensor& weight, int times)
{
    DryRun::current()->work().convolutionFlops += 2.0 * times * static_cast<double>(output.numel() * weight[0].numel());
}

/// oneDNN works on the channels-last layout as it is, and on copies of any other in a layout of its own.
Tensor reordered(const Tensor& activation)
{
    return like(activation, onCpu() && activation.suggest_memory_format() == at::MemoryFormat::Contiguous);
}

/// oneDNN's, in its own layouts, and as scratch space.
Tensor weightCopies(const Tensor& weight, std::int64_t count)
{
    return floats(weight, count * weight.numel(), onCpu());
}

/// As measured. On AVX2, unlike AVX-512, it has no direct kernel for a filter that is higher than its input, and sums
/// its gradient from four copies for each thread.
std::int64_t copiesForGradient(const Tensor& input, const Tensor& weight)
{
    static const std::int64_t cores = usableCores();
    if (at::get_cpu_capability() != "AVX2" || weight.size(2) <= input.size(2)) {
        return 3;
    }
    return 1 + (4 * std::min(cores, input.size(0)));
}

Tensor convolution(const Tensor& input, const Tensor& weight, Maybe, IntArrayRef stride, IntArrayRef padding,
                   IntArrayRef dilation, bool, IntArrayRef, std::int64_t)
{
    const std::int64_t dimensions = weight.dim() - 2;
    const auto each = [dimensions](IntArrayRef given) {
        return given.size() == 1 ? std::vector(dimensions, given[0]) : given.vec();
    };
    const Tensor copy = dense(input);
    Tensor output = at::empty(
        at::native::conv_output_size(input.sizes(), weight.sizes(), each(padding), each(stride), each(dilation)),
        input.options().memory_format(input.suggest_memory_format()));
    // As measured, oneDNN makes no such copies for wav2vec2's 128 taps, which it does by matrix products.
    constexpr std::int64_t ManyTaps = 128;
    if (weight.size(-1) < ManyTaps) {
        const std::array temporaries{weightCopies(weight, 2), reordered(copy), reordered(output)};
    }
    countConvolution(output, weight, 1);
    return output;
}

Triple convolutionBackward(const Tensor& gradient, const Tensor& input, const Tensor& weight, at::OptionalIntArrayRef,
                           IntArrayRef, IntArrayRef, IntArrayRef, bool, IntArrayRef, std::int64_t, Wanted wanted)
{
    const std::array copies{gradient.contiguous(input.suggest_memory_format()), dense(input)};
    Triple gradients{like(input, wanted[0]), like(weight, wanted[1]),
                     wanted[2] ? at::empty(weight.size(0), weight.options()) : Tensor()};
    const std::array temporaries{weightCopies(weight, wanted[1] ? copiesForGradient(input, weight) : 2),
                                 reordered(copies[0]), reordered(copies[1])};
    countConvolution(gradient, weight, static_cast<int>(wanted[0]) + static_cast<int>(wanted[1]));
    return gradients;
}

/// [batch, heads, length, width], laid out with the heads inside the length.
Tensor likeHeads(const Tensor& tensor)
{
    return at::empty(tensor.transpose(1, 2).sizes(), tensor.options()).transpose(1, 2);
}

void countAttention(const Tensor& query, const Tensor& key, int products)
{
    DryRun::current()->work().productFlops += 2.0 * products * static_cast<double>(query.numel() * key.size(2));
}

Pair fusedAttention(const Tensor& query, const Tensor& key, const Tensor&, double, bool, Maybe, std::optional<double>)
{
    countAttention(query, key, 2);
    return {likeHeads(query), floats(query, query.sizes().slice(0, 3))};
}

Triple fusedAttentionBackward(const Tensor&, const Tensor& query, const Tensor& key, const Tensor& value, const Tensor&,
                              const Tensor&, double, bool, Maybe, std::optional<double>)
{
    countAttention(query, key, 5);
    return {likeHeads(query), likeHeads(key), likeHeads(value)};
}

/// The CPU's fused kernel has no dropout, and the one that takes its place keeps every pair of positions. A GPU's fused
/// kernels keep what the CPU's does. A bias that learns needs every pair on both, for its gradient.
Tensor attention(const Tensor& query, const Tensor& key, const Tensor& value, Maybe mask, double dropout, bool causal,
                 std::optional<double> scale, bool grouped)
{
    return std::get<0>(
        (dropout > 0 && onCpu()) || (mask && mask->requires_grad())
            ? at::_scaled_dot_product_attention_math(query, key, value, mask, dropout, causal, {}, scale, grouped)
            : at::_scaled_dot_product_flash_attention_for_cpu(query, key, value, 0, causal, mask, scale));
}

/// A GPU keeps a byte of mask for each value, and the CPU a float.
Tensor dropout(const Tensor& input, double probability, bool training)
{
    return training && probability > 0 && !onCpu() ? std::get<0>(at::native_dropout(input, probability, training))
                                                   : at::native::dropout(input, probability, training);
}

Pair fusedDropout(const Tensor& input, double, std::optional<bool>)
{
    return {like(input), at::empty(input.sizes(), input.options().dtype(at::kBool))};
}

Tensor fusedDropoutBackward(const Tensor& gradient, const Tensor&, double)
{
    return like(gradient);
}

Pair weightNorm(const Tensor& direction, const Tensor& magnitude, std::int64_t)
{
    return {like(direction), like(magnitude)};
}

Pair weightNormBackward(const Tensor&, const Tensor& direction, const Tensor& magnitude, const Tensor&, std::int64_t)
{
    return {like(direction), like(magnitude)};
}

Tensor relu(const Tensor& input)
{
    return like(input);
}

Tensor where(const Tensor& condition, const Tensor& chosen, const Tensor& other)
{
    return at::empty(at::infer_size(condition.sizes(), at::infer_size(chosen.sizes(), other.sizes())),
                     condition.options().dtype(at::result_type(chosen, other)));
}

Tensor& whereInto(const Tensor&, const Tensor&, const Tensor&, Tensor& output)
{
    return output;
}

Tensor unfoldBackward(const Tensor& gradient, IntArrayRef shape, std::int64_t, std::int64_t, std::int64_t)
{
    return at::empty(shape, gradient.options());
}

Tensor indexSelect(const Tensor& input, std::int64_t dimension, const Tensor& indices)
{
    std::vector<std::int64_t> shape = input.sizes().vec();
    shape[at::maybe_wrap_dim(dimension, input.dim())] = indices.numel();
    return at::empty(shape, input.options());
}

Tensor ctcLossBackward(const Tensor&, const Tensor& logProbabilities, const Tensor&, IntArrayRef, IntArrayRef,
                       const Tensor&, const Tensor& forwardScores, std::int64_t, bool)
{
    const Tensor backwardScores = like(forwardScores);
    return like(logProbabilities);
}

} // namespace

void registerDryKernels()
{
    // A library's kernels last as long as it does, so these are never destroyed.
    static auto& kernels =
        *new torch::Library(torch::Library::IMPL, "aten", c10::DispatchKey::Meta, __FILE__, __LINE__);
    kernels.impl("native_layer_norm", layerNorm);
    kernels.impl("native_layer_norm_backward", layerNormBackward);
    kernels.impl("native_batch_norm", batchNorm);
    kernels.impl("native_batch_norm_backward", batchNormBackward);
    kernels.impl("convolution", convolution);
    kernels.impl("convolution_backward", convolutionBackward);
    kernels.impl("_scaled_dot_product_flash_attention_for_cpu", fusedAttention);
    kernels.impl("_scaled_dot_product_flash_attention_for_cpu_backward", fusedAttentionBackward);
    kernels.impl("native_dropout", fusedDropout);
    kernels.impl("native_dropout_backward", fusedDropoutBackward);
    kernels.impl("_weight_norm_interface", weightNorm);
    kernels.impl("_weight_norm_interface_backward", weightNormBackward);
    kernels.impl("relu", relu);
    kernels.impl("where.self", where);
    kernels.impl("where.self_out", whereInto);
    kernels.impl("unfold_backward", unfoldBackward);
    kernels.impl("index_select", indexSelect);
    kernels.impl("_ctc_loss_backward", ctcLossBackward);

    // These choose other operators by the device, and so must be met above autograd.
    static auto& choices =
        *new torch::Library(torch::Library::IMPL, "aten", c10::DispatchKey::AutogradMeta, __FILE__, __LINE__);
    choices.impl("scaled_dot_product_attention", attention);
    choices.impl("dropout", dropout);
}

} // namespace headroom

// NOLINTEND(readability-named-parameter,bugprone-easily-swappable-parameters,readability-function-size)
