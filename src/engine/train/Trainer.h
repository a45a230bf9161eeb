#pragma once

#include "core/RunControl.h"
#include "data/Batches.h"
#include "engine/memory/MemoryWatch.h"
#include "engine/tasks/Task.h"
#include "engine/train/AdamW.h"
#include "engine/train/Checkpoints.h"
#include "engine/train/Guard.h"
#include "engine/train/Replicas.h"
#include "engine/train/RunLog.h"
#include "engine/train/RunSetup.h"
#include "engine/train/Schedule.h"
#include "engine/train/Step.h"

#include <cstdint>
#include <optional>
#include <stop_token>

namespace headroom {

/// A run that is loaded and ready for its next step. All of it must outlive the Trainer.
struct LoadedRun {
    const RunSetup& setup;
    const Dataset& dataset;
    const Task& task;
    AdamW& optimizer;
    Team& team;
    RunWriter* writer; ///< the leader's alone
    RunLog& log;
    MemoryWatch& watch;
    RunControl& control;
    std::stop_token stop;
    DiskProbe freeDiskBytes;
};

/// The training loop, for every family, task and number of ranks. On the worker thread.
class Trainer {
public:
    Trainer(LoadedRun run, TrainingState state);

    /// Returns however the run ends.
    RunSummary train();

private:
    /// Returns why it ended early, if it did.
    std::string loop();
    void takeStep();
    Batch nextBatch();
    /// Fills in the loss and the norm, unless they are not finite, in which case the model is left as it was.
    void learnFrom(Examples batch, const WholeBatch& whole, StepEvent& taken);
    /// This rank's part of a step, with its part of the loss.
    std::pair<std::unique_ptr<Step>, double> accumulate(Examples batch, const WholeBatch& whole, double lossScale);
    void checkForBadSteps(const StepEvent& taken, bool hadExamples);
    /// Evaluates and saves, as far as the current step calls for it and it has not been done.
    void review();
    bool evaluate();
    void save();
    /// After a failure, saves the steps taken since the last checkpoint if it can.
    void rescue();
    bool isHealthy() const;
    /// Waits while paused, and throws Stopped if asked to stop. Only where the step in hand can be dropped.
    void yield(const PhaseEvent& phase);
    void enter(const PhaseEvent& phase);
    /// Empty on a follower.
    std::filesystem::path predictionsFile() const;

    LoadedRun m_run;
    const RunPlan& m_plan;
    Schedule m_schedule;
    BatchLoader m_loader;
    std::unique_ptr<BatchStream> m_batches; ///< made again, from the current step, whenever it is dropped
    TrainingState m_state;
    Guard m_guard;
    bool m_unsaved;       ///< the state has changed since the last checkpoint
    bool m_intact = true; ///< the weights are those of a whole step, and have not diverged
    std::int64_t m_badStepsInARow = 0;
    double m_pausedSeconds = 0;
    std::optional<PreparedExample> m_probe; ///< a recent example, on which the model is tried before it is saved
};

} // namespace headroom
