#include "engine/nn/Dropout.h"

#include "engine/nn/Placement.h"

#include <ATen/ATen.h>
#include <ATen/CPUGeneratorImpl.h>
#include <torch/csrc/autograd/custom_function.h>

#include <bit>
#include <mutex>

namespace headroom {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

at::Tensor masked(const at::Tensor& input, const cpu::DropMask& mask)
{
    const at::Tensor dense = input.contiguous();
    at::Tensor output = at::empty_like(dense);
    if (!input.is_meta()) {
        mask.apply(matrixOf(dense.view({-1, input.size(-1)})), matrixOf(output.view({-1, input.size(-1)})));
    }
    return output;
}

struct Dropout : torch::autograd::Function<Dropout> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& input, const cpu::DropMask& mask)
    {
        context->saved_data["key"] = std::bit_cast<std::int64_t>(mask.key);
        context->saved_data["probability"] = mask.probability;
        return masked(input, mask);
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        return {masked(gradients.front(), {.key = std::bit_cast<std::uint64_t>(context->saved_data["key"].toInt()),
                                           .probability = context->saved_data["probability"].toDouble()}),
                {}};
    }
};

} // namespace

cpu::DropMask nextDropMask(const at::Tensor& tensor, double probability)
{
    if (probability == 0 || tensor.is_meta()) {
        return {}; // a forecast's thread must not take a run's draws
    }
    at::Generator generator = at::detail::getDefaultCPUGenerator();
    const std::scoped_lock lock(generator.mutex());
    return {.key = generator.get<at::CPUGeneratorImpl>()->random64(), .probability = probability};
}

at::Tensor dropSome(const at::Tensor& input, double probability)
{
    if (probability == 0 || input.numel() == 0) {
        return input;
    }
    return suitsCpuKernels(input) ? Dropout::apply(input, nextDropMask(input, probability))
                                  : at::dropout(input, probability, /*train=*/true);
}

} // namespace headroom
