#include "engine/nn/StridedConvolution.h"

#include "engine/nn/Products.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/custom_function.h>

namespace headroom {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// As many neighbouring taps as one product serves.
struct Taps {
    static std::vector<Taps> of(at::IntArrayRef frames, const at::Tensor& weight, std::int64_t stride)
    {
        const std::int64_t step = stride * frames[1];
        const std::int64_t windows = ((frames[0] * frames[1] - weight.size(1)) / step) + 1;
        std::vector<Taps> all;
        for (std::int64_t first = 0; first < weight.size(1); first += step) {
            all.push_back(
                {.first = first, .values = std::min(step, weight.size(1) - first), .windows = windows, .step = step});
        }
        return all;
    }

    at::Tensor inFrames(const at::Tensor& frames) const
    {
        return frames.as_strided({windows, values}, {step, 1}, frames.storage_offset() + first);
    }

    at::Tensor inWeight(const at::Tensor& weight) const { return weight.narrow(1, first, values); }

    std::int64_t first; ///< of a window's values
    std::int64_t values;
    std::int64_t windows;
    std::int64_t step; ///< values, from one window to the next
};

struct StridedConvolution : torch::autograd::Function<StridedConvolution> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& frames, const at::Tensor& weight,
                              std::int64_t stride)
    {
        context->save_for_backward({frames, weight});
        context->saved_data["stride"] = stride;
        at::Tensor output;
        for (const Taps& taps : Taps::of(frames.sizes(), weight, stride)) {
            if (output.defined()) {
                addProduct(output, taps.inFrames(frames), taps.inWeight(weight).t());
            } else {
                output = product(taps.inFrames(frames), taps.inWeight(weight).t());
            }
        }
        return output;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        const variable_list saved = context->get_saved_variables();
        const auto& [frames, weight] = std::tie(saved[0], saved[1]);
        const at::Tensor ofOutput = gradients.front().contiguous();
        const at::Tensor ofFrames = context->needs_input_grad(0) ? frames.new_zeros(frames.sizes()) : at::Tensor();
        const at::Tensor ofWeight = weight.new_zeros(weight.sizes());
        for (const Taps& taps : Taps::of(frames.sizes(), weight, context->saved_data["stride"].toInt())) {
            if (ofFrames.defined()) {
                addProduct(taps.inFrames(ofFrames), ofOutput, taps.inWeight(weight));
            }
            addProduct(taps.inWeight(ofWeight), ofOutput.t(), taps.inFrames(frames));
        }
        return {ofFrames, ofWeight, {}};
    }
};

} // namespace

at::Tensor byTaps(const at::Tensor& weight)
{
    return weight.transpose(1, 2).flatten(1);
}

at::Tensor stridedConvolution(const at::Tensor& frames, const at::Tensor& weight, std::int64_t stride)
{
    TORCH_CHECK(frames.numel() >= weight.size(1), "A convolution was given fewer frames than it has taps.");
    return StridedConvolution::apply(frames.contiguous(), weight, stride);
}

} // namespace headroom
