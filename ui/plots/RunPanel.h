#pragma once

#include "runs/RunHistory.h"
#include "ui/plots/RunSeries.h"

#include <qcustomplot.h>

#include <vector>

namespace headroom {

/// One axis rect of a RunPlot, with its graphs. The plot owns those, and has the panel paint what goes around them.
class RunPanel {
public:
    /// `legendWidth` is the room on the right of the data, in pixels.
    RunPanel(QCustomPlot* plot, RunPanelPlan plan, const RunHistory& history, int legendWidth);

    QCPAxisRect* rect() const { return m_rect; }
    QCPAxis* runAxis() const { return m_rect->axis(QCPAxis::atBottom); }
    double share() const { return m_plan.share(*m_history); }

    void applyTheme();
    /// Fills the graphs with what lies in `range`, and fits the scale to it.
    void show(RunAxis axis, const QCPRange& range);

    /// The axis's label, and the ring around the best score.
    void paintLabels(QPainter& painter) const;
    /// With the values at `position`, and `note` beside the title.
    void paintLegend(QPainter& painter, double position, const QString& note) const;
    /// A dot on each main line, where it meets the cursor.
    void paintCursorDots(QPainter& painter, double position) const;
    /// The legend as a sentence, for a screen reader.
    QString describe(double position) const;

private:
    struct Trace {
        RunSeries series;
        QCPGraph* graph = nullptr;
    };

    QCPAxis* valueAxis() const { return m_rect->axis(QCPAxis::atLeft); }
    bool isListed(const Trace& trace) const;
    /// With its title.
    int legendRows() const;
    QString valueText(const Trace& trace, double position) const;
    QPointF pixelOf(const CurvePoint& point) const;
    void fill(const Trace& trace, const QCPRange& range) const;
    void fitScale();
    void setUnit(double unit, const QString& name);
    void paintBest(QPainter& painter) const;

    RunPanelPlan m_plan;
    const RunHistory* m_history;
    QCPAxisRect* m_rect;
    std::vector<Trace> m_traces;
    RunAxis m_axis = RunAxis::Time;
    QString m_unitName;
};

} // namespace headroom
