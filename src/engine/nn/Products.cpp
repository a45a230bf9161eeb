#include "engine/nn/Products.h"

#include "engine/cpu/Product.h"
#include "engine/nn/Placement.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/custom_function.h>

namespace headroom {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

bool usesOwnKernel(const at::Tensor& left, const at::Tensor& right)
{
    TORCH_CHECK(left.size(1) == right.size(0), "Cannot multiply ", left.sizes(), " by ", right.sizes(), ".");
    return left.is_cpu() && suitsCpuKernels(left) && left.numel() > 0 && right.numel() > 0 && cpu::outrunsLibtorch();
}

struct Projection : torch::autograd::Function<Projection> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& rows, const at::Tensor& weight,
                              const std::optional<at::Tensor>& bias)
    {
        context->save_for_backward({weight.requires_grad() ? rows : at::Tensor(), weight});
        context->saved_data["bias"] = bias && bias->requires_grad();
        return product(rows, weight.t(), bias.value_or(at::Tensor()));
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        const variable_list saved = context->get_saved_variables();
        const auto& [rows, weight] = std::tie(saved[0], saved[1]);
        const at::Tensor ofOutput = gradients.front().contiguous();
        variable_list results(3);
        if (context->needs_input_grad(0)) {
            results[0] = product(ofOutput, weight);
        }
        if (rows.defined() && weight.is_leaf() && weight.grad().defined()) {
            addProduct(weight.grad(), ofOutput.t(), rows);
        } else if (rows.defined()) {
            results[1] = product(ofOutput.t(), rows);
        }
        if (context->saved_data["bias"].toBool()) {
            results[2] = ofOutput.sum(0);
        }
        return results;
    }
};

} // namespace

at::Tensor product(const at::Tensor& left, const at::Tensor& right, const at::Tensor& bias)
{
    const at::NoGradGuard unseen;
    if (!usesOwnKernel(left, right)) {
        return bias.defined() ? at::addmm(bias, left, right) : at::mm(left, right);
    }
    const at::Tensor row = bias.defined() ? bias.contiguous() : bias;
    at::Tensor result = at::empty({left.size(0), right.size(1)}, at::kFloat);
    cpu::multiplyInParallel(matrixOf(left), matrixOf(right), matrixOf(result),
                            {.bias = row.defined() ? row.data_ptr<float>() : nullptr});
    return result;
}

void addProduct(const at::Tensor& result, const at::Tensor& left, const at::Tensor& right)
{
    const at::NoGradGuard unseen;
    if (usesOwnKernel(left, right) && result.stride(1) == 1) {
        cpu::multiplyInParallel(matrixOf(left), matrixOf(right), matrixOf(result), {.fromResult = true});
    } else {
        result.addmm_(left, right);
    }
}

at::Tensor project(const at::Tensor& input, const at::Tensor& weight, const at::Tensor& bias)
{
    if (!suitsCpuKernels(input)) {
        return at::linear(input, weight, bias);
    }
    const at::Tensor rows = input.dim() == 2 ? input : input.reshape({-1, input.size(-1)});
    const at::Tensor output = at::GradMode::is_enabled()
                                  ? Projection::apply(rows, weight, bias.defined() ? std::optional(bias) : std::nullopt)
                                  : product(rows, weight.t(), bias);
    std::vector<std::int64_t> shape = input.sizes().vec();
    shape.back() = weight.size(0);
    return input.dim() == 2 ? output : output.view(shape);
}

} // namespace headroom
