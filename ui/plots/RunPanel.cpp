#include "ui/plots/RunPanel.h"

#include "ui/plots/StackedArea.h"
#include "ui/plots/ThemedPlot.h"
#include "ui/plots/Tickers.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace headroom {
namespace {

constexpr int AxisWidth = 54;
constexpr int LegendGap = 20;
constexpr int LegendRowHeight = 19;
constexpr int LeastLegendRowHeight = 14;
constexpr int SwatchWidth = 16;
/// A logarithmic axis has no place for a loss of zero.
constexpr double LeastLoss = 1e-6;
/// With more points than this, beads would run together.
constexpr int MostBeads = 80;

QColor faded(ColorRole role, float opacity)
{
    QColor color = theme::color(role);
    color.setAlphaF(opacity);
    return color;
}

QPen penOf(const RunSeries& series)
{
    const QColor color = theme::color(series.color);
    switch (series.stroke) {
    case Stroke::Faint:
        return {faded(series.color, 0.45F), 1};
    case Stroke::Solid:
        return {color, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
    case Stroke::Dashed:
        return {color, 1.5, Qt::DashLine, Qt::FlatCap};
    case Stroke::Rule:
        return {color, 1};
    case Stroke::Guide:
        return {color, 1, Qt::DashLine};
    case Stroke::Area:
        return Qt::NoPen;
    case Stroke::Beaded:
    case Stroke::Crosses:
        break;
    }
    return {color, 1.5};
}

QBrush brushOf(const RunSeries& series)
{
    return series.stroke == Stroke::Area ? QBrush(theme::color(series.color)) : QBrush();
}

bool isMemory(Stroke stroke)
{
    return stroke == Stroke::Area || stroke == Stroke::Rule || stroke == Stroke::Guide;
}

QCPScatterStyle markOf(const RunSeries& series, int points)
{
    const QColor color = theme::color(series.color);
    if (series.stroke == Stroke::Crosses) {
        return {QCPScatterStyle::ssCross, penOf(series), Qt::NoBrush, 6};
    }
    // One point makes no line.
    if ((series.stroke == Stroke::Beaded && points <= MostBeads) || (points == 1 && !isMemory(series.stroke))) {
        return {QCPScatterStyle::ssDisc, color, 5};
    }
    return {};
}

void paintSwatch(QPainter& painter, const RunSeries& series, const QPointF& centre)
{
    painter.setPen(penOf(series));
    painter.setBrush(brushOf(series));
    if (series.stroke == Stroke::Area) {
        painter.drawRoundedRect(QRectF(centre - QPointF(5, 5), QSizeF(10, 10)), 2, 2);
    } else if (series.stroke == Stroke::Crosses) {
        painter.drawLine(centre - QPointF(3, 3), centre + QPointF(3, 3));
        painter.drawLine(centre - QPointF(3, -3), centre + QPointF(3, -3));
    } else {
        painter.drawLine(centre - QPointF(SwatchWidth / 2.0, 0), centre + QPointF(SwatchWidth / 2.0, 0));
    }
    if (series.stroke == Stroke::Beaded) {
        painter.setBrush(theme::color(series.color));
        painter.drawEllipse(centre, 2.2, 2.2);
    }
}

/// "×10⁻⁵".
QString powerOfTen(int power)
{
    const QString raised = QStringLiteral(u"⁰¹²³⁴⁵⁶⁷⁸⁹");
    QString text = power < 0 ? QStringLiteral(u"×10⁻") : QStringLiteral(u"×10");
    for (const QChar digit : QString::number(std::abs(power))) {
        text += raised.at(digit.digitValue());
    }
    return text;
}

} // namespace

RunPanel::RunPanel(QCustomPlot* plot, RunPanelPlan plan, const RunHistory& history, int legendWidth)
    : m_plan(std::move(plan))
    , m_history(&history)
    , m_rect(new QCPAxisRect(plot))
{
    m_rect->setAutoMargins(QCP::msNone);
    m_rect->setMinimumMargins({});
    m_rect->setMargins({AxisWidth, 0, legendWidth, 0});
    m_rect->setLayer("background");
    for (QCPAxis* axis : m_rect->axes()) {
        axis->setLayer("axes");
        axis->grid()->setLayer("grid");
    }
    if (m_plan.scale == PanelScale::Logarithmic) {
        valueAxis()->setScaleType(QCPAxis::stLogarithmic);
    }

    StackedArea* above = nullptr;
    for (RunSeries& series : std::exchange(m_plan.series, {})) {
        auto* area = series.stroke == Stroke::Area ? new StackedArea(runAxis(), valueAxis()) : nullptr;
        QCPGraph* graph = area != nullptr ? area : plot->addGraph(runAxis(), valueAxis());
        graph->setName(series.name);
        graph->setObjectName(series.name);
        graph->setAdaptiveSampling(false);
        if (area != nullptr) {
            if (above != nullptr) {
                above->setCover(area);
            }
            above = area;
        } else if (isMemory(series.stroke)) {
            graph->setLineStyle(QCPGraph::lsStepRight);
            graph->setAntialiased(false);
            graph->setLayer("axes"); // over the areas
        } else if (series.stroke == Stroke::Crosses) {
            graph->setLineStyle(QCPGraph::lsNone);
        } else if (series.stroke == Stroke::Dashed) {
            graph->setLayer("grid"); // under the line that it so often follows
        }
        m_traces.push_back({.series = std::move(series), .graph = graph});
    }
}

void RunPanel::applyTheme()
{
    ThemedPlot::styleAxisRect(m_rect);
    for (const auto& [series, graph] : m_traces) {
        graph->setPen(penOf(series));
        graph->setBrush(brushOf(series));
        graph->setScatterStyle(markOf(series, graph->dataCount()));
    }
}

void RunPanel::show(RunAxis axis, const QCPRange& range)
{
    m_axis = axis;
    runAxis()->setRange(range);
    for (const Trace& trace : m_traces) {
        fill(trace, range);
    }
    fitScale();

    const double nearTop = valueAxis()->pixelToCoord(m_rect->top() + 5);
    for (const auto& [series, graph] : m_traces) {
        if (series.stroke == Stroke::Crosses) {
            std::ranges::for_each(*graph->data(), [nearTop](QCPGraphData& mark) { mark.value = nearTop; });
        }
    }
    m_rect->setMinimumSize(0, (legendRows() * LeastLegendRowHeight) - 8);
}

int RunPanel::legendRows() const
{
    return 1 +
           static_cast<int>(std::ranges::count_if(m_traces, [this](const Trace& trace) { return isListed(trace); }));
}

void RunPanel::fill(const Trace& trace, const QCPRange& range) const
{
    // Wide lines are slow to draw, and the ones that are wide are smooth.
    const int buckets = std::max(m_rect->width(), 400) / (trace.series.stroke == Stroke::Solid ? 6 : 2);
    const bool logarithmic = m_plan.scale == PanelScale::Logarithmic;
    QVector<QCPGraphData> points;
    for (const CurvePoint& point : thinned(trace.series.curve(*m_history), m_axis, range.lower, range.upper, buckets)) {
        points.append({point.position(m_axis), logarithmic ? std::max(point.value, LeastLoss) : point.value});
    }
    trace.graph->data()->set(points, true);
    trace.graph->setScatterStyle(markOf(trace.series, trace.graph->dataCount()));
}

void RunPanel::fitScale()
{
    std::optional<QCPRange> values;
    double limit = 0;
    for (const auto& [series, graph] : m_traces) {
        bool found = false;
        const QCPRange own = graph->getValueRange(found);
        if (found && series.stroke == Stroke::Rule) {
            limit = own.upper;
        } else if (found && series.stroke != Stroke::Crosses) {
            values = values ? values->expanded(own) : own;
        }
    }

    const double highest = values ? values->upper : 0;
    switch (m_plan.scale) {
    case PanelScale::Logarithmic: {
        const QCPRange range = values.value_or(QCPRange(0.1, 3));
        const double margin = std::max(std::pow(range.upper / range.lower, 0.08), 1.05);
        valueAxis()->setRange(range.lower / margin, range.upper * margin);
        valueAxis()->setTicker(QSharedPointer<LogTicker>::create(valueAxis()));
        m_unitName = QObject::tr("log scale");
        break;
    }
    case PanelScale::Percent:
        valueAxis()->setRange(0, 1.06);
        setUnit(0.01, "%");
        break;
    case PanelScale::ErrorRate:
        valueAxis()->setRange(0, (highest > 0 ? highest : 1) * 1.12);
        setUnit(0.01, "%");
        break;
    case PanelScale::Points:
        valueAxis()->setRange(0, std::min((highest > 0 ? highest : 100) * 1.12, 106.0));
        setUnit(1, QObject::tr("of 100"));
        break;
    case PanelScale::PowerOfTen: {
        const double top = highest > 0 ? highest * 1.08 : 1e-3;
        const int power = static_cast<int>(std::floor(std::log10(top)));
        valueAxis()->setRange(0, top);
        setUnit(std::pow(10, power), powerOfTen(power));
        break;
    }
    case PanelScale::Bytes: {
        // A budget far above the rest would flatten it, so it then lies off the scale.
        const double top = std::max({highest * 1.2, limit <= 2 * highest ? limit * 1.12 : 0, 100.0 * (1 << 20)});
        valueAxis()->setRange(0, top);
        const bool large = top > 1.25 * (1 << 30);
        setUnit(large ? 1 << 30 : 1 << 20, large ? "GiB" : "MiB");
        break;
    }
    }
}

void RunPanel::setUnit(double unit, const QString& name)
{
    valueAxis()->setTicker(QSharedPointer<UnitTicker>::create(valueAxis(), unit));
    m_unitName = name;
}

bool RunPanel::isListed(const Trace& trace) const
{
    if (trace.series.isListed) {
        return trace.series.isListed(*m_history);
    }
    return trace.series.alwaysListed || !trace.series.curve(*m_history).empty();
}

QString RunPanel::valueText(const Trace& trace, double position) const
{
    const std::optional<CurvePoint> point = pointAt(trace.series.curve(*m_history), m_axis, position);
    const auto floor = trace.series.floor ? pointAt(trace.series.floor(*m_history), m_axis, position) : std::nullopt;
    return point ? trace.series.format(point->value - floor.value_or(CurvePoint{}).value) : QStringLiteral(u"–");
}

QPointF RunPanel::pixelOf(const CurvePoint& point) const
{
    const double value = std::clamp(point.value, valueAxis()->range().lower, valueAxis()->range().upper);
    return {runAxis()->coordToPixel(point.position(m_axis)), valueAxis()->coordToPixel(value)};
}

void RunPanel::paintLabels(QPainter& painter) const
{
    painter.setFont(theme::font(TextRole::Caption));
    paintBest(painter);

    // Not the axis's own label, whose place would depend on the width of this panel's numbers.
    painter.save();
    painter.setPen(theme::color(ColorRole::SecondaryText));
    painter.translate(m_rect->outerRect().left(), m_rect->center().y());
    painter.rotate(-90);
    const QString label = QStringLiteral("%1 (%2)").arg(m_plan.quantity, m_unitName);
    const bool fits = painter.fontMetrics().horizontalAdvance(label) <= m_rect->height() + 8;
    painter.drawText(QRectF(-100, 0, 200, 14), Qt::AlignCenter, fits ? label : m_unitName);
    painter.restore();
}

void RunPanel::paintBest(QPainter& painter) const
{
    const std::optional<EvalRecord> best = m_history->bestEvaluation();
    const std::string_view metric = m_history->leadingMetric().name;
    const bool drawnHere =
        std::ranges::any_of(m_traces, [metric](const Trace& trace) { return trace.series.metric == metric; });
    const std::optional<double> score = best ? scoreOf(best->result.metrics, metric) : std::nullopt;
    if (!best || !score || !drawnHere) {
        return;
    }
    const CurvePoint point{.time = best->time, .step = best->step, .value = *score};
    if (!runAxis()->range().contains(point.position(m_axis))) {
        return;
    }
    const QPointF centre = pixelOf(point);
    painter.setPen(QPen(theme::color(ColorRole::Good), 1.5));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(centre, 6, 6);
    const double rise = centre.y() < m_rect->center().y() ? 17 : -17;
    painter.drawText(QRectF(centre + QPointF(-30, rise - 8), QSizeF(60, 16)), Qt::AlignCenter, QObject::tr("best"));
}

void RunPanel::paintLegend(QPainter& painter, double position, const QString& note) const
{
    const int rowHeight = std::clamp((m_rect->height() + 12) / legendRows(), LeastLegendRowHeight, LegendRowHeight);
    QRectF row(m_rect->right() + LegendGap, m_rect->top() - 4, m_rect->margins().right() - LegendGap, rowHeight);
    const auto write = [&](const QString& text, const QFont& font, ColorRole role, Qt::Alignment side, int indent) {
        painter.setFont(font);
        painter.setPen(theme::color(role));
        painter.drawText(row.adjusted(indent, 0, -1, 0), static_cast<int>(side | Qt::AlignVCenter), text);
    };

    const QFont font = theme::font(TextRole::Note);
    QFont heading = font;
    heading.setWeight(QFont::DemiBold);
    write(m_plan.title, heading, ColorRole::Text, Qt::AlignLeft, 0);
    write(note, theme::font(TextRole::Caption), ColorRole::SecondaryText, Qt::AlignRight, 0);
    if (const auto total = m_plan.total ? pointAt(m_plan.total(*m_history), m_axis, position) : std::nullopt) {
        write(asMebibytes(total->value), theme::tabular(heading), ColorRole::Text, Qt::AlignRight, 0);
    }

    for (const Trace& trace : m_traces) {
        if (isListed(trace)) {
            row.translate(0, rowHeight);
            paintSwatch(painter, trace.series, {row.left() + SwatchWidth / 2.0, std::floor(row.center().y())});
            const QString value = valueText(trace, position);
            const QFontMetricsF metrics(font);
            const double room = row.width() - SwatchWidth - 12 - metrics.horizontalAdvance(value);
            write(metrics.elidedText(trace.series.title, Qt::ElideMiddle, room), font, ColorRole::SecondaryText,
                  Qt::AlignLeft, SwatchWidth + 8);
            write(value, theme::tabular(font), ColorRole::Text, Qt::AlignRight, 0);
        }
    }
}

void RunPanel::paintCursorDots(QPainter& painter, double position) const
{
    for (const auto& [series, graph] : m_traces) {
        const std::optional<CurvePoint> point = pointAt(series.curve(*m_history), m_axis, position);
        if (series.stroke == Stroke::Solid && point && runAxis()->range().contains(point->position(m_axis))) {
            painter.setPen(QPen(theme::color(ColorRole::Card), 1.5));
            painter.setBrush(theme::color(series.color));
            painter.drawEllipse(pixelOf(*point), 3.5, 3.5);
        }
    }
}

QString RunPanel::describe(double position) const
{
    QStringList values;
    if (const auto total = m_plan.total ? pointAt(m_plan.total(*m_history), m_axis, position) : std::nullopt) {
        values.append(asMebibytes(total->value));
    }
    for (const Trace& trace : m_traces) {
        if (isListed(trace)) {
            values.append(trace.series.title + ' ' + valueText(trace, position));
        }
    }
    return m_plan.title + ": " + values.join("; ") + '.';
}

} // namespace headroom
