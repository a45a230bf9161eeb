#include "ui/plots/ClipPlot.h"

#include "ui/plots/ClipTickers.h"
#include "ui/plots/DetectionLanes.h"
#include "ui/plots/Magma.h"
#include "ui/plots/Tickers.h"
#include "ui/theme/Theme.h"

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

constexpr double FewestSamplesInView = 64;
/// Beyond this zoom the overview has less than a column in view, and is too wide for a painter.
constexpr double DeepestOverviewZoom = 2000;

QCPColorGradient magmaGradient()
{
    QCPColorGradient gradient;
    gradient.clearColorStops();
    for (int level = 0; level < magma().size(); ++level) {
        gradient.setColorStopAt(level / 255.0, magma().at(level));
    }
    return gradient;
}

bool takesSamples(const Clip& clip)
{
    return clip.features && clip.bandFrequencies.empty();
}

/// A model that takes samples gets them scaled and padded, and then those are the ones to show.
std::span<const float> samplesOf(const Clip& clip)
{
    return clip.features && takesSamples(clip) ? clip.features->values : clip.sound.samples;
}

} // namespace

ClipPlot::ClipPlot(QWidget* parent)
    : ThemedPlot(parent)
    , m_spectrumRect(new QCPAxisRect(this))
    , m_colorBar(new QCPColorScale(this))
    , m_highs(addGraph())
    , m_lows(addGraph())
{
    setFocusPolicy(Qt::StrongFocus);
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    layOut();
    m_overview = addMap();
    m_detail = addMap();
    m_annotations = new AnnotationLayer(axisRect(), m_spectrumRect);
    m_detections = new DetectionLanes(m_spectrumRect);
    m_colorBar->setGradient(magmaGradient());
    m_highs->setChannelFillGraph(m_lows);
    connect(timeAxis(), qOverload<const QCPRange&, const QCPRange&>(&QCPAxis::rangeChanged), this,
            &ClipPlot::followTimeAxis);
}

void ClipPlot::layOut()
{
    plotLayout()->addElement(1, 0, m_spectrumRect);
    plotLayout()->addElement(1, 1, m_colorBar);
    plotLayout()->setRowStretchFactors({1, 3.2});
    plotLayout()->setRowSpacing(0);
    plotLayout()->setColumnSpacing(0);

    auto* sides = new QCPMarginGroup(this);
    for (QCPAxisRect* rect : {axisRect(), m_spectrumRect}) {
        rect->setMarginGroup(QCP::msLeft | QCP::msRight, sides);
        rect->setRangeDragAxes(timeAxis(), nullptr);
        rect->setRangeZoomAxes(timeAxis(), nullptr);
        rect->setRangeDrag(Qt::Horizontal);
        rect->setRangeZoom(Qt::Horizontal);
        rect->setMinimumSize(120, 40);
        rect->setMinimumMargins({52, 10, 10, 10});
    }
    auto* ends = new QCPMarginGroup(this);
    m_spectrumRect->setMarginGroup(QCP::msTop | QCP::msBottom, ends);
    m_colorBar->setMarginGroup(QCP::msTop | QCP::msBottom, ends);
    m_colorBar->setBarWidth(10);
    m_colorBar->setRangeDrag(false);
    m_colorBar->setRangeZoom(false);
    m_colorBar->axis()->setTicker(roundTicker(5));

    timeAxis()->setTicker(roundTicker(7));
    timeAxis()->setLabel(tr("Time (s)"));
    frequencyAxis()->setLabel(tr("Frequency (kHz)"));
    xAxis->setTicker(timeAxis()->ticker());
    xAxis->setTickLabels(false);
    for (QCPAxis* axis : {timeAxis(), frequencyAxis()}) {
        axis->setLayer("axes");
        axis->grid()->setVisible(false);
    }
}

QCPColorMap* ClipPlot::addMap()
{
    auto* map = new QCPColorMap(timeAxis(), frequencyAxis());
    map->setColorScale(m_colorBar);
    map->data()->clear();
    return map;
}

