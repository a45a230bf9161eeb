#include "runs/QueueWorker.h"

#include "formats/AtomicWrite.h"
#include "runs/RunCatalog.h"
#include "runs/RunFolder.h"

#include <utility>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using enum QueueEntry::State;

/// A run that takes its program down must not do so for ever, with the rest waiting behind it.
constexpr std::int64_t MostDeaths = 3;

std::int64_t savedStepOf(const RunSummary& summary)
{
    return summary.last ? summary.last->step : 0;
}

/// A deleted run's name goes to the next, which must not be resumed in its place.
fs::path markOf(const QueueEntry& entry)
{
    return entry.run / fmt::format(".queue-entry-{}", entry.id);
}

bool hasItsRun(const QueueEntry& entry)
{
    std::error_code absent;
    return !entry.run.empty() && RunFolder::isRunFolder(entry.run) && fs::exists(markOf(entry), absent);
}

/// For an entry that was running when its program died.
void recover(QueueEntry& entry)
{
    const std::int64_t saved = hasItsRun(entry) ? savedStepOf(readRunRecord(entry.run).summary) : 0;
    entry.deaths = saved > entry.savedStep ? 1 : entry.deaths + 1;
    entry.savedStep = saved;
    entry.state = entry.deaths < MostDeaths ? Waiting : Failed;
    if (entry.state == Failed) {
        entry.failure = ErrorKind::Failed;
        entry.message = fmt::format("The program died {} times on this run, with no new checkpoint.", entry.deaths);
    }
}

/// Calls `first` when the run starts, before whatever its owner asked for, while this lives.
class StartHook {
public:
    StartHook(RunControl& control, const std::function<void(const fs::path&)>& first)
        : m_control(control)
        , m_own(control.onStarted)
    {
        control.onStarted = [this, first](const fs::path& run) {
            first(run);
            if (m_own) {
                m_own(run);
            }
        };
    }

    ~StartHook() { m_control.onStarted = std::move(m_own); }
    StartHook(const StartHook&) = delete;
    StartHook& operator=(const StartHook&) = delete;

private:
    RunControl& m_control;
    std::function<void(const fs::path&)> m_own;
};

} // namespace

bool canBeTaken(const QueueEntry& entry)
{
    return entry.state == Waiting && (!hasItsRun(entry) || !readRunRecord(entry.run).isLive());
}

QueueWorker::QueueWorker(RunQueue queue, File lock)
    : m_queue(std::move(queue))
    , m_lock(std::move(lock))
{
}

std::optional<QueueWorker> QueueWorker::tryStart(const RunQueue& queue)
{
    createFolder(RunQueue::workerLockFile().parent_path());
    File lock(RunQueue::workerLockFile(), File::Mode::Append);
    if (!lock.tryLock()) {
        return std::nullopt;
    }
    queue.change([](QueueContent& content) {
        for (QueueEntry& entry : content.entries) {
            if (entry.state == Running) {
                recover(entry);
            }
        }
    });
    return QueueWorker(queue, std::move(lock));
}

std::optional<QueueEntry> QueueWorker::takeNext(const Filter& wanted)
{
    std::optional<QueueEntry> taken;
    m_queue.change([&](QueueContent& content) {
        for (QueueEntry& entry : content.entries) {
            if ((wanted && !wanted(entry)) || !canBeTaken(entry)) {
                continue;
            }
            if (!hasItsRun(entry)) {
                entry.run.clear();
            }
            entry.state = Running;
            taken = entry;
            return;
        }
    });
    return taken;
}

QueueOutcome QueueWorker::run(const QueueEntry& entry, Engine& engine, RunControl& control, const Job& job)
{
    QueueOutcome outcome{.entry = entry};
    const auto fail = [&outcome](ErrorKind kind, const std::string& message) {
        outcome.entry.state = Failed;
        outcome.entry.failure = kind;
        outcome.entry.message = message;
    };
    outcome.entry.state = Waiting;
    try {
        const RunSummary summary = train(outcome.entry, engine, control, job);
        outcome.summary = summary;
        outcome.entry.deaths = 0;
        outcome.entry.savedStep = savedStepOf(summary);
        // A run also stops by itself, when memory or its data is gone.
        const bool wasStopped = summary.status == RunStatus::Stopped && job.stop.stop_requested();
        if (!outcome.finished() && !wasStopped) {
            fail(summary.outOfMemory ? ErrorKind::OverBudget : ErrorKind::Failed, summary.message);
        }
    } catch (const Error& error) {
        if (error.kind() != ErrorKind::Stopped) {
            fail(error.kind(), error.what());
        }
    } catch (const std::exception& error) {
        fail(ErrorKind::Failed, error.what());
    }
    record(outcome.entry, outcome.finished());
    return outcome;
}

RunSummary QueueWorker::train(QueueEntry& entry, Engine& engine, RunControl& control, const Job& job)
{
    if (!entry.run.empty()) {
        return engine.resume(entry.run, {}, control, job);
    }
    const StartHook hook(control, [&](const fs::path& run) {
        entry.run = run;
        writeFileAtomically(markOf(entry), {});
        if (entry.sweep) {
            writeSweepPlace(run, *entry.sweep);
        }
        QueueEntry started = entry;
        started.state = Running;
        record(started, false);
    });
    return engine.train(entry.options, control, job);
}

void QueueWorker::record(const QueueEntry& entry, bool finished)
{
    m_queue.change([&](QueueContent& content) {
        // If the file was set aside meanwhile, the id may have gone to another.
        const auto isSame = [&](const QueueEntry& other) { return other.id == entry.id && other.state == Running; };
        if (finished) {
            std::erase_if(content.entries, isSame);
        } else {
            std::ranges::replace_if(content.entries, isSame, entry);
        }
    });
}

} // namespace headroom
