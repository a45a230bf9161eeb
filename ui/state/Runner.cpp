#include "ui/state/Runner.h"

#include "ui/state/Strings.h"

namespace fs = std::filesystem;

namespace headroom {

Runner::Runner(Engine& engine, QObject* parent)
    : QObject(parent)
    , m_engine(engine)
{
    connect(&m_background, &Background::progressed, this, [this](const Progress& progress) {
        if (m_state == State::Starting) {
            Q_EMIT startProgress(progress);
        }
    });
}

void Runner::start(const Options& options)
{
    launch({}, [this, options](RunControl& control, const Job& job) { return m_engine.train(options, control, job); });
}

void Runner::resume(const fs::path& run, const Options& changes)
{
    launch(run, [this, run, changes](RunControl& control, const Job& job) {
        return m_engine.resume(run, changes, control, job);
    });
}

void Runner::startQueued(const Call& call, const Background::ErrorHandler& onError)
{
    launch({}, call, onError);
}

void Runner::setPaused(bool paused)
{
    if (m_state == State::Running || m_state == State::Paused) {
        m_control.setPaused(paused);
        setState(paused ? State::Paused : State::Running);
    }
}

void Runner::stop()
{
    if (m_state != State::Idle) {
        m_background.requestStop();
        setState(State::Stopping);
    }
}

void Runner::launch(const fs::path& resumed, const Call& call, const Background::ErrorHandler& onQueueError)
{
    if (m_state != State::Idle) {
        return;
    }
    m_activeRun = resumed;
    m_lackedMemory = false;
    m_queued = static_cast<bool>(onQueueError);
    m_control.setPaused(false);
    m_control.onStarted = [this](const fs::path& run) {
        QMetaObject::invokeMethod(this, [this, run] { onStarted(run); }, Qt::QueuedConnection);
    };
    m_background.run([this, call](const Job& job) { return call(m_control, job); },
                     [this](const RunSummary& summary) {
                         setState(State::Idle);
                         Q_EMIT ended(summary);
                     },
                     [this, onQueueError, resuming = !resumed.empty()](const Error& error) {
                         m_lackedMemory = error.kind() == ErrorKind::OverBudget;
                         setState(State::Idle);
                         if (error.kind() == ErrorKind::Stopped) {
                             return;
                         }
                         if (onQueueError) {
                             onQueueError(error);
                         } else {
                             Q_EMIT startFailed(toQString(error.what()), resuming);
                         }
                     });
    setState(State::Starting);
}

void Runner::onStarted(const fs::path& run)
{
    m_activeRun = run;
    if (m_state == State::Starting) {
        setState(State::Running);
    }
    Q_EMIT started(run);
}

void Runner::setState(State state)
{
    if (state == m_state) {
        return;
    }
    m_state = state;
    if (state == State::Idle) {
        m_activeRun.clear();
    }
    Q_EMIT stateChanged();
}

} // namespace headroom
