#include "engine/nn/Placement.h"

#include "engine/forecast/DryRun.h"

#include <ATen/ATen.h>

namespace headroom {

at::Tensor sendTo(at::Device device, const at::Tensor& tensor)
{
    // A copy from pageable memory would wait. libtorch keeps the pinned block until the copy is done.
    return device.is_cuda() ? tensor.pin_memory().to(device, tensor.scalar_type(), /*non_blocking=*/true)
                            : tensor.to(device);
}

bool suitsCpuKernels(const at::Tensor& tensor)
{
    const DryRun* const dry = tensor.is_meta() ? DryRun::current() : nullptr;
    return tensor.scalar_type() == at::kFloat && (dry != nullptr ? dry->device() == at::kCPU : tensor.is_cpu());
}

cpu::OutputMatrix matrixOf(const at::Tensor& tensor)
{
    if (!tensor.defined()) {
        return {};
    }
    return {.data = tensor.data_ptr<float>(),
            .rows = tensor.size(0),
            .columns = tensor.size(1),
            .rowStride = tensor.stride(0),
            .columnStride = tensor.size(1) == 1 ? 1 : tensor.stride(1)};
}

} // namespace headroom
