#pragma once

#include "core/RunSummary.h"
#include "runs/EventReader.h"
#include "ui/state/Background.h"
#include "ui/theme/Theme.h"

#include <QTimer>

#include <memory>

namespace headroom {

class Runner;

/// Words the status bar's line on this window's run. It follows that run itself, since Monitor may be showing another.
class RunStatusLine : public QObject {
    Q_OBJECT

public:
    explicit RunStatusLine(const Runner& runner, QObject* parent = nullptr);

    QString text() const;
    ColorRole color() const;

    struct Memory {
        StartEvent budgets;
        MemoryEvent latest;
    };
    /// Nothing unless a run is in progress, and has reported it.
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
    };

    void poll();
    void take(const RunEvent& event);

    const Runner& m_runner;
    Standing m_standing;
    std::optional<RunSummary> m_last;
    std::shared_ptr<EventReader> m_reader;
    QTimer m_timer;
    Background m_background;
};

} // namespace headroom
