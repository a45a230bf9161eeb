#include "ui/shell/RunStatusLine.h"

#include "core/Units.h"
#include "runs/RunStory.h"
#include "ui/state/RunLibrary.h"
#include "ui/state/Runner.h"
#include "ui/state/Strings.h"

namespace fs = std::filesystem;

namespace headroom {
namespace {

std::string activityOf(const PhaseEvent& now)
{
    switch (now.phase) {
    case Phase::Load:
        return "loading";
    case Phase::Evaluate:
        return now.total > 0 ? fmt::format("evaluating ({})", describeEvaluating(now)) : "evaluating";
    case Phase::Save:
        return "saving";
    case Phase::Train:
    case Phase::Paused:
        break;
    }
    return "training";
}

} // namespace

RunStatusLine::RunStatusLine(const Runner& runner, const RunLibrary& library, QObject* parent)
    : QObject(parent)
    , m_runner(runner)
    , m_library(library)
{
    connect(&runner, &Runner::stateChanged, this, [this] {
        if (m_runner.state() == Runner::State::Starting || isIdle()) {
            follow({});
        }
        Q_EMIT changed();
    });
    connect(&runner, &Runner::started, this, &RunStatusLine::follow);
    connect(&runner, &Runner::ended, this, [this](const RunSummary& summary) {
        m_last = summary;
        Q_EMIT changed();
    });
    connect(&library, &RunLibrary::changed, this, &RunStatusLine::lookElsewhere);
    connect(&m_timer, &QTimer::timeout, this, &RunStatusLine::poll);
}

bool RunStatusLine::isIdle() const
{
    return m_runner.state() == Runner::State::Idle;
}

bool RunStatusLine::isPaused() const
{
    return isIdle() ? m_standing.phase.phase == Phase::Paused : m_runner.state() == Runner::State::Paused;
}

QString RunStatusLine::text() const
{
    const bool stopping = m_runner.state() == Runner::State::Stopping;
    if (m_standing.totalSteps == 0 && isIdle()) {
        const std::string last =
            m_last ? fmt::format(" · {} {}", m_library.nameOf(m_last->folder), nameOf(m_last->status)) : "";
        return tr("No active run") + toQString(last);
    }
    if (m_standing.totalSteps == 0) {
        return stopping ? tr("Stopping…") : tr("Starting a run…");
    }
    const std::string activity = isPaused() ? "paused" : activityOf(m_standing.phase);
    std::string line = fmt::format("{} · {}, step {} of {}", m_library.nameOf(m_run), stopping ? "stopping" : activity,
                                   formatCount(m_standing.step), formatCount(m_standing.totalSteps));
    if (m_standing.secondsLeft && !stopping && !isPaused()) {
        line += fmt::format(" · {} left", formatDuration(secondsLeftOf(*m_standing.secondsLeft, m_standing.phase)));
    }
    return toQString(line) + (isIdle() ? tr(" · in another program") : QString());
}

ColorRole RunStatusLine::color() const
{
    if (!isIdle() || m_standing.totalSteps > 0) {
        return isPaused() ? ColorRole::Warning : ColorRole::Accent;
    }
    if (!m_last || m_last->status == RunStatus::Stopped) {
        return ColorRole::Muted;
    }
    return m_last->status == RunStatus::Finished ? ColorRole::Good : ColorRole::Error;
}

std::optional<RunStatusLine::Memory> RunStatusLine::memory() const
{
    const bool known = !isIdle() && m_standing.memory.latest.ramBytes > 0;
    return known ? std::optional(m_standing.memory) : std::nullopt;
}

void RunStatusLine::lookElsewhere()
{
    if (const fs::path run = m_library.runElsewhere(); isIdle() && run != m_run) {
        if (const auto ended = m_library.find(m_run); ended && !ended->isLive()) {
            m_last = ended->summary;
        }
        follow(run);
    }
    Q_EMIT changed();
}

void RunStatusLine::follow(const fs::path& run)
{
    m_run = run;
    m_standing = {};
    m_reader = EventReader(run / "events.jsonl");
    m_background.cancel();
    m_timer.stop();
    if (!run.empty()) {
        m_timer.start(std::chrono::seconds(1));
        poll();
    }
}

void RunStatusLine::poll()
{
    if (m_background.isBusy()) {
        return;
    }
    m_background.run(
        [reader = m_reader, standing = m_standing](const Job& job) mutable {
            reader.readNew([&](const RunEvent& event) {
                job.throwIfStopped();
                standing.take(event);
            });
            return std::pair(reader, standing);
        },
        [this](const std::pair<EventReader, Standing>& answer) {
            std::tie(m_reader, m_standing) = answer;
            Q_EMIT changed();
        });
}

void RunStatusLine::Standing::take(const RunEvent& event)
{
    if (const auto* sample = std::get_if<MemoryEvent>(&event.body)) {
        memory.latest = *sample;
    } else if (const auto* start = std::get_if<StartEvent>(&event.body)) {
        *this = {.step = event.step, .totalSteps = start->totalSteps, .memory = {.budgets = *start}};
    } else if (const auto* entered = std::get_if<PhaseEvent>(&event.body)) {
        phase = *entered;
    } else if (const auto* taken = std::get_if<StepEvent>(&event.body)) {
        step = event.step;
        secondsLeft = taken->secondsLeft;
    }
}

} // namespace headroom
