#pragma once

#include "engine/forecast/Capacity.h"
#include "engine/forecast/Rehearsal.h"
#include "engine/train/RunSetup.h"

namespace headroom {

/// The peak of each phase of some work, on each device.
struct Peaks {
    /// `tensors` are on the GPU if the machine has one, and `onHost` is not. Adds what the process holds anyway.
    void add(const Capacity& machine, Phase phase, OwnerBytes tensors, OwnerBytes onHost);
    /// The phase in which a model's weights are read. `tensors` is what is held once they have been.
    void addLoading(const Capacity& machine, const ParameterStore& parameters, OwnerBytes tensors, OwnerBytes onHost);

    std::int64_t ramBytes() const;
    std::int64_t vramBytes() const;
    /// On the device that works.
    std::int64_t mainBytes() const { return vram.empty() ? ramBytes() : vramBytes(); }
    bool fit(const Capacity& machine) const;

    std::vector<PhasePeak> ram;
    std::vector<PhasePeak> vram; ///< empty on a CPU
};

/// What a run takes, for any way of cutting up its work. All that it is given must outlive it.
class RunCosts {
public:
    RunCosts(const RunSetup& setup, Rehearsal& rehearsal, const Capacity& machine);

    /// For the longest inputs.
    Peaks peaks(const WorkSizes& sizes) const;
    /// Needs no new rehearsal for each size. It leaves evaluation out, and errs low.
    Peaks roughPeaks(const WorkSizes& sizes) const;

    double stepSeconds(const WorkSizes& sizes, const Pace& pace) const;
    /// For each frame or token of the inputs.
    double evaluationSeconds(std::int64_t batchSize, const Pace& pace) const;
    /// From `step` to the end.
    double runSeconds(const WorkSizes& sizes, std::int64_t step) const;
    std::int64_t diskBytes(const WorkSizes& sizes) const;

private:
    Peaks peaksWith(const WorkSizes& sizes, const Rehearsal::Cost& training, std::int64_t evaluationBytes) const;
    /// Of a micro-batch of examples of the mean length.
    Rehearsal::Cost usualCost(const WorkSizes& sizes) const;

    const RunSetup& m_setup;
    Rehearsal& m_rehearsal;
    const Capacity& m_machine;
};

} // namespace headroom
