#pragma once

#include "core/RunEvent.h"
#include "ui/state/Pacer.h"

#include <QWidget>

#include <cstdint>
#include <optional>

class QPushButton;
class QStackedLayout;

namespace headroom {

class EvaluationBar;
class MachineCard;
class PageHeader;
class RecentRuns;
class RunFeed;
class RunFigures;
class Runner;
class RunPlot;
class StoryList;

/// A run as it goes, or as it went: its figures, curves, memory and events, and the buttons that steer it.
class MonitorPage : public QWidget {
    Q_OBJECT

public:
    MonitorPage(RunFeed& feed, Runner& runner, QWidget* parent = nullptr);

Q_SIGNALS:
    void configureRequested();
    void resultsRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeWelcome();
    QWidget* makeDashboard();
    QWidget* makePlotCard();
    void onFeedChanged();
    void showRun();
    void showHistory();

    RunFeed& m_feed;
    PageHeader* m_header;
    QPushButton* m_savePlots;
    QStackedLayout* m_stack;
    RecentRuns* m_recent;
    RunFigures* m_figures;
    RunPlot* m_plot;
    QWidget* m_evaluatingKey;
    EvaluationBar* m_evaluation;
    MachineCard* m_machine;
    StoryList* m_events;

    std::optional<RunStatus> m_status; ///< as last heard; nothing while no run is open
    std::uint64_t m_toldRevision = 0;
    Pacer m_pacer;
    Pacer m_historyPacer; ///< apart, so that the figures keep moving while a costly plot rests
};

} // namespace headroom
