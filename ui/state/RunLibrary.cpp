#include "ui/state/RunLibrary.h"

#include "runs/RunQueue.h"
#include "runs/RunRemoval.h"
#include "system/Processor.h"
#include "ui/state/Pacer.h"
#include "ui/state/Runner.h"
#include "ui/state/Strings.h"

#include <QFile>

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::chrono::milliseconds Interval(1500);

bool moveToTrash(const fs::path& folder)
{
    return QFile::moveToTrash(QFile::decodeName(folder.c_str()));
}

} // namespace

RunLibrary::RunLibrary(const Runner& runner, QObject* parent)
    : QObject(parent)
    , m_runner(runner)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &RunLibrary::refresh);
    connect(&runner, &Runner::started, this, [this](const fs::path& run) {
        m_ownRun = run;
        refresh();
    });
    connect(&runner, &Runner::stateChanged, this, &RunLibrary::refresh);
    refresh();
}

std::shared_ptr<const RunRecord> RunLibrary::find(const fs::path& run) const
{
    const auto found = std::ranges::find(m_runs, run, &RunRecord::folder);
    return found == m_runs.end() ? nullptr : *found;
}

std::string RunLibrary::nameOf(const fs::path& run) const
{
    const std::shared_ptr<const RunRecord> record = find(run);
    return nameOfRun(run, record ? record->notes : RunNotes{});
}

fs::path RunLibrary::runElsewhere() const
{
    const auto found =
        std::ranges::find_if(m_runs, [this](const auto& run) { return run->isLive() && run->folder != m_ownRun; });
    return found != m_runs.end() && m_runner.state() == Runner::State::Idle ? (*found)->folder : fs::path();
}

void RunLibrary::refresh()
{
    m_timer.stop();
    const auto list = [this](const Job& job) {
        const double before = threadSeconds();
        RunRecords runs = m_catalog.list(job);
        return std::pair(std::move(runs), threadSeconds() - before);
    };
    m_reader.run(
        list,
        [this](std::pair<RunRecords, double> answer) {
            m_runs = std::move(answer.first);
            if (m_runner.state() == Runner::State::Idle) {
                m_ownRun.clear();
            }
            m_loaded = true;
            // Listing hundreds of runs is work enough to slow one that is training.
            const double seconds = std::min(answer.second, std::exchange(m_lastSeconds, answer.second));
            const bool training = std::ranges::any_of(m_runs, &RunRecord::isLive);
            const auto rest = std::clamp(3 * Pacer::restAfter(seconds), Interval, 10 * Interval);
            m_timer.start(training ? rest : Interval);
            Q_EMIT changed();
        },
        [this](const Error& error) {
            m_timer.start(10 * Interval);
            Q_EMIT troubled(tr("The runs could not be listed"), toQString(error.what()));
        });
}

void RunLibrary::annotate(const fs::path& run, const RunNotes& notes)
{
    m_errands.run(
        [run, notes] { writeRunNotes(run, notes); },
        [this] {
            refresh();
            Q_EMIT annotated();
        },
        [this](const Error& error) { Q_EMIT troubled(tr("The name was not saved"), toQString(error.what())); });
}

void RunLibrary::remove(const fs::path& run)
{
    m_errands.run(
        [run] {
            removeRun(run, moveToTrash);
            RunQueue().change([&run](QueueContent& content) {
                std::erase_if(content.entries, [&run](const QueueEntry& entry) { return entry.run == run; });
            });
        },
        [this, run] {
            refresh();
            Q_EMIT removed(run);
        },
        [this](const Error& error) { Q_EMIT troubled(tr("The run was not deleted"), toQString(error.what())); });
}

} // namespace headroom
