#pragma once

#include "core/RunEvent.h"
#include "metrics/Metric.h"
#include "runs/Curve.h"
#include "runs/MemoryCurves.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

struct EvalRecord {
    double time = 0; ///< when it ended
    std::int64_t step = 0;
    EvalEvent result;
};

/// A run's events, folded into curves and its present state. What a resume supersedes is taken out again.
class RunHistory {
public:
    void add(const RunEvent& event);

    /// The latest stretch's; zeros and empty names until the first.
    const StartEvent& start() const { return m_start; }
    /// The metric that picks the best checkpoint; the loss where none does.
    const MetricInfo& leadingMetric() const;

    double time() const { return m_time; }
    std::int64_t step() const { return m_step; }
    const PhaseEvent& phase() const { return m_phase; }
    /// When that phase began.
    double phaseTime() const { return m_phaseTime; }
    /// Whether it has gone on for long enough that a word on it could be read.
    bool phaseHasLasted() const { return m_time - m_phaseTime > 1; }
    /// Nothing until the latest stretch has taken a step.
    const std::optional<StepEvent>& lastStep() const { return m_lastStep; }
    const std::optional<MemoryEvent>& lastMemory() const { return m_lastMemory; }
    std::int64_t peakRamBytes() const { return m_peakRamBytes; }
    std::int64_t peakVramBytes() const { return m_peakVramBytes; }
    bool usesGpu() const { return !m_vram.total().empty(); }

    const Curve& loss() const { return m_loss; }
    const Curve& smoothedLoss() const { return m_smoothedLoss; }
    /// The steps whose loss was not finite. Each value counts them so far.
    const Curve& skippedSteps() const { return m_skippedSteps; }
    const Curve& learningRate() const { return m_learningRate; }
    const MemoryCurves& ram() const { return m_ram; }
    const MemoryCurves& vram() const { return m_vram; }
    /// Where memory ran out and the work was redone. Each value counts them so far.
    const Curve& recoveries() const { return m_recoveries; }
    /// A validation metric, wherever it was defined.
    const Curve& score(std::string_view metric) const;

    const std::vector<EvalRecord>& evaluations() const { return m_evaluations; }
    std::optional<EvalRecord> bestEvaluation() const;

    /// Starts, evaluations, checkpoints, recoveries, notices and ends, in order. Notices and ends outlive a resume,
    /// since they tell why there was one.
    const std::vector<RunEvent>& milestones() const { return m_milestones; }

private:
    void fold(const RunEvent& event, const StartEvent& start);
    void fold(const RunEvent& event, const PhaseEvent& phase);
    void fold(const RunEvent& event, const StepEvent& step);
    void fold(const RunEvent& event, const EvalEvent& result);
    void fold(const RunEvent& event, const MemoryEvent& memory);
    void fold(const RunEvent& event, const RecoveryEvent& recovery);
    template <typename Milestone>
    void fold(const RunEvent& event, const Milestone& milestone);

    void append(Curve& curve, double value) const;
    double smoothed(double loss) const;
    void dropEvaluationsAfter(std::int64_t step);

    StartEvent m_start;
    double m_time = 0;
    std::int64_t m_step = 0;
    PhaseEvent m_phase;
    double m_phaseTime = 0;
    std::optional<StepEvent> m_lastStep;
    std::optional<MemoryEvent> m_lastMemory;
    std::int64_t m_peakRamBytes = 0;
    std::int64_t m_peakVramBytes = 0;

    Curve m_loss;
    Curve m_smoothedLoss;
    Curve m_skippedSteps;
    Curve m_learningRate;
    Curve m_recoveries;
    MemoryCurves m_ram;
    MemoryCurves m_vram;
    std::map<std::string, Curve, std::less<>> m_scores;
    std::vector<EvalRecord> m_evaluations;
    std::vector<RunEvent> m_milestones;
};

/// Every point of every curve, a row each: curve, step, seconds, value.
std::string curvesAsCsv(const RunHistory& history);

} // namespace headroom
