#include "engine/tasks/FrozenBackbone.h"

#include "core/Resources.h"
#include "engine/model/Saving.h"
#include "engine/nn/Placement.h"
#include "formats/Sha256.h"
#include "system/Folders.h"

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>

namespace headroom {
namespace {

constexpr std::int64_t MaxCacheBytes = std::int64_t{4} << 30;

std::span<float> valuesOf(const at::Tensor& onHost)
{
    return {onHost.data_ptr<float>(), static_cast<std::size_t>(onHost.numel())};
}

/// Of all that decides the backbone's output, besides its input. It is the same once the model has been saved.
std::string digestOf(const AudioClassifier& model, const ModelConfig& config)
{
    const std::string setting = fmt::format("{} {} {}", headroomVersion(), c10::DeviceTypeName(model.device().type()),
                                            toText(savedConfig(config.json(), model.describe(), {}, {})));
    Sha256 digest;
    digest.add(std::as_bytes(std::span(setting)));
    for (const Parameter& parameter : model.parameters()) {
        if (parameter.part == Parameter::Part::Backbone && parameter.type() == at::kFloat && !parameter.mayBeAbsent) {
            digest.add(std::as_bytes(valuesOf(parameter.value.cpu())));
        }
    }
    return digest.finish();
}

} // namespace

FrozenBackbone::FrozenBackbone(const AudioClassifier& model, const ModelConfig& config)
    : m_model(model)
{
    if (!model.device().is_meta()) {
        m_cache.emplace(cacheFolder() / "backbones", digestOf(model, config), MaxCacheBytes);
    }
}

at::Tensor FrozenBackbone::pool(Examples examples)
{
    const at::NoGradGuard noGradients;
    std::vector<at::Tensor> pooled;
    pooled.reserve(examples.size());
    for (const PreparedExample& example : examples) {
        pooled.push_back(poolOne(example));
    }
    return at::cat(pooled);
}

at::Tensor FrozenBackbone::poolOne(const PreparedExample& example)
{
    const auto compute = [&] { return m_model.pool(std::vector{inputOf(example, m_model.device())}, {}); };
    if (!m_cache) {
        return compute();
    }
    const std::string key = Sha256().add(std::as_bytes(std::span(example.input.values))).finish();
    const at::Tensor pooled = at::empty({1, m_model.pooledWidth()});
    if (!m_cache->find(key, valuesOf(pooled))) {
        m_cache->store(key, valuesOf(pooled.copy_(compute())));
    }
    return sendTo(m_model.device(), pooled);
}

} // namespace headroom
