#include "ui/plots/StackedArea.h"

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

int pixelWithin(double pixel, int least, int most)
{
    return static_cast<int>(std::lround(std::clamp<double>(pixel, least, most)));
}

} // namespace

StackedArea::StackedArea(QCPAxis* runAxis, QCPAxis* heightAxis)
    : QCPGraph(runAxis, heightAxis)
{
    setLineStyle(lsStepRight);
    setAntialiasedFill(false); // else each layer would fringe those above it
}

std::vector<int> StackedArea::topsIn(const QRect& area) const
{
    const int ground = area.bottom() + 1;
    std::vector<int> tops(area.width(), ground);
    for (int index = 1; index < dataCount(); ++index) {
        const double from = keyAxis()->coordToPixel(dataMainKey(index - 1)) - area.left();
        const double to = keyAxis()->coordToPixel(dataMainKey(index)) - area.left();
        const int top = pixelWithin(valueAxis()->coordToPixel(dataMainValue(index)), area.top(), ground);
        const int first = pixelWithin(from, 0, area.width());
        // A peak that is narrower than a column still gets one.
        const int end = pixelWithin(std::max(to, from + 1), 0, area.width());
        for (int column = first; column < end; ++column) {
            tops[column] = std::min(tops[column], top);
        }
    }
    return tops;
}

void StackedArea::draw(QCPPainter* painter)
{
    const QRect area = clipRect();
    if (painter->modes().testFlag(QCPPainter::pmNoCaching)) { // a saved picture, which may be enlarged
        QCPGraph::draw(painter);
        return;
    }
    if (area.isEmpty()) {
        return;
    }
    const std::vector<int> tops = topsIn(area);
    const std::vector<int> floors =
        m_cover != nullptr ? m_cover->topsIn(area) : std::vector(tops.size(), area.bottom() + 1);
    applyFillAntialiasingHint(painter);
    for (int first = 0, end = 1; end <= area.width(); ++end) {
        if (end == area.width() || tops[end] != tops[first] || floors[end] != floors[first]) {
            if (floors[first] > tops[first]) {
                painter->fillRect(area.left() + first, tops[first], end - first, floors[first] - tops[first],
                                  brush().color());
            }
            first = end;
        }
    }
}

} // namespace headroom
