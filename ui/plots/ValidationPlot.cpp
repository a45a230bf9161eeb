#include "ui/plots/ValidationPlot.h"

#include "metrics/TaskMetrics.h"
#include "ui/itemmodels/ReportModels.h"
#include "ui/plots/PaintedLayer.h"
#include "ui/plots/Tickers.h"
#include "ui/state/Strings.h"
#include "ui/theme/Theme.h"

#include <algorithm>
#include <set>

namespace headroom {

ValidationPlot::ValidationPlot(QWidget* parent)
    : ThemedPlot(parent)
    , m_companions{addNamedGraph("second", QCPGraph::lsLine), addNamedGraph("third", QCPGraph::lsLine)}
    , m_scores(addNamedGraph("scores", QCPGraph::lsLine))
    , m_deleted(addNamedGraph("deleted", QCPGraph::lsNone))
    , m_kept(addNamedGraph("kept", QCPGraph::lsNone))
{
    setObjectName("validationPlot");
    setAccessibleName(tr("Validation score by step"));
    axisRect()->setMinimumMargins({0, 8, 10, 0});
    xAxis->setLabel(tr("Step"));
    xAxis->setTicker(QSharedPointer<CountTicker>::create(xAxis));
    legend->clearItems();
    for (QCPGraph* line : {m_scores, m_companions.front(), m_companions.back()}) {
        line->addToLegend();
    }
    plotLayout()->addElement(1, 0, legend);
    plotLayout()->setRowStretchFactor(1, 0.001);
    plotLayout()->setRowSpacing(0);
    legend->setFillOrder(QCPLegend::foColumnsFirst);
    legend->setBorderPen(Qt::NoPen);
    legend->setBrush(Qt::NoBrush);
    legend->setIconSize(14, 10);
    legend->setIconTextPadding(4);
    new PaintedLayer(this, "grid", [this](QPainter& painter) { paintChoice(painter); });
}

QCPGraph* ValidationPlot::addNamedGraph(const QString& name, QCPGraph::LineStyle line)
{
    QCPGraph* added = addGraph();
    added->setName(name);
    added->setObjectName(name);
    added->setLineStyle(line);
    return added;
}

void ValidationPlot::showRun(const RunHistory& history, const std::vector<Checkpoint>& kept, std::int64_t chosenStep)
{
    std::set<std::int64_t> saved;
    for (const RunEvent& event : history.milestones()) {
        if (std::holds_alternative<CheckpointEvent>(event.body)) {
            saved.insert(event.step);
        }
    }
    for (const QCPGraph* each : {m_scores, m_deleted, m_kept}) {
        each->data()->clear();
    }
    m_chosenStep = chosenStep;
    m_chosenScore.reset();

    const std::string_view metric = history.leadingMetric().name;
    for (const CurvePoint& point : history.score(metric)) {
        const double step = point.position(RunAxis::Step);
        m_scores->addData(step, point.value);
        if (std::ranges::binary_search(kept, point.step, {}, &Checkpoint::step)) {
            m_kept->addData(step, point.value);
        } else if (saved.contains(point.step)) {
            m_deleted->addData(step, point.value);
        }
        if (point.step == chosenStep) {
            m_chosenScore = point.value;
        }
    }

    m_chosenText = toQString(m_chosenScore ? formatScore(metric, m_chosenScore) : "");
    if (const std::optional<EvalRecord> best = history.bestEvaluation(); best && best->step == chosenStep) {
        m_chosenText = tr("best %1").arg(m_chosenText);
    }
    fitAxes(history);
    showCompanions(history);
    replot();
}

void ValidationPlot::showCompanions(const RunHistory& history)
{
    const TaskKind task = history.start().task;
    const MetricInfo& leading = history.leadingMetric();
    const bool shown = infoOf(task).segments && leading.shownAsPercent;
    legend->setVisible(shown);
    legend->setMargins(shown ? QMargins(6, 0, 0, 4) : QMargins());
    legend->setMaximumSize(QWIDGETSIZE_MAX, shown ? QWIDGETSIZE_MAX : 0);
    legend->setMinimumSize(0, shown ? 0 : 1); // 0 would leave it its own height
    for (const QCPGraph* companion : m_companions) {
        companion->data()->clear();
    }
    if (!shown) {
        return;
    }
    yAxis->setLabel(tr("Score (%)"));
    m_scores->setName(metricTitle(leading.name, task));
    for (std::size_t count = 0; const std::string_view metric : metricsOf(task)) {
        if (metric != leading.name && metricInfo(metric).shownAsPercent && count < m_companions.size()) {
            QCPGraph* companion = m_companions.at(count++);
            companion->setName(metricTitle(metric, task));
            for (const CurvePoint& point : history.score(metric)) {
                companion->addData(point.position(RunAxis::Step), point.value);
            }
        }
    }
}

void ValidationPlot::fitAxes(const RunHistory& history)
{
    const auto steps = static_cast<double>(std::max<std::int64_t>(history.step(), 1));
    xAxis->setRange(-0.03 * steps, 1.03 * steps);

    const MetricInfo& metric = history.leadingMetric();
    bool found = false;
    const double highest = m_scores->getValueRange(found).upper;
    const double top = (metric.shownAsPercent && metric.greaterIsBetter) || !found || highest <= 0 ? 1 : highest;
    yAxis->setRange(0, 1.04 * top);
    yAxis->setTicker(QSharedPointer<UnitTicker>::create(yAxis, metric.shownAsPercent ? 0.01 : 1));
    yAxis->setLabel(toQString(metric.title) + (metric.shownAsPercent ? " (%)" : ""));
}

void ValidationPlot::applyTheme()
{
    ThemedPlot::applyTheme();
    const QColor accent = theme::color(ColorRole::Accent);
    m_companions.front()->setPen(QPen(theme::color(ColorRole::SecondaryText), 1.2, Qt::DashLine));
    m_companions.back()->setPen(QPen(theme::color(ColorRole::Good), 1.2));
    legend->setFont(theme::font(TextRole::Caption));
    legend->setTextColor(theme::color(ColorRole::SecondaryText));
    m_scores->setPen(QPen(accent, 1.5));
    m_deleted->setScatterStyle({QCPScatterStyle::ssCircle, QPen(accent, 1.3), theme::color(ColorRole::Card), 6});
    m_kept->setScatterStyle({QCPScatterStyle::ssCircle, QPen(accent, 1.3), accent, 6.5});
}

void ValidationPlot::resizeEvent(QResizeEvent* event)
{
    ThemedPlot::resizeEvent(event);
    // The ticks depend on the axes' lengths, which that has only just set.
    replot();
}

void ValidationPlot::paintChoice(QPainter& painter) const
{
    const QRect area = axisRect()->rect();
    const double x = std::round(xAxis->coordToPixel(static_cast<double>(m_chosenStep)));
    painter.setPen(QPen(theme::color(ColorRole::SecondaryText), 1, Qt::DashLine));
    painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));

    // On the side with more room, and in the half that the curve is not in.
    const bool onLeft = x > area.center().x();
    const bool curveIsHigh = yAxis->coordToPixel(m_chosenScore.value_or(0)) < area.center().y();
    const double y = area.top() + area.height() * (curveIsHigh ? 0.7 : 0.3);
    QFont font = theme::font(TextRole::Caption);
    font.setWeight(QFont::DemiBold);
    painter.setFont(font);
    painter.setPen(theme::color(ColorRole::Text));
    const Qt::Alignment side = onLeft ? Qt::AlignRight : Qt::AlignLeft;
    painter.drawText(QRectF(onLeft ? x - 126 : x + 6, y - 8, 120, 16), static_cast<int>(side | Qt::AlignVCenter),
                     m_chosenText);
}

} // namespace headroom