void ClipPlot::setClip(std::shared_ptr<const Clip> clip, bool keepView)
{
    m_clip = std::move(clip);
    m_overview->data()->clear();
    if (m_clip && keepView && m_sketch.levels.extent.maxFrequency == m_clip->overview.extent.maxFrequency &&
        !m_sketch.outline.empty()) {
        fill(m_detail, m_sketch.levels); // against the new overview's peak
    } else {
        dropDetail();
    }
    m_annotations->setVisible(m_clip != nullptr);
    if (m_clip) {
        m_annotations->setBands(m_clip->bandFrequencies);
        if (m_clip->features && m_clip->recipe && !m_clip->bandFrequencies.empty()) {
            showMelBands(*m_clip->features, *m_clip->recipe);
        } else {
            showSpectrogram();
        }
        scaleAmplitude();
    }
    if (!keepView) {
        showAll();
    }
    drawWaveform();
    replot(rpQueuedReplot);
    Q_EMIT viewChanged();
}

void ClipPlot::setDetail(const Sketch& detail)
{
    if (m_clip && isZoomed()) {
        m_sketch = detail;
        fill(m_detail, m_sketch.levels);
        drawWaveform();
        replot(rpQueuedReplot);
    }
}

void ClipPlot::dropDetail()
{
    m_sketch = {};
    m_detail->data()->clear();
}

void ClipPlot::showSpectrogram()
{
    fill(m_overview, m_clip->overview);
    frequencyAxis()->setTicker(roundTicker(5));
    frequencyAxis()->setRange(0, m_clip->overview.extent.maxFrequency / 1000);
    m_colorBar->setDataRange({-SpectrogramDepth, 0});
    m_colorBar->setLabel(tr("Level (dB from peak)"));
}

void ClipPlot::showMelBands(const Features& features, const AudioRecipe& recipe)
{
    const auto frames = static_cast<int>(features.frames);
    const auto bands = static_cast<int>(features.width);
    // Kaldi's first frame starts at the first sample; the other kind's is centred on it.
    const double firstCentre = recipe.kind == AudioRecipe::Kind::KaldiFilterBank ? recipe.windowSamples / 2.0 : 0;
    const double first = m_clip->startSeconds + (firstCentre / recipe.sampleRate);
    const double hop = static_cast<double>(recipe.hopSamples) / recipe.sampleRate;

    QCPColorMapData* cells = m_overview->data();
    cells->setSize(frames, bands);
    cells->setRange({first, first + (hop * (frames - 1))}, {0, bands - 1.0});
    for (int cell = 0; cell < frames * bands; ++cell) {
        cells->setCell(cell / bands, cell % bands, features.values[cell]);
    }
    frequencyAxis()->setTicker(melTicker(m_clip->bandFrequencies));
    frequencyAxis()->setRange(-0.5, bands - 0.5);
    const auto [low, high] = std::ranges::minmax(features.values);
    m_colorBar->setDataRange({low, std::max(high, low + 1)});
    m_colorBar->setLabel(tr("Input value"));
}

void ClipPlot::fill(QCPColorMap* map, const Spectrogram& levels) const
{
    const SpectrogramRequest& extent = levels.extent;
    const double halfColumn = (extent.endSeconds - extent.startSeconds) / extent.columns / 2;
    const float peak = std::max(m_clip->overview.peak(), Spectrogram::Silence + SpectrogramDepth);

    QCPColorMapData* cells = map->data();
    cells->setSize(extent.columns, extent.rows);
    cells->setKeyRange(QCPRange(extent.startSeconds + halfColumn, extent.endSeconds - halfColumn) +
                       m_clip->startSeconds);
    cells->setValueRange({0, extent.maxFrequency / 1000});
    for (int row = 0; row < extent.rows; ++row) {
        for (int column = 0; column < extent.columns; ++column) {
            cells->setCell(column, row, levels.level(column, row) - peak);
        }
    }
}

