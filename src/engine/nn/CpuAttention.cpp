#include "engine/nn/CpuAttention.h"

#include "engine/forecast/DryRun.h"
#include "engine/nn/Dropout.h"
#include "engine/nn/Placement.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

std::int64_t widthOf(const at::Tensor& queries, const at::Tensor& keysValues)
{
    return keysValues.defined() ? queries.size(1) : queries.size(1) / 3;
}

/// Of the inputs, or of their gradients.
template <typename View>
cpu::AttentionKernel::Three<View> partsOf(const at::Tensor& queries, const at::Tensor& keysValues)
{
    const std::int64_t width = widthOf(queries, keysValues);
    const View others = keysValues.defined() ? matrixOf(keysValues) : matrixOf(queries).someColumns(width, 2 * width);
    return {.queries = matrixOf(queries).someColumns(0, width),
            .keys = others.someColumns(0, width),
            .values = others.someColumns(width, width)};
}

cpu::OutputMatrix biasMatrixOf(const at::Tensor& bias)
{
    return matrixOf(bias.defined() ? bias.flatten(0, 1) : bias);
}

/// All of a call but its tensors.
struct Call final : torch::CustomClassHolder {
    const cpu::AttentionKernel& with(const at::Tensor& queries, const at::Tensor& keysValues, const at::Tensor& bias)
    {
        kernel.inputs = partsOf<cpu::Matrix>(queries, keysValues);
        kernel.bias = biasMatrixOf(bias);
        return kernel;
    }

    /// For a dry run, in place of so many products for each pair of a query and a key.
    void count(std::int64_t width, int products) const
    {
        for (const cpu::AttentionSpan& span : kernel.spans) {
            const std::int64_t unseen = kernel.causal ? span.queries * (span.queries - 1) / 2 : 0;
            DryRun::current()->work().productFlops +=
                2.0 * products * static_cast<double>(((span.queries * span.keys) - unseen) * width);
        }
    }

    cpu::AttentionKernel kernel;
};

struct FusedAttention : torch::autograd::Function<FusedAttention> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& queries,
                              const std::optional<at::Tensor>& keysValues, const std::optional<at::Tensor>& bias,
                              const c10::intrusive_ptr<Call>& call)
    {
        const at::Tensor others = keysValues.value_or(at::Tensor());
        const at::Tensor added = bias.value_or(at::Tensor());
        at::Tensor output = queries.new_empty({queries.size(0), widthOf(queries, others)});
        const at::Tensor logTotals = queries.new_empty({queries.size(0), call->kernel.heads});
        if (queries.is_meta()) {
            call->count(output.size(1), 2);
        } else {
            call->with(queries, others, added).forward(matrixOf(output), matrixOf(logTotals));
        }
        context->save_for_backward({queries, others, added, output, logTotals});
        context->saved_data["call"] = c10::IValue::make_capsule(call);
        return output;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        const auto call = c10::static_intrusive_pointer_cast<Call>(context->saved_data["call"].toCapsule());
        const variable_list saved = context->get_saved_variables();
        const auto& [queries, others, bias, output, logTotals] =
            std::tie(saved[0], saved[1], saved[2], saved[3], saved[4]);
        const at::Tensor ofOutput = gradients.front().contiguous();
        const at::Tensor ofQueries = queries.new_empty(queries.sizes());
        const at::Tensor ofOthers = others.defined() ? others.new_empty(others.sizes()) : others;
        const at::Tensor ofBias = bias.defined() && bias.requires_grad() ? at::zeros_like(bias) : at::Tensor();
        if (queries.is_meta()) {
            call->count(output.size(1), 5);
        } else {
            call->with(queries, others, bias)
                .backward(matrixOf(output), matrixOf(logTotals), matrixOf(ofOutput),
                          partsOf<cpu::OutputMatrix>(ofQueries, ofOthers), biasMatrixOf(ofBias));
        }
        return {ofQueries, ofOthers, ofBias, {}};
    }
};

/// The kernel reads rows of adjacent values.
at::Tensor withDenseRows(const at::Tensor& matrix)
{
    return matrix.stride(1) == 1 ? matrix : matrix.contiguous();
}

} // namespace

at::Tensor attendOnCpu(const Attention& attention, const at::Tensor& queries, const at::Tensor& keysValues,
                       std::vector<cpu::AttentionSpan> spans)
{
    TORCH_CHECK(std::ranges::all_of(spans, [](const auto& span) { return span.queries > 0 && span.keys > 0; }),
                "Attention was given an empty sequence.");
    const std::int64_t headWidth = widthOf(queries, keysValues) / attention.heads;
    const auto call = c10::make_intrusive<Call>();
    call->kernel = {.spans = std::move(spans),
                    .heads = attention.heads,
                    .scale = static_cast<float>(attention.scale.value_or(1 / std::sqrt(headWidth))),
                    .causal = attention.causal,
                    .dropout = nextDropMask(queries, attention.dropout)};
    return FusedAttention::apply(
        withDenseRows(queries), keysValues.defined() ? std::optional(withDenseRows(keysValues)) : std::nullopt,
        attention.bias.defined() ? std::optional(attention.bias.contiguous()) : std::nullopt, call);
}

} // namespace headroom
