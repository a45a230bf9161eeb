#include "ui/plots/ClassCurvePlot.h"

#include "ui/plots/Tickers.h"
#include "ui/theme/Theme.h"

#include <algorithm>
#include <vector>

namespace headroom {
namespace {

constexpr std::size_t MostOthers = 24;

} // namespace

ClassCurvePlot::ClassCurvePlot(Kind kind, QWidget* parent)
    : ThemedPlot(parent)
    , m_kind(kind)
    , m_chance(addCurve("chance"))
    , m_others(addCurve("others"))
    , m_chosen(addCurve("chosen"))
{
    const bool isRoc = kind == Kind::Roc;
    axisRect()->setMinimumMargins({0, 8, 12, 0});
    xAxis->setLabel(isRoc ? tr("False positive rate (%)") : tr("Recall (%)"));
    yAxis->setLabel(isRoc ? tr("Recall (%)") : tr("Precision (%)"));
    for (QCPAxis* axis : {xAxis, yAxis}) {
        axis->setRange(-0.02, 1.02);
        axis->setTicker(QSharedPointer<UnitTicker>::create(axis, 0.01));
    }
}

QCPCurve* ClassCurvePlot::addCurve(const QString& name)
{
    auto* curve = new QCPCurve(xAxis, yAxis);
    curve->setObjectName(name);
    return curve;
}

void ClassCurvePlot::trace(QCPCurve& line, const ClassCurve& curve) const
{
    if (m_kind == Kind::Roc && !curve.areas.rocAuc) {
        return;
    }
    if (line.dataCount() > 0) {
        line.addData(0, qQNaN()); // a gap
    }
    for (std::size_t index = 0; index < curve.points.size(); ++index) {
        const OperatingPoint& point = curve.points[index];
        if (m_kind == Kind::Roc) {
            line.addData(point.falseAlarms, point.recall);
        } else if (index > 0 && point.recall > curve.points[index - 1].recall) {
            // In steps, whose area is the average precision.
            line.addData(curve.points[index - 1].recall, point.precision);
            line.addData(point.recall, point.precision);
        }
    }
}

void ClassCurvePlot::showCurves(std::span<const ClassCurve> curves, int chosen)
{
    for (const QCPCurve* line : {m_chance, m_others, m_chosen}) {
        line->data()->clear();
    }
    std::vector<const ClassCurve*> others;
    for (int label = 0; label < std::ssize(curves); ++label) {
        if (label != chosen && !curves[label].points.empty()) {
            others.push_back(&curves[label]);
        }
    }
    std::ranges::stable_sort(others, {}, [](const ClassCurve* curve) { return curve->areas.averagePrecision; });
    others.resize(std::min(others.size(), MostOthers));
    for (const ClassCurve* other : others) {
        trace(*m_others, *other);
    }
    if (chosen >= 0 && chosen < std::ssize(curves) && !curves[chosen].points.empty()) {
        trace(*m_chosen, curves[chosen]);
        const double share = curves[chosen].points.back().precision;
        m_chance->addData(0, m_kind == Kind::Roc ? 0 : share);
        m_chance->addData(1, m_kind == Kind::Roc ? 1 : share);
    }
    replot();
}

void ClassCurvePlot::applyTheme()
{
    ThemedPlot::applyTheme();
    QColor faint = theme::color(ColorRole::SecondaryText);
    faint.setAlphaF(0.35F);
    m_chance->setPen(QPen(theme::color(ColorRole::Muted), 1, Qt::DashLine));
    m_others->setPen(QPen(faint, 1));
    m_chosen->setPen(QPen(theme::color(ColorRole::Accent), 2));
}

void ClassCurvePlot::resizeEvent(QResizeEvent* event)
{
    ThemedPlot::resizeEvent(event);
    replot(); // for ticks that suit the new lengths
}

} // namespace headroom
