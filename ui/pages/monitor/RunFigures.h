#pragma once

#include "ui/widgets/Card.h"

class QHBoxLayout;
class QLabel;

namespace headroom {

class KeyFigure;
class ProgressBar;
class RunFeed;
class RunHistory;

/// The row of big numbers above the plots.
class RunFigures : public Card {
    Q_OBJECT

public:
    explicit RunFigures(QWidget* parent = nullptr);

    void showRun(const RunFeed& feed);

private:
    void showPace(const RunHistory& history, bool live);
    void showBest(const RunHistory& history);
    void showMemory(const RunHistory& history, bool live);

    QHBoxLayout* m_row;
    KeyFigure* m_step;
    QLabel* m_activity;
    ProgressBar* m_progress;
    KeyFigure* m_speed;
    KeyFigure* m_time;
    KeyFigure* m_best;
    KeyFigure* m_memory;
};

} // namespace headroom
