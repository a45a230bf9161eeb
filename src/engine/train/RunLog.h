#pragma once

#include "cluster/Team.h"
#include "data/Dataset.h"
#include "engine/memory/MemoryWatch.h"
#include "engine/train/RankReport.h"
#include "engine/train/RunPlan.h"
#include "engine/train/TrainingState.h"
#include "runs/RunWriter.h"

#include <atomic>
#include <cstdint>
#include <optional>
#include <set>
#include <string>

namespace headroom {

/// What the loop tells the run folder: events, memory samples, pace and the summary. A follower's writes nothing. On
/// the worker thread.
class RunLog {
public:
    /// Logs `start` as the stretch's first event. All else must outlive it; a follower has no writer.
    RunLog(Team& team, RunWriter* writer, MemoryWatch& watch, const RunPlan& plan, const TrainingState& state,
           const StartEvent& start);
    ~RunLog();
    RunLog(const RunLog&) = delete;
    RunLog& operator=(const RunLog&) = delete;

    double now() const { return m_team.leads() ? m_writer->elapsed() : 0; }
    std::optional<std::int64_t> savedStep() const;

    void notice(const Notice& notice);
    /// Logs a change of phase, and progress within one about once a second.
    void phase(const PhaseEvent& event);
    /// Each is named once.
    void skipped(const std::vector<Problem>& examples);
    void recovered(const RecoveryEvent& event);
    /// A meeting, at which the leader learns how each rank works and what it has recovered from.
    void hearFromRanks(const WorkSizes& sizes);

    /// `taken` holds the step's own loss, or none if it was skipped.
    void step(std::int64_t step, StepEvent taken, std::int64_t examples, double seconds);
    /// One whose batch held no target.
    void idleStep(std::int64_t step);
    void evaluated(const EvalEvent& event);
    void saved(const TrainingState& state, std::int64_t bytes, double seconds);
    RunSummary end(RunStatus status, const std::string& message, bool outOfMemory);

private:
    double secondsLeft() const;
    void record(std::int64_t step, RunEvent::Body body);
    void writeSummary();

    /// The steps since the last that was logged.
    struct Window {
        double loss = 0;
        std::int64_t steps = 0;
        std::int64_t examples = 0;
        double seconds = 0;
    };

    Team& m_team;
    RunWriter* m_writer;
    MemoryWatch& m_watch;
    const RunPlan& m_plan;
    RunSummary m_summary;
    std::atomic<std::int64_t> m_step; ///< the watch's thread reads it
    std::int64_t m_firstStep;         ///< of this stretch
    Window m_window;
    double m_stepSeconds = 0; ///< a moving average
    bool m_hasIdled = false;
    double m_evalSeconds = 0;
    double m_saveSeconds = 0;
    std::optional<Phase> m_phase;
    double m_phaseLoggedAt = 0;
    std::set<std::string> m_skipped;
    std::string m_device;
    std::vector<RecoveryEvent> m_untold; ///< a follower's, since the last meeting
    std::vector<RankReport> m_ranks;     ///< as the leader last heard; empty for a team of one
};

} // namespace headroom
