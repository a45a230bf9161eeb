#include "ui/plots/RunPlot.h"

#include "core/Units.h"
#include "runs/RunStory.h"
#include "ui/plots/PaintedLayer.h"
#include "ui/plots/Tickers.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace headroom {
namespace {

/// In seconds or steps.
constexpr double NarrowestRange = 4;
constexpr double ZoomPerNotch = 0.8;
constexpr int BottomAxisHeight = 40;

const RunHistory& blankHistory()
{
    static const RunHistory blank;
    return blank;
}

} // namespace

RunPlot::RunPlot(const RunHistory& history, QWidget* parent)
    : ThemedPlot(parent)
    , m_history(history)
    , m_runs{&history}
{
    setObjectName("runPlot");
    setAccessibleName(tr("Training and memory plots"));
    setUp(runPanelPlans(), 192);
}

RunPlot::RunPlot(std::vector<const RunHistory*> runs, RunPanelPlan plan, QWidget* parent)
    : ThemedPlot(parent)
    , m_history(blankHistory())
    , m_runs(std::move(runs))
{
    setObjectName("comparePlot");
    setAccessibleName(tr("The runs' curves"));
    setUp({std::move(plan)}, 240);
}

void RunPlot::setUp(std::vector<RunPanelPlan> plans, int legendWidth)
{
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent); // it fills its own background, so the card beneath need not be drawn
    setAutoAddPlottableToLegend(false);
    setPlottingHint(QCP::phImmediateRefresh, false);
    plotLayout()->clear();
    plotLayout()->setAutoMargins(QCP::msNone);
    plotLayout()->setMargins({0, 8, 0, BottomAxisHeight});
    plotLayout()->setRowSpacing(18);

    for (RunPanelPlan& plan : plans) {
        m_panels.emplace_back(this, std::move(plan), m_history, legendWidth);
        m_panels.back().runAxis()->setTicks(false);
    }
    bottomAxis()->setTicks(true);

    new PaintedLayer(this, "background", [this](QPainter& painter) { paintEvaluations(painter); });
    new PaintedLayer(this, "legend", [this](QPainter& painter) {
        std::ranges::for_each(m_shown, [&painter](const RunPanel* panel) { panel->paintLabels(painter); });
    });
    // This layer has a buffer of its own, so moving the cursor draws no curve again.
    new PaintedLayer(this, "overlay", [this](QPainter& painter) { paintReadings(painter); });
    setRunAxis(RunAxis::Time);
}

void RunPlot::refresh()
{
    arrangePanels();
    updateLayout();
    const QCPRange range = visibleRange();
    for (RunPanel& panel : m_panels) {
        panel.show(m_axis, range);
    }
    if (m_pointerX) {
        m_cursor = bottomAxis()->pixelToCoord(*m_pointerX);
    }
    describe();
    replot();
}

void RunPlot::arrangePanels()
{
    std::vector<const RunPanel*> wanted;
    for (const RunPanel& panel : m_panels) {
        panel.rect()->setVisible(panel.share() > 0);
        if (panel.share() > 0) {
            wanted.push_back(&panel);
        }
    }
    if (wanted == m_shown) {
        return;
    }
    for (const RunPanel* panel : std::exchange(m_shown, wanted)) {
        plotLayout()->take(panel->rect());
    }
    plotLayout()->simplify();
    int row = 0;
    for (const RunPanel* panel : m_shown) {
        plotLayout()->addElement(row, 0, panel->rect());
        plotLayout()->setRowStretchFactor(row++, panel->share());
    }
}

void RunPlot::setRunAxis(RunAxis axis)
{
    m_axis = axis;
    m_cursor.reset();
    if (axis == RunAxis::Time) {
        bottomAxis()->setTicker(QSharedPointer<ClockTicker>::create(bottomAxis()));
        bottomAxis()->setLabel(tr("Elapsed time"));
    } else {
        bottomAxis()->setTicker(QSharedPointer<CountTicker>::create(bottomAxis()));
        bottomAxis()->setLabel(tr("Step"));
    }
    follow();
}

