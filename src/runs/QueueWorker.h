#pragma once

#include "core/Engine.h"
#include "runs/RunQueue.h"
#include "system/File.h"

#include <functional>
#include <optional>

namespace headroom {

/// What became of an entry.
struct QueueOutcome {
    QueueEntry entry;                  ///< Failed, Waiting if it was stopped, or as it was if it finished
    std::optional<RunSummary> summary; ///< nothing if it never started

    bool finished() const { return summary && summary->status == RunStatus::Finished; }
};

/// Whether it waits, and its run is not being resumed outside the queue.
bool canBeTaken(const QueueEntry& entry);

/// The one program's right to work the queue, for as long as this lives.
class QueueWorker {
public:
    /// Nothing if another holds it.
    static std::optional<QueueWorker> tryStart(const RunQueue& queue);

    using Filter = std::function<bool(const QueueEntry&)>;
    /// Marks as running the first entry that is `wanted` and can be taken. It names a run only if that is still there.
    std::optional<QueueEntry> takeNext(const Filter& wanted = {});

    /// Trains or resumes an entry that was taken, and records the outcome. A run's failure or refusal is an outcome;
    /// this throws only if the queue cannot be written.
    QueueOutcome run(const QueueEntry& entry, Engine& engine, RunControl& control, const Job& job);

private:
    QueueWorker(RunQueue queue, File lock);

    RunSummary train(QueueEntry& entry, Engine& engine, RunControl& control, const Job& job);
    void record(const QueueEntry& entry, bool finished);

    RunQueue m_queue;
    File m_lock;
};

} // namespace headroom
