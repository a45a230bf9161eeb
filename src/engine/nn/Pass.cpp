#include "engine/nn/Pass.h"

#include "engine/nn/Dropout.h"

#include <ATen/ATen.h>

#include <mutex>

namespace headroom {

void Pass::seedDropout(std::int64_t layer, at::Device device) const
{
    if (training && !device.is_meta()) {
        at::Generator generator = at::globalContext().defaultGenerator(device);
        const std::scoped_lock lock(generator.mutex());
        generator.set_current_seed(Random(seed, Stream::Dropout, {step, firstExample, layer}).next());
    }
}

at::Tensor Pass::lower(const at::Tensor& tensor) const
{
    return tensor.defined() && tensor.scalar_type() != precision ? tensor.to(precision) : tensor;
}

at::Tensor Pass::dropout(const at::Tensor& input, double probability) const
{
    return training ? dropSome(input, probability) : input;
}

} // namespace headroom
