#include "ui/widgets/MemoryBar.h"

#include "ui/theme/Theme.h"
#include "ui/widgets/LegendKey.h"

#include <QPainter>

#include <algorithm>
#include <cmath>
#include <utility>

namespace headroom {
namespace {

/// How far the budget's line stands out above and below the bar.
constexpr int Overhang = 2;

double widthOf(std::int64_t bytes, std::int64_t totalBytes, const QRectF& whole)
{
    const double share = totalBytes > 0 ? static_cast<double>(bytes) / static_cast<double>(totalBytes) : 0;
    return std::round(std::clamp(share, 0.0, 1.0) * whole.width());
}

} // namespace

void MemoryBar::setReading(const Reading& reading)
{
    if (std::exchange(m_reading, reading) != reading) {
        update();
    }
}

void MemoryBar::paintOwners(QPainter& painter, const QRectF& rect, const OwnerBytes& owners, std::int64_t totalBytes)
{
    std::int64_t below = 0;
    for (const Owner owner : AllOwners) {
        const double left = widthOf(below, totalBytes, rect);
        below += owners[owner];
        const double width = widthOf(below, totalBytes, rect) - left;
        // A gap parts neighbours, so that telling them apart does not rest on colour alone.
        painter.fillRect(QRectF(rect.left() + left, rect.top(), width > 3 ? width - 1 : width, rect.height()),
                         theme::color(theme::colorRole(owner)));
    }
}

void MemoryBar::paintEvent(QPaintEvent* /*event*/)
{
    const auto& [owners, otherBytes, budgetBytes, totalBytes] = m_reading;
    const QRectF bar = rect().adjusted(0, Overhang, 0, -Overhang);
    QPainter painter(this);
    LegendKey::paintShape(painter, bar, LegendKey::Shape::Square, ColorRole::Window);
    LegendKey::paintShape(painter, bar, LegendKey::Shape::Outline, ColorRole::Border);
    if (const double others = widthOf(otherBytes, totalBytes, bar); others > 1) {
        LegendKey::paintShape(painter, bar.adjusted(bar.width() - others, 0, 0, 0), LegendKey::Shape::Hatched,
                              ColorRole::Muted);
    }
    paintOwners(painter, bar, owners, totalBytes);
    if (budgetBytes > 0) {
        const double x = std::min(widthOf(budgetBytes, totalBytes, bar), bar.width() - 1);
        painter.fillRect(QRectF(x, 0, 1, height()), theme::color(ColorRole::Text));
    }
}

} // namespace headroom
