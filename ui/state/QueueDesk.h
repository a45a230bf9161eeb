#pragma once

#include "runs/SweepPlan.h"
#include "ui/state/Errands.h"

#include <QTimer>

namespace headroom {

class Engine;
class Runner;

/// The window's hand on the queue: it keeps reading it, edits it, and while it is working gives the Runner one entry
/// after another, whenever neither that nor another program is busy.
class QueueDesk : public QObject {
    Q_OBJECT

public:
    QueueDesk(Engine& engine, Runner& runner, QObject* parent = nullptr);

    const QueueContent& content() const { return m_content; }
    bool isWorking() const { return m_working; }
    /// Whether the entry that is running is this window's.
    bool isTraining() const;
    /// Whether something is still on its way into the queue, as a cross-validation is while its data opens.
    bool isAdding() const { return m_adder.isBusy(); }

    // These two also start the queue, unless it is paused with runs waiting.
    void add(const Options& options);
    void addSweep(const Options& options, const std::vector<GridAxis>& grid, bool crossValidates);
    void remove(std::int64_t id);
    void move(std::int64_t id, std::int64_t place);
    void retry(std::int64_t id);

    void start();
    /// Saves and stops its run, which is resumed in its turn. Stopping that run in any other way pauses too.
    void pause();
    /// For a window that closes: takes no more entries, but if it was working, the next window carries on.
    void leave();
    void refresh();

Q_SIGNALS:
    void changed();
    /// Once, if the window opens on runs that wait and that no one is about to work.
    void foundWaiting(int runs);
    void added(int runs);
    void troubled(headroom::Severity severity, const QString& title, const QString& detail);

private:
    using Planner = std::function<std::vector<QueueEntry>(const Job&)>;

    void addPlanned(const Planner& plan);
    void edit(const std::function<void()>& work);
    void setWorking(bool working);
    void take(QueueContent content, bool canTakeOne);
    void greet();
    void trainNext();
    void complain(const Error& error);

    Engine& m_engine;
    Runner& m_runner;
    RunQueue m_queue;
    QueueContent m_content;
    bool m_loaded = false;
    bool m_working = false;
    bool m_left = false;
    QString m_readError;
    QTimer m_timer;
    Background m_reader;
    Background m_adder;
    Errands m_errands;
};

} // namespace headroom
