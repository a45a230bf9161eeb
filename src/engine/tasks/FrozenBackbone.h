#pragma once

#include "data/VectorCache.h"
#include "engine/model/Model.h"
#include "engine/model/ModelConfig.h"
#include "engine/tasks/Task.h"

#include <optional>

namespace headroom {

/// A backbone that never changes, run once for each input: after that, in this run or a later one, the result comes
/// from the disk. It runs as at inference, and on one clip at a time, so that a result depends on nothing else.
class FrozenBackbone {
public:
    /// The model must be loaded, and must outlive it. `config` is the one that it was built from.
    FrozenBackbone(const AudioClassifier& model, const ModelConfig& config);

    /// As AudioClassifier::pool().
    at::Tensor pool(Examples examples);

private:
    at::Tensor poolOne(const PreparedExample& example);

    const AudioClassifier& m_model;
    std::optional<VectorCache> m_cache; ///< none in a dry run
};

} // namespace headroom