void RunPlot::applyTheme()
{
    ThemedPlot::applyTheme();
    std::ranges::for_each(m_panels, &RunPanel::applyTheme);
}

QCPRange RunPlot::wholeRange() const
{
    double end = NarrowestRange;
    for (const RunHistory* run : m_runs) {
        end = std::max(end, CurvePoint{.time = run->time(), .step = run->step()}.position(m_axis));
    }
    return {0, end * 1.01};
}

QCPRange RunPlot::visibleRange() const
{
    return m_zoom.value_or(wholeRange());
}

void RunPlot::follow()
{
    zoomTo(wholeRange());
}

void RunPlot::zoomTo(const QCPRange& range)
{
    const bool wasFollowing = isFollowing();
    const QCPRange whole = wholeRange();
    m_zoom =
        range.size() < whole.size() * 0.999 ? std::optional(range.bounded(whole.lower, whole.upper)) : std::nullopt;
    refresh();
    if (isFollowing() != wasFollowing) {
        Q_EMIT followingChanged(isFollowing());
    }
}

void RunPlot::zoomAround(double position, double factor)
{
    const QCPRange range = visibleRange();
    zoomTo((range - position) * std::max(factor, NarrowestRange / range.size()) + position);
}

void RunPlot::moveCursor(std::optional<double> position)
{
    m_cursor = position;
    describe();
    layer("overlay")->replot();
}

double RunPlot::readPosition() const
{
    const double position = m_cursor.value_or(visibleRange().upper);
    return m_axis == RunAxis::Step ? std::round(position) : position;
}

QString RunPlot::cursorText() const
{
    if (&m_history == &blankHistory()) { // at any one step, each run has a time of its own
        return m_axis == RunAxis::Time
                   ? QString::fromStdString(formatClock(readPosition()))
                   : tr("step %1").arg(QString::fromStdString(formatCount(std::llround(readPosition()))));
    }
    CurvePoint at = pointAt(m_history.learningRate(), m_axis, readPosition()).value_or(CurvePoint{});
    if (m_axis == RunAxis::Time) {
        at.time = readPosition();
    }
    return tr("%1 · step %2")
        .arg(QString::fromStdString(formatClock(at.time)), QString::fromStdString(formatCount(at.step)));
}

void RunPlot::describe()
{
    QStringList sentences{m_cursor ? cursorText() + '.' : tr("Latest values.")};
    for (const RunPanel* panel : m_shown) {
        sentences.append(panel->describe(readPosition()));
    }
    setAccessibleDescription(sentences.join(' '));
}

void RunPlot::resizeEvent(QResizeEvent* event)
{
    setViewport(QRect({}, event->size()));
    refresh();
}

void RunPlot::wheelEvent(QWheelEvent* event)
{
    const QPointF notches = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
    if (std::abs(notches.x()) > std::abs(notches.y())) {
        zoomTo(visibleRange() - notches.x() * visibleRange().size() / 10);
    } else {
        zoomAround(bottomAxis()->pixelToCoord(event->position().x()), std::pow(ZoomPerNotch, notches.y()));
    }
}

void RunPlot::mousePressEvent(QMouseEvent* event)
{
    m_grabbed = bottomAxis()->pixelToCoord(event->position().x());
}

void RunPlot::mouseMoveEvent(QMouseEvent* event)
{
    const double position = bottomAxis()->pixelToCoord(event->position().x());
    const bool inside = dataRect().contains(event->position().toPoint());
    m_pointerX = inside ? std::optional(event->position().x()) : std::nullopt;
    if (event->buttons().testFlag(Qt::LeftButton) && m_zoom) {
        zoomTo(*m_zoom + (m_grabbed - position));
    } else {
        moveCursor(inside ? std::optional(position) : std::nullopt);
    }
}

void RunPlot::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    follow();
}

void RunPlot::leaveEvent(QEvent* /*event*/)
{
    m_pointerX.reset();
    moveCursor(std::nullopt);
}

