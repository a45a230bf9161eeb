#pragma once

#include "engine/forecast/RunCosts.h"

#include <optional>

namespace headroom {

/// Where a resumed run stands.
struct Resumption {
    std::int64_t step = 0;
    std::optional<WorkSizes> sizes; ///< kept if they still fit, as they decide how sums are rounded
};

/// Chooses how a run's work is cut up. All that it is given must outlive it.
class Planner {
public:
    Planner(const RunSetup& setup, Rehearsal& rehearsal, const Capacity& machine);

    /// Of the plans that fit, the smallest within 5% of the fastest. If none does, the smallest.
    WorkSizes choose() const;
    /// Without offers.
    Forecast forecast(const Resumption& from) const;

    const RunCosts& costs() const { return m_costs; }

private:
    std::vector<WorkSizes> candidates() const;
    WorkSizes smallest() const;
    /// With the evaluation batch as large as the micro-batch, or as much smaller as it must be; larger for a model that
    /// generates.
    WorkSizes withEvalBatch(WorkSizes sizes) const;
    std::vector<Lever> leversOf(const WorkSizes& sizes) const;

    const RunSetup& m_setup;
    const Capacity& m_machine;
    RunCosts m_costs;
};

/// Likewise for scoring or predicting alone. Of the sizes, it sets `evalBatch` and `threads`.
Forecast planInference(const Options& options, const InputSizes& inputs, Rehearsal& rehearsal, const Capacity& machine);

} // namespace headroom
