#pragma once

#include "runs/RunHistory.h"
#include "ui/plots/RunPanel.h"
#include "ui/plots/ThemedPlot.h"

#include <optional>
#include <vector>

namespace headroom {

/// A run's curves, above each other on one axis, with one cursor. It follows the whole run until the user zooms in.
///
/// The wheel or + and - zoom, a drag or Shift and an arrow pans, the arrows move the cursor, and a double click or
/// Home goes back to following.
class RunPlot : public ThemedPlot {
    Q_OBJECT

public:
    /// `history` outlives the plot.
    explicit RunPlot(const RunHistory& history, QWidget* parent = nullptr);
    /// One panel, whose series each bring the curve of one of `runs`. Those outlive the plot.
    RunPlot(std::vector<const RunHistory*> runs, RunPanelPlan plan, QWidget* parent = nullptr);

    /// Catches up with the history.
    void refresh();
    void setRunAxis(RunAxis axis);

    bool isFollowing() const { return !m_zoom; }
    void follow();
    QCPRange visibleRange() const;

Q_SIGNALS:
    void followingChanged(bool following);

protected:
    void applyTheme() override;

    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    void setUp(std::vector<RunPanelPlan> plans, int legendWidth);
    void arrangePanels();
    QCPRange wholeRange() const;
    /// Kept within the run. All of it, or more, means following.
    void zoomTo(const QCPRange& range);
    void zoomAround(double position, double factor);
    void moveCursor(std::optional<double> position);
    /// Where the legends take their values.
    double readPosition() const;
    QString cursorText() const;
    void describe();

    /// All the panels' data, and the gaps between them.
    QRect dataRect() const;
    QCPAxis* bottomAxis() const { return m_panels.back().runAxis(); }
    void paintEvaluations(QPainter& painter) const;
    void paintReadings(QPainter& painter) const;
    void paintCursor(QPainter& painter, double position) const;

    const RunHistory& m_history;           ///< blank where runs are overlaid
    std::vector<const RunHistory*> m_runs; ///< all that are drawn
    std::vector<RunPanel> m_panels;
    std::vector<const RunPanel*> m_shown;
    RunAxis m_axis = RunAxis::Time;
    std::optional<QCPRange> m_zoom;
    std::optional<double> m_cursor;
    std::optional<double> m_pointerX; ///< while the mouse holds the cursor
    double m_grabbed = 0;             ///< the position that a drag keeps under the mouse
};

} // namespace headroom
