#pragma once

#include "runs/RunFolder.h"
#include "ui/state/Pacer.h"

#include <QWidget>

#include <cstdint>
#include <filesystem>
#include <optional>

class QPushButton;
class QStackedLayout;

namespace headroom {

class Card;
class CheckpointModel;
class Draft;
class EmptyState;
class Engine;
class ExportBanner;
class PageHeader;
class ReportPanel;
class RunFeed;
class ScoreCard;
class ScoreTable;
class SegmentedControl;
class TryPanel;
class ValidationPlot;

/// What a run has to show for itself: its checkpoints, how the chosen one does on each class or example and on
/// new inputs, and its export.
class ResultsPage : public QWidget {
    Q_OBJECT

public:
    ResultsPage(RunFeed& feed, Draft& draft, Engine& engine, QWidget* parent = nullptr);

    bool isTrying() const;
    /// Whether turning the feed to another run would cancel a trial, or lose its results.
    bool holdsTrial() const;

Q_SIGNALS:
    void configureRequested();

private:
    QWidget* makeContent();
    void acceptDropsOnCheckpoints();
    void showRun();
    void showCheckpoints();
    void showChoice();
    /// Null while there are none.
    const Checkpoint* chosen() const;

    RunFeed& m_feed;
    PageHeader* m_header;
    SegmentedControl* m_side;
    QPushButton* m_openFolder;
    QPushButton* m_export;
    ExportBanner* m_exportBanner;
    QStackedLayout* m_stack;
    EmptyState* m_noCheckpoint;
    CheckpointModel* m_model;
    ScoreTable* m_checkpoints;
    Card* m_checkpointCard;
    ScoreCard* m_scores;
    ValidationPlot* m_plot;
    Card* m_plotCard;
    ReportPanel* m_report;
    TryPanel* m_try;

    std::optional<std::int64_t> m_picked; ///< by the user; until then the choice follows the run's final model
    bool m_choosing = false;              ///< while the page moves the choice itself
    std::filesystem::path m_reported;
    std::uint64_t m_shownRevision = 0;
    Pacer m_pacer;
};

} // namespace headroom
