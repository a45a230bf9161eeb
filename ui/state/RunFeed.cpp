#include "ui/state/RunFeed.h"

#include "runs/EventReader.h"
#include "ui/state/Strings.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <system_error>
#include <utility>

namespace fs = std::filesystem;
using namespace std::chrono_literals;

namespace headroom {
namespace {

constexpr std::chrono::milliseconds LiveInterval = 1s;
constexpr std::chrono::milliseconds RestingInterval = 2s;

/// Without asking the disk, and with no slash at the end.
fs::path normalized(const fs::path& path)
{
    std::error_code ignored;
    return (fs::absolute(path, ignored) / "").lexically_normal().parent_path();
}

bool touchesCheckpoints(const RunEvent& event)
{
    return !std::holds_alternative<StepEvent>(event.body) && !std::holds_alternative<MemoryEvent>(event.body);
}

} // namespace

bool RunFeed::Shelf::operator==(const Shelf& other) const
{
    return bestStep == other.bestStep && finalStep == other.finalStep &&
           std::ranges::equal(checkpoints, other.checkpoints, {}, &Checkpoint::step, &Checkpoint::step);
}

struct RunFeed::News {
    RunSummary summary;
    RunNotes notes;
    std::optional<RunHistory> history; ///< on the first look, when the events may be millions, in place of them
    std::vector<RunEvent> events;
    std::optional<Shelf> shelf;
};

/// The reading half, which only the background thread touches.
class RunFeed::Source {
public:
    explicit Source(fs::path path)
        : m_path(std::move(path))
    {
    }

    News read(const Job& job)
    {
        // Opening the folder parses its options, which would be most of the work of a look.
        const RunFolder folder = m_folder && RunFolder::isRunFolder(m_path) ? *m_folder : RunFolder(m_path);
        // The reader moves on only if all of this succeeds, so that a failed look loses no event.
        EventReader reader = m_reader.value_or(EventReader(folder.eventsFile()));

        News news{.summary = folder.summary(), .notes = readRunNotes(m_path)};
        if (m_reader) {
            news.events = reader.readNew();
        } else {
            reader.readNew([&job, &history = news.history.emplace()](const RunEvent& event) {
                job.throwIfStopped();
                history.add(event);
            });
        }
        // Listing checkpoints is the costly part. Old ones are deleted just after the event that tells of a new one.
        const bool eventful = !m_reader || std::ranges::any_of(news.events, touchesCheckpoints);
        if (eventful || m_wasEventful || news.summary.status != RunStatus::Running) {
            news.shelf = readShelf(folder);
        }
        m_wasEventful = eventful;
        m_folder = folder;
        m_reader = std::move(reader);
        return news;
    }

private:
    static Shelf readShelf(const RunFolder& folder)
    {
        Shelf shelf{.checkpoints = folder.checkpoints()};
        if (!shelf.checkpoints.empty()) {
            const Checkpoint best = folder.checkpoint("best");
            shelf.bestStep = best.metrics.empty() ? std::nullopt : std::optional(best.step);
            shelf.finalStep = folder.checkpoint().step;
        }
        return shelf;
    }

    fs::path m_path;
    std::optional<RunFolder> m_folder;
    std::optional<EventReader> m_reader;
    bool m_wasEventful = true;
};

RunFeed::RunFeed(QObject* parent)
    : QObject(parent)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, &RunFeed::poll);
}

void RunFeed::open(const fs::path& run)
{
    const bool another = !shows(run);
    m_folder = normalized(run);
    m_source = std::make_shared<Source>(m_folder);
    poll();
    if (another) {
        forget(State::Loading);
    }
}

void RunFeed::close()
{
    m_timer.stop();
    m_background.cancel();
    m_source.reset();
    m_folder.clear();
    forget(State::Empty);
}

void RunFeed::forget(State state)
{
    m_state = state;
    m_error.clear();
    m_notes = {};
    m_history = {};
    m_summary = {};
    m_shelf = {};
    ++m_revision;
    Q_EMIT opened();
    Q_EMIT changed();
}

void RunFeed::refresh()
{
    if (m_background.isBusy()) {
        // Cancelling would drop the events that this look has already taken from the reader.
        m_refreshWanted = true;
    } else if (m_source) {
        poll();
    }
}

QString RunFeed::name() const
{
    return toQString(m_folder.filename().string());
}

QString RunFeed::title() const
{
    return toQString(nameOfRun(m_folder, m_notes));
}

bool RunFeed::shows(const fs::path& run) const
{
    return !run.empty() && normalized(run) == m_folder;
}

void RunFeed::poll()
{
    m_timer.stop();
    m_refreshWanted = false;
    m_background.run([source = m_source](const Job& job) { return source->read(job); },
                     [this](News news) { take(std::move(news)); }, [this](const Error& error) { fail(error); });
}

void RunFeed::take(News news)
{
    const bool revised = news.history || news.notes != m_notes || (news.shelf && *news.shelf != m_shelf) ||
                         news.summary.status != m_summary.status ||
                         std::ranges::any_of(news.events, touchesCheckpoints);
    const bool different =
        revised || !news.events.empty() || !m_error.isEmpty() || toJson(news.summary) != toJson(m_summary);
    m_revision += revised ? 1 : 0;
    if (news.history) {
        m_history = std::move(*news.history);
    }
    if (news.shelf) {
        m_shelf = std::move(*news.shelf);
    }
    for (const RunEvent& event : news.events) {
        m_history.add(event);
    }
    m_notes = std::move(news.notes);
    m_summary = std::move(news.summary);
    m_state = State::Ready;
    m_error.clear();

    schedulePoll();
    if (different) {
        Q_EMIT changed();
    }
}

void RunFeed::fail(const Error& error)
{
    if (m_state == State::Loading) {
        m_state = State::Failed;
    }
    schedulePoll();
    if (const QString message = toQString(error.what()); message != m_error) {
        m_error = message;
        Q_EMIT changed();
    }
}

void RunFeed::schedulePoll()
{
    const std::chrono::milliseconds usual = isLive() ? LiveInterval : RestingInterval;
    m_timer.start(m_refreshWanted ? 0ms : usual);
}

} // namespace headroom
