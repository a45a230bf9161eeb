#pragma once

#include "tests/support/FreshHome.h"
#include "tests/support/QuickEngine.h"
#include "tests/ui/ScriptedEngine.h"
#include "ui/shell/MainWindow.h"

class QAbstractItemModel;
class QCPGraph;

namespace headroom::test {

/// Outlines as the scripted engine does, and trains as the quick one.
class QuickWindowEngine : public ScriptedEngine {
public:
    QuickEngine quick;

    RunSummary train(const Options& options, RunControl& runControl, const Job& job) override;
    RunSummary resume(const std::filesystem::path& run, const Options& changes, RunControl& runControl,
                      const Job& job) override;
};

/// The real window, over runs and a queue of its own.
class RunsDesk {
public:
    RunsDesk() = default;
    ~RunsDesk();
    RunsDesk(const RunsDesk&) = delete;
    RunsDesk& operator=(const RunsDesk&) = delete;

    /// Destroys any earlier window first, as a restart would.
    MainWindow& openWindow(Engine* other = nullptr);
    /// Opens the window on the Runs page, and waits until that lists `count` runs.
    [[nodiscard]] bool openRuns(int count);
    /// A whole run on the demo, made without the window.
    std::filesystem::path train(const Options& options = {});

    MainWindow& window() const { return *m_window; }
    QAbstractItemModel& model(const char* view) const;
    QStringList column(const char* view, int column, int role = Qt::DisplayRole) const;
    /// Waits until a column's texts, joined by |, are these. False, with a warning, if they never are.
    [[nodiscard]] bool shows(const char* view, int column, const QString& texts, int role = Qt::DisplayRole) const;
    /// Clicks a cell, at its tick box if `ticks`.
    void clickCell(const char* view, int row, bool ticks = false) const;
    QString text(const char* label) const;
    /// Null if there is none.
    QCPGraph* graph(const char* plotName, const char* curve) const;

    FreshHome home;
    QuickWindowEngine engine;

private:
    std::unique_ptr<MainWindow> m_window;
};

/// A finished run whose loss falls from 2, but for one step at 9, a third of the way along. It has the two memory
/// samples a second that a real one has, at ten steps a second.
std::filesystem::path writeLongRun(std::int64_t steps);

/// The highest value that a graph draws; 0 for none.
double peakOf(const QCPGraph* graph);

} // namespace headroom::test
