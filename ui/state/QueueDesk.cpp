#include "ui/state/QueueDesk.h"

#include "runs/QueueWorker.h"
#include "ui/state/Runner.h"
#include "ui/state/Strings.h"

#include <algorithm>
#include <utility>

namespace headroom {
namespace {

using enum QueueEntry::State;

constexpr std::chrono::milliseconds Interval(1500);

/// The right to work the queue is taken anew for each entry, so an idle window never holds it.
RunSummary trainOne(Engine& engine, RunControl& control, const Job& job)
{
    std::optional<QueueWorker> worker = QueueWorker::tryStart(RunQueue());
    const std::optional<QueueEntry> entry = worker ? worker->takeNext() : std::nullopt;
    if (worker && entry) {
        if (const std::optional<RunSummary> summary = worker->run(*entry, engine, control, job).summary) {
            return *summary;
        }
    }
    throw Error(ErrorKind::Stopped, "No run started."); // a refusal is told by its entry
}

} // namespace

QueueDesk::QueueDesk(Engine& engine, Runner& runner, QObject* parent)
    : QObject(parent)
    , m_engine(engine)
    , m_runner(runner)
    , m_queue({.onNotice = [this](const Notice& notice) {
        const auto tell = [this, notice] {
            Q_EMIT troubled(notice.severity, toQString(notice.title), toQString(notice.detail));
        };
        QMetaObject::invokeMethod(this, tell, Qt::QueuedConnection);
    }})
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &QueueDesk::refresh);
    connect(&runner, &Runner::stateChanged, this, [this] {
        if (m_working && isTraining() && m_runner.state() == Runner::State::Stopping) {
            setWorking(false);
        }
        refresh();
    });
    refresh();
}

bool QueueDesk::isTraining() const
{
    return m_runner.state() != Runner::State::Idle && m_runner.isQueued();
}

void QueueDesk::add(const Options& options)
{
    addPlanned([options](const Job&) { return std::vector{QueueEntry{.options = options}}; });
}

void QueueDesk::addSweep(const Options& options, const std::vector<GridAxis>& grid, bool crossValidates)
{
    addPlanned([=](const Job& job) { return planSweep(options, grid, crossValidates, job); });
}

void QueueDesk::addPlanned(const Planner& plan)
{
    const bool startsIt = !m_working && (m_content.count(Waiting) == 0 || m_content.hasWorker);
    m_adder.run([this, plan](const Job& job) { return static_cast<int>(m_queue.add(plan(job)).size()); },
                [this, startsIt](int runs) {
                    if (startsIt || m_working) {
                        start();
                    }
                    refresh();
                    Q_EMIT added(runs);
                    Q_EMIT changed();
                },
                [this](const Error& error) {
                    Q_EMIT troubled(Severity::Error, tr("Nothing was queued"), toQString(error.what()));
                    Q_EMIT changed();
                });
    Q_EMIT changed();
}

void QueueDesk::remove(std::int64_t id)
{
    edit([this, id] { m_queue.remove({id}); });
}

void QueueDesk::move(std::int64_t id, std::int64_t place)
{
    edit([this, id, place] { m_queue.move(id, place); });
}

void QueueDesk::retry(std::int64_t id)
{
    edit([this, id] { m_queue.retry({id}); });
}

void QueueDesk::start()
{
    if (!m_left) {
        setWorking(true);
    }
}

void QueueDesk::pause()
{
    setWorking(false);
    if (isTraining()) {
        m_runner.stop();
    }
}

void QueueDesk::leave()
{
    m_left = true;
    m_working = false;
}

void QueueDesk::setWorking(bool working)
{
    m_working = working;
    edit([this, working] { m_queue.change([working](QueueContent& content) { content.carriesOn = working; }); });
    Q_EMIT changed();
}

void QueueDesk::edit(const std::function<void()>& work)
{
    m_errands.run(work, [this] { refresh(); }, [this](const Error& error) { complain(error); });
}

void QueueDesk::refresh()
{
    m_timer.stop();
    m_reader.run(
        [this](const Job&) {
            const QueueContent content = m_queue.read();
            return std::pair(content, !content.hasWorker && std::ranges::any_of(content.entries, canBeTaken));
        },
        [this](std::pair<QueueContent, bool> answer) { take(std::move(answer.first), answer.second); },
        [this](const Error& error) {
            m_timer.start(Interval);
            if (std::exchange(m_readError, toQString(error.what())) != toQString(error.what())) {
                complain(error);
            }
        });
}

void QueueDesk::take(QueueContent content, bool canTakeOne)
{
    m_content = std::move(content);
    m_readError.clear();
    m_timer.start(Interval);
    if (!std::exchange(m_loaded, true)) {
        greet();
    }
    m_working = m_working && (isAdding() || m_content.count(Waiting) + m_content.count(Running) > 0);
    if (m_working && canTakeOne) {
        trainNext();
    }
    Q_EMIT changed();
}

void QueueDesk::greet()
{
    if (m_left || m_content.hasWorker || m_content.count(Waiting) == 0) {
        return;
    }
    m_working = m_working || m_content.carriesOn;
    if (!m_working) {
        Q_EMIT foundWaiting(static_cast<int>(m_content.count(Waiting)));
    }
}

void QueueDesk::trainNext()
{
    m_runner.startQueued(
        [&engine = m_engine](RunControl& control, const Job& job) { return trainOne(engine, control, job); },
        [this](const Error& error) {
            m_working = false;
            complain(error);
        });
}

void QueueDesk::complain(const Error& error)
{
    Q_EMIT troubled(Severity::Error, tr("The queue has a problem"), toQString(error.what()));
    Q_EMIT changed();
}

} // namespace headroom