void ClipPlot::scaleAmplitude()
{
    // Lossy files overshoot full scale a little, which is no reason to halve their picture.
    const double peak = takesSamples(*m_clip) ? peakAmplitude(samplesOf(*m_clip)) : m_clip->peak;
    const double limit = peak > 1 && peak < 1.5 && !takesSamples(*m_clip) ? 1 : roundStep(std::max(peak, 0.001));
    yAxis->setRange(-limit, limit);
    yAxis->setTicker(amplitudeTicker(limit));
    yAxis->setLabel(takesSamples(*m_clip) ? tr("Input value") : tr("Amplitude"));
}

void ClipPlot::drawWaveform()
{
    m_highs->data()->clear();
    m_lows->data()->clear();
    if (!m_clip) {
        return;
    }
    for (const EnvelopePoint& point : outlineInView()) {
        const double seconds = m_clip->startSeconds + (point.position / m_clip->sound.sampleRate);
        m_highs->addData(seconds, point.high);
        m_lows->addData(seconds, point.low);
    }
}

std::vector<EnvelopePoint> ClipPlot::outlineInView() const
{
    const double rate = m_clip->sound.sampleRate;
    if (m_clip->isSketch()) {
        const auto pointAt = [&](double seconds) {
            return std::ranges::lower_bound(m_clip->outline, seconds * rate, {}, &EnvelopePoint::position);
        };
        std::vector<EnvelopePoint> points(m_clip->outline.begin(), pointAt(m_sketch.levels.extent.startSeconds));
        points.insert(points.end(), m_sketch.outline.begin(), m_sketch.outline.end());
        points.insert(points.end(), pointAt(m_sketch.levels.extent.endSeconds), m_clip->outline.end());
        return points;
    }
    const std::span<const float> samples = samplesOf(*m_clip);
    const auto sampleAt = [&](double place) {
        return static_cast<std::size_t>(std::clamp(place, 0.0, static_cast<double>(samples.size())));
    };
    const std::size_t first = sampleAt(view().lower * rate);
    const std::size_t end = sampleAt((view().upper * rate) + 2);
    std::vector<EnvelopePoint> points = envelope(samples.subspan(first, end - first), width());
    for (EnvelopePoint& point : points) {
        point.position += static_cast<double>(first);
    }
    return points;
}

QCPAxis* ClipPlot::timeAxis() const
{
    return m_spectrumRect->axis(QCPAxis::atBottom);
}

QCPAxis* ClipPlot::frequencyAxis() const
{
    return m_spectrumRect->axis(QCPAxis::atLeft);
}

QCPRange ClipPlot::wholeRange() const
{
    return m_clip ? QCPRange(0, m_clip->shownSeconds()) + m_clip->startSeconds : QCPRange(0, 1);
}

QCPRange ClipPlot::view() const
{
    return timeAxis()->range() - wholeRange().lower;
}

bool ClipPlot::isZoomed() const
{
    return view().size() < 0.999 * wholeRange().size();
}

bool ClipPlot::canZoomIn() const
{
    return m_clip && view().size() * m_clip->sound.sampleRate > 2 * FewestSamplesInView;
}

void ClipPlot::zoom(double factor)
{
    timeAxis()->scaleRange(1 / factor, wholeRange().lower +
                                           (m_cursor > 0 && view().contains(m_cursor) ? m_cursor : view().center()));
}

void ClipPlot::showAll()
{
    timeAxis()->setRange(wholeRange());
    xAxis->setRange(wholeRange());
}

void ClipPlot::showSpan(const QCPRange& span)
{
    timeAxis()->setRange(span + wholeRange().lower);
}

void ClipPlot::followTimeAxis(const QCPRange& range, const QCPRange& before)
{
    const QCPRange whole = wholeRange();
    const bool tooNarrow = m_clip && range != whole && range.size() * m_clip->sound.sampleRate < FewestSamplesInView;
    {
        const QSignalBlocker blocker(timeAxis());
        timeAxis()->setRange((tooNarrow ? before : range).bounded(whole.lower, whole.upper));
    }
    xAxis->setRange(timeAxis()->range());
    if (!isZoomed()) {
        dropDetail();
    }
    m_overview->setVisible(whole.size() < DeepestOverviewZoom * view().size());
    drawWaveform();
    replot(rpQueuedReplot);
    Q_EMIT viewChanged();
}

