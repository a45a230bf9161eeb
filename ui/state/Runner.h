#pragma once

#include "core/Engine.h"
#include "ui/state/Background.h"

#include <QObject>

#include <cstdint>
#include <filesystem>
#include <functional>

namespace headroom {

/// Starts and steers this window's one run. What the run does is read from its folder, not from here.
/// Destruction stops the run, and waits for it to save.
class Runner : public QObject {
    Q_OBJECT

public:
    /// Starting covers all that comes before the run folder: reading the data, downloading and loading the model.
    enum class State : std::uint8_t { Idle, Starting, Running, Paused, Stopping };

    using Call = std::function<RunSummary(RunControl&, const Job&)>;

    explicit Runner(Engine& engine, QObject* parent = nullptr);

    State state() const { return m_state; }
    /// The folder of the run in progress; empty while idle, and while a new run is starting.
    const std::filesystem::path& activeRun() const { return m_activeRun; }

    /// Whether the last start or resume was refused because it did not fit.
    bool lackedMemory() const { return m_lackedMemory; }

    /// Whether the run in progress, or else the last, came from the queue.
    bool isQueued() const { return m_queued; }

    /// These three do nothing unless it is idle.
    void start(const Options& options);
    void resume(const std::filesystem::path& run, const Options& changes = {});
    /// For the queue, which makes its own call to the engine, and hears through `onError` in place of startFailed().
    void startQueued(const Call& call, const Background::ErrorHandler& onError);

    void setPaused(bool paused);
    /// Cancels a start; saves and stops a run.
    void stop();

Q_SIGNALS:
    void stateChanged();
    void startProgress(const headroom::Progress& progress);
    void started(const std::filesystem::path& run);
    /// It never started, for a reason other than stop(). `resuming` tells which call it was.
    void startFailed(const QString& message, bool resuming);
    void ended(const headroom::RunSummary& summary);

private:
    /// `resumed` is empty for a new run, and `onQueueError` for one that is not the queue's.
    void launch(const std::filesystem::path& resumed, const Call& call,
                const Background::ErrorHandler& onQueueError = {});
    void onStarted(const std::filesystem::path& run);
    void setState(State state);

    Engine& m_engine;
    State m_state = State::Idle;
    std::filesystem::path m_activeRun;
    bool m_lackedMemory = false;
    bool m_queued = false;
    RunControl m_control;
    Background m_background;
};

} // namespace headroom
