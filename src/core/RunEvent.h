#pragma once

#include "core/Job.h"
#include "core/Json.h"
#include "core/Owners.h"
#include "core/Scores.h"
#include "core/TaskKind.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

namespace headroom {

/// Interrupted is never written: it is `running` with no writer holding the lock.
enum class RunStatus : std::uint8_t { Running, Finished, Stopped, Failed, Interrupted };
enum class Phase : std::uint8_t { Load, Train, Evaluate, Save, Paused };

std::string_view nameOf(RunStatus status);
std::string_view nameOf(Phase phase);
std::string_view nameOf(Severity severity);
/// Nothing for a name that this version does not know.
std::optional<RunStatus> runStatusNamed(std::string_view name);

/// Opens each stretch of training. A resumed one (type `resume`) supersedes all that was logged for later steps.
struct StartEvent {
    bool resumed = false;
    std::int64_t totalSteps = 0;
    std::int64_t stepsPerEpoch = 0;
    std::int64_t trainExamples = 0;
    std::int64_t evalExamples = 0;
    std::int64_t batchSize = 0;
    std::int64_t microBatchSize = 0;
    std::string modelTitle;
    std::string dataTitle;
    std::string device;     ///< "cpu" or "cuda:N"
    std::string bestMetric; ///< what picks the best checkpoint; empty without evaluation
    std::int64_t ramBudgetBytes = 0;
    std::int64_t ramForecastBytes = 0;
    std::int64_t vramBudgetBytes = 0; ///< the two are 0 on a CPU
    std::int64_t vramForecastBytes = 0;
    TaskKind task = TaskKind::AudioClassification;
};

/// Logged when the phase changes, and now and then during a long evaluation.
struct PhaseEvent {
    Phase phase = Phase::Load;
    std::int64_t done = 0; ///< examples, while evaluating
    std::int64_t total = 0;
    std::optional<double> secondsLeft; ///< of this evaluation, once some of it is done
};

struct StepEvent {
    double epoch = 0;           ///< epochs done, with the fraction
    std::optional<double> loss; ///< the mean since the last step event; nothing if the step was skipped as not finite
    double learningRate = 0;
    std::optional<double> gradientNorm; ///< before clipping
    double examplesPerSecond = 0;
    double secondsLeft = 0; ///< evaluations and saves included
};

struct EvalEvent {
    Scores metrics;
    double seconds = 0; ///< how long it took, ending at the event's time
    bool best = false;  ///< it beat every earlier evaluation
};

struct CheckpointEvent {
    std::int64_t bytes = 0;
};

/// The process's peak since the last sample, and what the machine has.
struct MemoryEvent {
    std::int64_t ramBytes = 0;
    std::int64_t ramAvailableBytes = 0; ///< beyond ramBytes
    std::int64_t ramTotalBytes = 0;
    std::int64_t vramBytes = 0; ///< the three are 0 on a CPU
    std::int64_t vramAvailableBytes = 0;
    std::int64_t vramTotalBytes = 0;
    OwnerBytes ramOwners; ///< they add up to ramBytes
    OwnerBytes vramOwners;
    std::optional<MemoryHolder> largestOther; ///< on the device that trains
};

/// Memory ran out, the plan was tightened, and the work in hand is being done again.
struct RecoveryEvent {
    Phase phase = Phase::Train;
    std::string cause;  ///< a sentence
    std::string change; ///< likewise
};

Notice noticeOf(const RecoveryEvent& recovery);

struct EndEvent {
    RunStatus status = RunStatus::Finished;
    std::string message;
};

/// One line of events.jsonl.
struct RunEvent {
    using Body = std::variant<StartEvent, PhaseEvent, StepEvent, EvalEvent, CheckpointEvent, MemoryEvent, RecoveryEvent,
                              Notice, EndEvent>;

    double time = 0;       ///< seconds that the run has been going, over all its stretches
    std::int64_t step = 0; ///< optimizer steps done
    Body body;
};

Json toJson(const RunEvent& event);
/// Nothing for a type that this version does not know, or a line that lacks what its type needs.
std::optional<RunEvent> runEventFromJson(const Json& json);

} // namespace headroom
