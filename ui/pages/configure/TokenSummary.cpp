#include "ui/pages/configure/TokenSummary.h"

#include "core/Units.h"
#include "ui/state/Strings.h"
#include "ui/state/TokenLimit.h"
#include "ui/widgets/KeyFigure.h"
#include "ui/widgets/Labels.h"

#include <QGridLayout>
#include <QPainter>
#include <QPainterPath>

#include <algorithm>

namespace headroom {

/// The texts side by side from the shortest to the longest, each as high as it is long, and the limit as a line.
class LengthChart : public QWidget {
public:
    LengthChart() { setFixedHeight(64); }

    void setLengths(const TokenLengths& lengths)
    {
        m_lengths = lengths;
        update();
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        const std::vector<std::int64_t>& ranks = m_lengths.ranks;
        if (ranks.empty()) {
            return;
        }
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setFont(theme::font(TextRole::Caption));
        painter.setPen(theme::color(ColorRole::SecondaryText));
        painter.drawText(rect(), Qt::AlignLeft | Qt::AlignBottom, TokenSummary::tr("shortest"));
        painter.drawText(rect(), Qt::AlignRight | Qt::AlignBottom, TokenSummary::tr("longest"));

        // One very long text would flatten the rest, so the scale ends at twice the limit.
        const QRectF area = QRectF(rect()).adjusted(0, 0, 0, -17);
        const auto top = static_cast<double>(std::max<std::int64_t>(std::min(ranks.back(), 2 * m_lengths.limit), 1));
        const auto yOf = [&](std::int64_t tokens) {
            return area.bottom() - (area.height() * std::min(static_cast<double>(tokens) / top, 1.0));
        };
        const double pitch = area.width() / static_cast<double>(ranks.size());
        QPainterPath profile(area.bottomLeft());
        for (double x = area.left(); const std::int64_t tokens : ranks) {
            profile.lineTo(x, yOf(tokens));
            x += pitch;
            profile.lineTo(x, yOf(tokens));
        }
        profile.lineTo(area.bottomRight());
        painter.fillPath(profile, theme::color(ColorRole::Accent));
        if (ranks.back() > m_lengths.limit) {
            const double y = yOf(m_lengths.limit);
            painter.setPen(QPen(theme::color(ColorRole::SecondaryText), 1, Qt::DashLine));
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y));
            painter.setClipRect(QRectF(area.topLeft(), QPointF(area.right(), y)));
            painter.fillPath(profile, theme::color(ColorRole::Warning));
        }
    }

private:
    TokenLengths m_lengths;
};

namespace {

/// Never rounded to none, or to all.
QString shareText(double share)
{
    if (share <= 0 || share >= 1) {
        return share <= 0 ? TokenSummary::tr("None") : TokenSummary::tr("All");
    }
    return share < 0.001 ? "<0.1%" : QString::number(std::min(share, 0.999) * 100, 'f', 1) + '%';
}

} // namespace

TokenSummary::TokenSummary(const QString& name, QWidget* parent)
    : QWidget(parent)
    , m_title(makeLabel())
    , m_typical(new KeyFigure(tr("Typical")))
    , m_longest(new KeyFigure(tr("Longest")))
    , m_over(new KeyFigure({}))
    , m_chart(new LengthChart)
{
    setFontWeight(m_title, QFont::Medium);
    m_typical->setObjectName(name + "Typical");
    m_longest->setObjectName(name + "Longest");
    m_over->setObjectName(name + "Over");
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(8);
    grid->addWidget(m_title, 0, 0, 1, 3);
    for (int column = 0; KeyFigure* figure : {m_typical, m_longest, m_over}) {
        figure->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        grid->setColumnStretch(column, 1);
        grid->addWidget(figure, 1, column++);
    }
    grid->addWidget(m_chart, 2, 0, 1, 3);
    hide();
}

void TokenSummary::showLengths(const QString& title, const QString& fate, const TokenLengths& lengths)
{
    setVisible(!lengths.ranks.empty());
    if (lengths.ranks.empty()) {
        return;
    }
    m_title->setText(title);
    m_typical->setValue(toQString(formatCount(lengths.ranks[lengths.ranks.size() / 2])));
    m_longest->setValue(toQString(formatCount(lengths.ranks.back())));
    m_over->setVisible(hasLimit(lengths));
    m_over->setCaption(tr("%1 %2").arg(fate, toQString(formatCount(lengths.limit))));
    m_over->setValue(shareText(lengths.shareOver));
    m_chart->setLengths(lengths);
}

} // namespace headroom
