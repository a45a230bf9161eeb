#include "engine/forecast/Pace.h"

#include "engine/nn/Products.h"
#include "system/Processor.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>

#include <chrono>
#include <cmath>

namespace headroom {
namespace {

double wallSeconds()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// The best of a few tries, as the first pays for loading and planning.
double bestOf(const std::function<void()>& work, int threads, double (*clock)())
{
    at::set_num_threads(threads);
    double best = INFINITY;
    for (int attempt = 0; attempt < 3; ++attempt) {
        const double start = clock();
        work();
        best = std::min(best, clock() - start);
    }
    return best;
}

/// On all cores. If they happen to be busy now, one thread's own time still says what the work will take at most.
double secondsOf(const std::function<void()>& work)
{
    const int cores = usableCores();
    const double alone = bestOf(work, 1, threadSeconds);
    return std::min(bestOf(work, cores, wallSeconds), alone / (1 + (0.6 * (cores - 1))));
}

at::Tensor learnable(at::IntArrayRef shape)
{
    return at::full(shape, 0.01).requires_grad_();
}

/// A little of all that the families do.
void loadKernels()
{
    const at::Tensor weight = learnable({64, 64});
    const at::Tensor gain = learnable({64});
    at::Tensor hidden = at::layer_norm(at::gelu(at::linear(at::randn({64, 64}), weight, gain)), {64}, gain, gain);
    hidden = at::batch_norm(at::dropout(hidden, 0.1, true), gain, gain, {}, {}, true, 0, 1e-5, false).relu();
    hidden = at::max_pool2d(at::cat({hidden, hidden}).view({1, 2, 64, 64}), 2);
    for (const double dropout : {0.0, 0.1}) {
        hidden = hidden + at::scaled_dot_product_attention(hidden, hidden, hidden, {}, dropout);
    }
    hidden.log_softmax(-1).mean(0).sum().backward();

    const at::Tensor moment = at::stack(at::_foreach_norm({weight.grad()}));
    at::_fused_adamw_({moment}, {moment}, {moment}, {moment}, {}, {at::ones({})}, 0, 0.9, 0.9, 0, 1, false, false);
}

} // namespace

double Pace::secondsFor(const Work& work) const
{
    return (work.productFlops / productFlops) + (work.convolutionFlops / convolutionFlops) + (work.bytes / bytes) +
           (work.operations * secondsAnOperation);
}

Pace nominalPace(c10::DeviceType device)
{
    if (device == c10::kCUDA) {
        return {.productFlops = 1e13, .convolutionFlops = 1e13, .bytes = 2e11, .secondsAnOperation = 1e-5};
    }
    return {.productFlops = 1.5e11, .convolutionFlops = 1.5e11, .bytes = 6e9, .secondsAnOperation = 1e-5};
}

Pace measureCpuPace()
{
    at::set_num_threads(usableCores());
    loadKernels();
    Pace pace = nominalPace(c10::kCPU);
    {
        const at::Tensor rows = at::ones({384, 768});
        const at::Tensor weight = at::ones({1024, 768});
        pace.productFlops = 2.0 * 384 * 768 * 1024 / secondsOf([&] { project(rows, weight); });
    }
    {
        const at::Tensor pictures = at::ones({4, 16, 64, 32}).permute({0, 3, 1, 2}).requires_grad_();
        const at::Tensor filters = learnable({32, 32, 3, 3});
        const double flops = 3 * 2.0 * static_cast<double>(pictures.numel() * filters[0].numel());
        pace.convolutionFlops =
            flops / secondsOf([&] { at::conv2d(pictures, filters, {}, 1, 1).backward(pictures.detach()); });
    }
    return pace;
}

Pace ratedPace(const GpuInfo& gpu)
{
    constexpr double Reached = 0.6; // of the rating
    Pace pace = nominalPace(c10::kCUDA);
    if (gpu.flops > 0) {
        pace.bytes *= gpu.flops * Reached / pace.productFlops;
        pace.productFlops = pace.convolutionFlops = gpu.flops * Reached;
    }
    return pace;
}

Pace inPrecision(Pace pace, c10::DeviceType device, c10::ScalarType precision)
{
    if (precision != c10::kFloat) {
        const double gain = device == c10::kCUDA ? 4 : 2;
        pace.productFlops *= gain;
        pace.convolutionFlops *= gain;
    }
    return pace;
}

} // namespace headroom
