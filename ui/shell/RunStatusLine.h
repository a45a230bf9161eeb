#pragma once

#include "core/RunSummary.h"
#include "runs/EventReader.h"
#include "ui/state/Background.h"
#include "ui/theme/Theme.h"

#include <QTimer>

namespace headroom {

class RunLibrary;
class Runner;

/// Words the status bar's line on this window's run, or else on one that another program is training. It follows that
/// run itself, since Monitor may be showing another.
class RunStatusLine : public QObject {
    Q_OBJECT

public:
    RunStatusLine(const Runner& runner, const RunLibrary& library, QObject* parent = nullptr);

    QString text() const;
    ColorRole color() const;

    /// The steps taken and the total; zeros while no run is followed.
    std::pair<std::int64_t, std::int64_t> progress() const { return {m_standing.step, m_standing.totalSteps}; }

    struct Memory {
        StartEvent budgets;
        MemoryEvent latest;
    };
    /// Nothing unless a run of this window's is in progress, and has reported it.
    std::optional<Memory> memory() const;

Q_SIGNALS:
    void changed();

private:
    struct Standing {
        std::int64_t step = 0;
        std::int64_t totalSteps = 0;
        PhaseEvent phase;
        std::optional<double> secondsLeft;
        Memory memory;

        void take(const RunEvent& event);
    };

    bool isIdle() const;
    bool isPaused() const;
    void lookElsewhere();
    /// Empty for none.
    void follow(const std::filesystem::path& run);
    void poll();

    const Runner& m_runner;
    const RunLibrary& m_library;
    std::filesystem::path m_run;
    Standing m_standing;
    std::optional<RunSummary> m_last;
    EventReader m_reader{std::filesystem::path()};
    QTimer m_timer;
    Background m_background;
};

} // namespace headroom
