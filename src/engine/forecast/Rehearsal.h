#pragma once

#include "data/InputSizes.h"
#include "engine/forecast/DryRun.h"
#include "engine/memory/Ledger.h"
#include "engine/model/Family.h"
#include "engine/tasks/Task.h"

#include <compare>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace headroom {

/// Runs a model's and its task's real code on tensors without values, to see what a micro-batch will take. It needs
/// the config alone, and remembers its answers. For one thread.
class Rehearsal {
public:
    struct Scene {
        BatchShape batch;
        bool training = false;
        bool recompute = false;
        bool holdsGradients = false; ///< from earlier micro-batches of the step

        auto operator<=>(const Scene&) const = default;
    };

    struct Cost {
        std::int64_t peakBytes = 0;     ///< beyond the weights
        std::int64_t gradientBytes = 0; ///< of that peak
        Work work;
    };

    Rehearsal(const Family& family, const ModelRequest& request, c10::DeviceType device, at::ScalarType precision);

    /// Rehearsals with the same key give the same answers.
    const std::string& key() const { return m_key; }
    const ParameterStore& parameters() const { return m_model->parameters(); }

    const Cost& costOf(const Scene& scene);

private:
    Cost play(const Scene& scene);
    /// With sizes, and such ids as the model can take.
    std::vector<PreparedExample> examplesOf(const BatchShape& batch) const;

    ModelRequest m_request;
    c10::DeviceType m_device;
    at::ScalarType m_precision;
    Ledger m_ledger;
    std::unique_ptr<Model> m_model;
    std::unique_ptr<Task> m_task; ///< made for the first scene
    std::string m_key;
    std::map<Scene, Cost> m_costs;
};

} // namespace headroom