void RunPlot::keyPressEvent(QKeyEvent* event)
{
    m_pointerX.reset();
    const QCPRange range = visibleRange();
    const double position = std::clamp(m_cursor.value_or(range.upper), range.lower, range.upper);
    const double direction = event->key() == Qt::Key_Left ? -1 : 1;
    switch (event->key()) {
    case Qt::Key_Left:
    case Qt::Key_Right:
        if (event->modifiers().testFlag(Qt::ShiftModifier)) {
            zoomTo(range + direction * range.size() / 10);
        } else {
            const double stride = std::max(range.size() / 100, m_axis == RunAxis::Step ? 1.0 : 0.0);
            moveCursor(std::clamp(position + direction * stride, range.lower, range.upper));
        }
        break;
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        zoomAround(position, ZoomPerNotch);
        break;
    case Qt::Key_Minus:
        zoomAround(position, 1 / ZoomPerNotch);
        break;
    case Qt::Key_Home:
        follow();
        break;
    default:
        ThemedPlot::keyPressEvent(event);
    }
}

void RunPlot::focusInEvent(QFocusEvent* event)
{
    // The cursor is what shows that the keys now go here.
    if (event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason) {
        moveCursor(visibleRange().center());
    }
}

void RunPlot::focusOutEvent(QFocusEvent* /*event*/)
{
    if (!m_pointerX) {
        moveCursor(std::nullopt);
    }
}

QRect RunPlot::dataRect() const
{
    return m_panels.front().rect()->rect().united(m_panels.back().rect()->rect());
}

void RunPlot::paintEvaluations(QPainter& painter) const
{
    const QRect area = dataRect();
    // A brief one is widened to be seen, unless there are so many that they would then fill the plot.
    const double leastWidth = std::ssize(m_history.evaluations()) < area.width() / 8 ? 3 : 0;
    const auto shade = [&](double start, double end, std::int64_t step) {
        const double left = bottomAxis()->coordToPixel(CurvePoint{.time = start, .step = step}.position(m_axis));
        const double right = bottomAxis()->coordToPixel(CurvePoint{.time = end, .step = step}.position(m_axis));
        const double padding = std::max(leastWidth - (right - left), 0.0) / 2;
        for (const RunPanel* panel : m_shown) {
            const QRectF band(left - padding, area.top(), right - left + 2 * padding, area.height());
            painter.fillRect(band.intersected(panel->rect()->rect()), theme::color(ColorRole::Divider));
        }
    };

    for (const EvalRecord& record : m_history.evaluations()) {
        shade(record.time - record.result.seconds, record.time, record.step);
    }
    if (m_history.phase().phase == Phase::Evaluate) {
        shade(m_history.phaseTime(), m_history.time(), m_history.step());
    }
}

void RunPlot::paintReadings(QPainter& painter) const
{
    QString note = isFollowing() ? tr("latest") : tr("at the right edge");
    if (m_cursor && visibleRange().contains(*m_cursor)) {
        paintCursor(painter, readPosition());
    }
    if (m_cursor) {
        note = tr("at the cursor");
    }
    for (const RunPanel* panel : m_shown) {
        panel->paintLegend(painter, readPosition(), std::exchange(note, {}));
    }
}

void RunPlot::paintCursor(QPainter& painter, double position) const
{
    const QRect area = dataRect();
    const double x = std::round(bottomAxis()->coordToPixel(position));
    painter.setPen(QPen(theme::color(ColorRole::Accent), 1));
    painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom() + 4));

    painter.setFont(theme::tabular(theme::font(TextRole::Note)));
    const QString text = cursorText();
    const int width = painter.fontMetrics().horizontalAdvance(text) + 20;
    const QRectF pill(std::max(std::round(x - width / 2.0), 0.0), area.bottom() + 4, width, 20);
    painter.setBrush(theme::color(ColorRole::Selection));
    painter.drawRoundedRect(pill, 5, 5);
    painter.setPen(theme::color(ColorRole::Text));
    painter.drawText(pill, Qt::AlignCenter, text);

    for (const RunPanel* panel : m_shown) {
        panel->paintCursorDots(painter, position);
    }
}

} // namespace headroom