void ClipPlot::setCursorSeconds(double seconds)
{
    const bool leftTheView = view().contains(m_cursor) && !view().contains(seconds);
    m_cursor = seconds;
    if (leftTheView) {
        timeAxis()->moveRange(seconds - (seconds > view().upper ? view().lower : view().center()));
    }
    update();
}

void ClipPlot::applyTheme()
{
    ThemedPlot::applyTheme();
    for (QCPAxis* axis : m_colorBar->axis()->axisRect()->axes()) {
        styleAxis(axis);
        axis->setBasePen(Qt::NoPen);
        axis->setTickLength(0, axis == m_colorBar->axis() ? 4 : 0);
    }
    xAxis->setTickLength(0, 0);
    xAxis->grid()->setPen(yAxis->grid()->pen());
    m_spectrumRect->setBackground(QColor(magma().front()));
    const QColor accent = theme::color(ColorRole::Accent);
    m_highs->setBrush(accent);
    m_highs->setPen(QPen(accent, 0));
    m_lows->setPen(QPen(accent, 0));
}

void ClipPlot::mousePressEvent(QMouseEvent* event)
{
    m_pressedAt = event->pos();
    ThemedPlot::mousePressEvent(event);
}

void ClipPlot::mouseReleaseEvent(QMouseEvent* event)
{
    ThemedPlot::mouseReleaseEvent(event);
    const bool clicked = event->button() == Qt::LeftButton && (event->pos() - m_pressedAt).manhattanLength() <= 3;
    if (clicked && (axisRect()->rect() | m_spectrumRect->rect() | m_detections->area()).contains(event->pos())) {
        Q_EMIT seekRequested(timeAxis()->pixelToCoord(event->position().x()) - wholeRange().lower);
    }
}

void ClipPlot::keyPressEvent(QKeyEvent* event)
{
    switch (event->key()) {
    case Qt::Key_Left:
        Q_EMIT seekRequested(m_cursor - (view().size() / 20));
        break;
    case Qt::Key_Right:
        Q_EMIT seekRequested(m_cursor + (view().size() / 20));
        break;
    case Qt::Key_Home:
        Q_EMIT seekRequested(0);
        break;
    default:
        ThemedPlot::keyPressEvent(event);
    }
}

void ClipPlot::resizeEvent(QResizeEvent* event)
{
    drawWaveform();
    ThemedPlot::resizeEvent(event);
}

/// The cursor is painted over the plot's buffers, so moving it draws no spectrogram again.
void ClipPlot::paintEvent(QPaintEvent* event)
{
    ThemedPlot::paintEvent(event);
    if (!m_clip || !view().contains(m_cursor)) {
        return;
    }
    const double x = std::floor(timeAxis()->coordToPixel(wholeRange().lower + m_cursor)) + 0.5;
    const double top = axisRect()->top() - 3;
    const QColor color = theme::color(hasFocus() ? ColorRole::Accent : ColorRole::Text);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::color(ColorRole::Text));
    painter.drawLine(QLineF(x, top, x, m_spectrumRect->top()));
    if (const QRect lanes = m_detections->area(); !lanes.isEmpty()) {
        painter.drawLine(QLineF(x, lanes.top(), x, lanes.bottom()));
    }
    painter.setPen(Qt::white); // a spectrogram is dark in both themes
    painter.drawLine(QLineF(x, m_spectrumRect->top(), x, m_spectrumRect->bottom()));
    painter.setPen(hasFocus() ? QPen(color, 2) : QPen(Qt::NoPen));
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF{{x - 4.5, top - 6}, {x + 4.5, top - 6}, {x, top + 1}});
}

} // namespace headroom
