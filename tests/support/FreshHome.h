#pragma once

#include "runs/QueueWorker.h"
#include "tests/support/Paths.h"
#include "tests/support/ScopedEnvironment.h"

namespace headroom::test {

/// While it lives, there are no runs and no queue but those made since.
class FreshHome : public ScratchFolder {
public:
    FreshHome() { m_environment.set("XDG_DATA_HOME", (path() / "share").string()); }

private:
    ScopedEnvironment m_environment;
};

/// Throws, which fails the test, if another is at work.
inline QueueWorker startWorker()
{
    std::optional<QueueWorker> worker = QueueWorker::tryStart(RunQueue());
    if (!worker) {
        throw failure("The queue has a worker already.");
    }
    return std::move(*worker);
}

/// Works every waiting entry, as another program would.
inline void workAll(Engine& engine)
{
    QueueWorker worker = startWorker();
    while (const std::optional<QueueEntry> entry = worker.takeNext()) {
        RunControl control;
        worker.run(*entry, engine, control, {});
    }
}

} // namespace headroom::test
