#include "ui/plots/DetectionLanes.h"

#include "ui/state/Strings.h"
#include "ui/theme/Theme.h"

#include <algorithm>
#include <ranges>

namespace headroom {
namespace {

constexpr int MostLanes = 6;
// In pixels.
constexpr int LaneHeight = 16;
constexpr int Gap = 3;
constexpr int WidestName = 96;
constexpr int NameGap = 8;
constexpr double LeastWidth = 2; // so that a short call shows in an overview of hours

} // namespace

DetectionLanes::DetectionLanes(QCPAxisRect* spectrogram)
    : QCPLayerable(spectrogram->parentPlot(), "axes")
    , m_spectrogram(spectrogram)
    , m_usualMargins(spectrogram->minimumMargins())
{
}

void DetectionLanes::setDetections(std::shared_ptr<const RecordingDetections> recording)
{
    m_recording = std::move(recording);
    m_lanes.clear();
    m_names.clear();
    if (m_recording) {
        assignLanes(m_recording->detections);
    }
    QMargins margins = m_usualMargins;
    const QFontMetrics metrics(theme::font(TextRole::Caption));
    for (const QString& name : std::as_const(m_names)) {
        margins.setLeft(std::max(margins.left(), std::min(metrics.horizontalAdvance(name) + 1, WidestName) + NameGap));
    }
    m_spectrogram->setMinimumMargins(margins);
    const auto lanes = static_cast<int>(m_names.size());
    m_spectrogram->axis(QCPAxis::atBottom)->setOffset(lanes == 0 ? 0 : (lanes * (LaneHeight + Gap)) + Gap);
    parentPlot()->replot(QCustomPlot::rpQueuedReplot);
}

void DetectionLanes::assignLanes(const std::vector<Detection>& detections)
{
    const std::vector<LabelCount> counts = countByLabel(detections);
    const int own = std::ssize(counts) > MostLanes ? MostLanes - 1 : MostLanes;
    // By name, so that they keep their places while the counts grow.
    for (const LabelCount& count : counts | std::views::take(own)) {
        m_lanes[count.label] = 0;
    }
    for (auto& [label, lane] : m_lanes) {
        lane = static_cast<int>(m_names.size());
        m_names.append(toQString(label).simplified());
    }
    for (const LabelCount& count : counts | std::views::drop(own)) {
        m_lanes[count.label] = own;
    }
    if (std::ssize(counts) > own) {
        m_names.append(QObject::tr("%1 others").arg(std::ssize(counts) - own));
    }
}

QRect DetectionLanes::laneAt(int lane) const
{
    const QRect above = m_spectrogram->rect();
    return {above.left(), above.bottom() + 1 + Gap + (lane * (LaneHeight + Gap)), above.width(), LaneHeight};
}

QRect DetectionLanes::area() const
{
    return m_names.isEmpty() ? QRect() : laneAt(0) | laneAt(static_cast<int>(m_names.size()) - 1);
}

std::vector<DetectionLanes::Bar> DetectionLanes::bars() const
{
    if (!m_recording) {
        return {};
    }
    const QCPAxis* time = m_spectrogram->axis(QCPAxis::atBottom);
    const QCPRange view = time->range();
    std::vector<std::vector<Bar>> lanes(m_names.size());
    for (const Detection& detection : m_recording->detections) {
        if (detection.end <= view.lower || detection.start >= view.upper) {
            continue;
        }
        const int lane = m_lanes.at(detection.label);
        QRectF rect = laneAt(lane);
        rect.setLeft(time->coordToPixel(std::max(detection.start, view.lower)));
        rect.setWidth(std::max(LeastWidth, time->coordToPixel(std::min(detection.end, view.upper)) - rect.left()));
        if (std::vector<Bar>& bars = lanes[lane]; !bars.empty() && rect.left() < bars.back().rect.right()) {
            bars.back().rect |= rect;
            bars.back().probability = std::max(bars.back().probability, detection.probability);
        } else {
            bars.push_back({.lane = lane, .rect = rect, .probability = detection.probability});
        }
    }
    auto all = lanes | std::views::join;
    return {all.begin(), all.end()};
}

void DetectionLanes::applyDefaultAntialiasingHint(QCPPainter* painter) const
{
    painter->setAntialiasing(false);
}

void DetectionLanes::draw(QCPPainter* painter)
{
    painter->setFont(theme::font(TextRole::Caption));
    painter->setPen(theme::color(ColorRole::SecondaryText));
    for (int lane = 0; lane < m_names.size(); ++lane) {
        const QRect track = laneAt(lane);
        painter->fillRect(track, theme::color(ColorRole::Control));
        const QRect room(0, track.top(), track.left() - NameGap, track.height());
        painter->drawText(room, static_cast<int>(Qt::AlignRight | Qt::AlignVCenter),
                          painter->fontMetrics().elidedText(m_names[lane], Qt::ElideRight, room.width()));
    }
    QColor colour = theme::color(ColorRole::Accent);
    for (const Bar& bar : bars()) {
        colour.setAlphaF(static_cast<float>(0.3 + (0.7 * bar.probability)));
        painter->fillRect(bar.rect & area(), colour);
    }
}

} // namespace headroom
