#include "ui/shell/RunStatusLine.h"

#include "core/Units.h"
#include "runs/RunFolder.h"
#include "runs/RunStory.h"
#include "ui/state/Runner.h"
#include "ui/state/Strings.h"

namespace headroom {
namespace {

std::string activityOf(Runner::State state, const PhaseEvent& now)
{
    if (state == Runner::State::Paused) {
        return "paused";
    }
    if (state == Runner::State::Stopping) {
        return "stopping";
    }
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

RunStatusLine::RunStatusLine(const Runner& runner, QObject* parent)
    : QObject(parent)
    , m_runner(runner)
{
    connect(&runner, &Runner::stateChanged, this, &RunStatusLine::changed);
    connect(&runner, &Runner::started, this, [this] {
        m_timer.start(std::chrono::milliseconds(500));
        poll();
    });
    connect(&runner, &Runner::ended, this, [this](const RunSummary& summary) {
        m_timer.stop();
        m_background.cancel();
        m_reader.reset();
        m_standing = {};
        m_last = summary;
        Q_EMIT changed();
    });
    connect(&m_timer, &QTimer::timeout, this, &RunStatusLine::poll);
}

QString RunStatusLine::text() const
{
    const Runner::State state = m_runner.state();
    if (state == Runner::State::Idle) {
        const std::string last =
            m_last ? fmt::format(" · {} {}", m_last->folder.filename().string(), nameOf(m_last->status)) : "";
        return tr("No active run") + toQString(last);
    }
    if (m_standing.totalSteps == 0) {
        return state == Runner::State::Stopping ? tr("Stopping…") : tr("Starting a run…");
    }
    std::string line = fmt::format("{} · {}, step {} of {}", m_runner.activeRun().filename().string(),
                                   activityOf(state, m_standing.phase), formatCount(m_standing.step),
                                   formatCount(m_standing.totalSteps));
    if (m_standing.secondsLeft && state == Runner::State::Running) {
        line += fmt::format(" · {} left", formatDuration(secondsLeftOf(*m_standing.secondsLeft, m_standing.phase)));
    }
    return toQString(line);
}

ColorRole RunStatusLine::color() const
{
    if (m_runner.state() != Runner::State::Idle) {
        return m_runner.state() == Runner::State::Paused ? ColorRole::Warning : ColorRole::Accent;
    }
    if (!m_last || m_last->status == RunStatus::Stopped) {
        return ColorRole::Muted;
    }
    return m_last->status == RunStatus::Finished ? ColorRole::Good : ColorRole::Error;
}

void RunStatusLine::poll()
{
    if (m_background.isBusy()) {
        return;
    }
    m_background.run(
        [known = m_reader, run = m_runner.activeRun()](const Job&) {
            const auto reader = known ? known : std::make_shared<EventReader>(RunFolder(run).eventsFile());
            return std::pair(reader, reader->readNew());
        },
        [this](const auto& answer) {
            m_reader = answer.first;
            for (const RunEvent& event : answer.second) {
                take(event);
            }
            Q_EMIT changed();
        });
}

std::optional<RunStatusLine::Memory> RunStatusLine::memory() const
{
    const bool known = !m_runner.activeRun().empty() && m_standing.memory.latest.ramBytes > 0;
    return known ? std::optional(m_standing.memory) : std::nullopt;
}

void RunStatusLine::take(const RunEvent& event)
{
    if (const auto* memory = std::get_if<MemoryEvent>(&event.body)) {
        m_standing.memory.latest = *memory;
    }
    if (const auto* start = std::get_if<StartEvent>(&event.body)) {
        m_standing = {.step = event.step, .totalSteps = start->totalSteps, .memory = {.budgets = *start}};
    } else if (const auto* phase = std::get_if<PhaseEvent>(&event.body)) {
        m_standing.phase = *phase;
    } else if (const auto* step = std::get_if<StepEvent>(&event.body)) {
        m_standing.step = event.step;
        m_standing.secondsLeft = step->secondsLeft;
    }
}

} // namespace headroom
