#pragma once

#include "engine/memory/MemoryWatch.h"
#include "engine/train/Moments.h"
#include "engine/train/RunLog.h"
#include "engine/train/RunSetup.h"

#include <functional>
#include <optional>
#include <string>

namespace headroom {

/// Sees a run's work through when memory runs out, by tightening its plan. On the worker thread.
class Guard {
public:
    /// What it acts on. All of it must outlive the Guard.
    struct Run {
        const RunSetup& setup;
        WorkSizes& sizes;
        Moments& moments;
        MemoryWatch& watch;
        RunLog& log;
        std::function<void()> dropPrefetch;
    };

    explicit Guard(Run run);

    /// Does `work` again each time that memory runs out, so until it returns it must leave no trace. Throws OverBudget,
    /// with an explanation, once nothing is left to tighten.
    void attempt(Phase phase, const std::function<void()>& work);
    /// For work that needs next to nothing, and that no lever would help: if memory runs out, it is done all the same.
    void insist(const std::function<void()>& work) const;

private:
    /// If other programs have crowded the run out, gives them two seconds. True if they make room.
    bool outwait(bool onGpu) const;
    /// Uses the next lever that keeps the result and that the options leave free, and says what it did.
    std::optional<std::string> tighten(Phase phase, bool onGpu);
    bool offload();
    void countOptimizer();

    Run m_run;
};

} // namespace headroom
