#include "ui/pages/data/TokenChart.h"

#include "core/Units.h"
#include "ui/pages/data/Ink.h"
#include "ui/state/Strings.h"
#include "ui/state/TokenLimit.h"

#include <algorithm>

namespace headroom {
namespace {

constexpr std::int64_t MostBins = 24;
constexpr int TextHeight = 17;
constexpr int AxisBreak = 36; ///< pixels between the bars and a limit that lies far beyond them
constexpr Ink TickInk{.role = TextRole::Caption, .color = ColorRole::SecondaryText, .figures = true};

QString figure(std::int64_t count)
{
    return toQString(formatCount(count));
}

/// Never rounded to none or to all.
QString percent(double share)
{
    if (share < 0.001) {
        return TokenChart::tr("under 0.1%");
    }
    const double value = share < 1 ? std::min(100 * share, 99.9) : 100;
    return QString::number(value, 'f', value < 10 || (value > 99 && share < 1) ? 1 : 0) + u'%';
}

} // namespace

TokenBins tokenBins(const TokenLengths& lengths)
{
    const std::vector<std::int64_t>& ranks = lengths.ranks;
    if (ranks.empty()) {
        return {};
    }
    const std::int64_t nearlyLongest = ranks[(ranks.size() - 1) * 99 / 100];
    std::int64_t reach = std::min(ranks.back(), 2 * std::max(nearlyLongest, lengths.limit));
    if (lengths.limit <= 2 * reach) {
        reach = std::max(reach, lengths.limit);
    }
    TokenBins bins{.width = std::max<std::int64_t>(1, divideUp(reach, MostBins))};
    bins.shares.resize(std::max<std::int64_t>(1, divideUp(reach, bins.width)));
    for (const std::int64_t tokens : ranks) {
        const std::int64_t bin = std::clamp<std::int64_t>((tokens - 1) / bins.width, 0, std::ssize(bins.shares) - 1);
        bins.shares[bin] += 1.0 / static_cast<double>(ranks.size());
    }
    return bins;
}

TokenChart::TokenChart(QWidget* parent)
    : QWidget(parent)
{
    setFixedHeight((3 * TextHeight) + 46);
}

void TokenChart::setLengths(const QString& title, const TokenLengths& lengths, bool dropsLong)
{
    m_title = title;
    m_lengths = lengths;
    m_bins = tokenBins(lengths);
    if (!hasLimit(lengths)) {
        m_loss = tr("no limit");
    } else if (lengths.shareOver > 0) {
        m_loss = (dropsLong ? tr("%1 left out") : tr("%1 cut")).arg(percent(lengths.shareOver));
    } else { // a clip may still be left out for the length of its sound
        m_loss = dropsLong ? tr("none over the limit") : tr("none cut");
    }
    m_figures = lengths.ranks.empty()
                    ? QString()
                    : tr("median %1, longest %2")
                          .arg(figure(lengths.ranks[lengths.ranks.size() / 2]), figure(lengths.ranks.back()));
    const QString facts = tr("%1: %2; %3").arg(title, m_figures, m_loss);
    setAccessibleName(hasLimit(lengths) ? tr("%1 at a limit of %2").arg(facts, figure(lengths.limit)) : facts);
    setToolTip(tr("Tokens are counted with the prefix and the special tokens. The limit is “Most tokens” on the "
                  "Configure page."));
    update();
}

void TokenChart::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QRect line(0, 0, width(), TextHeight);
    const Ink loss{.role = TextRole::Note,
                   .color = m_lengths.shareOver > 0 ? ColorRole::Warning : ColorRole::SecondaryText,
                   .weight = QFont::Medium};
    loss.write(painter, line, m_loss, Qt::AlignRight);
    Ink{.role = TextRole::Note, .weight = QFont::DemiBold}.write(painter, line.adjusted(0, 0, -loss.width(m_loss), 0),
                                                                 m_title);
    TickInk.write(painter, line.translated(0, TextHeight), m_figures);
    if (m_bins.shares.empty()) {
        return;
    }
    const bool limitIsFar = m_lengths.limit > m_bins.end();
    const int room =
        limitIsFar && hasLimit(m_lengths) ? AxisBreak + TickInk.width(tr("limit %1").arg(figure(m_lengths.limit))) : 1;
    const QRect plot = rect().adjusted(0, (2 * TextHeight) + 4, -room, -TextHeight - 1);
    const int limitAt = limitIsFar ? width() - 1 : static_cast<int>(plot.width() * m_lengths.limit / m_bins.end());
    paintBars(painter, plot, limitAt);
    paintTicks(painter, plot, limitAt);
}

void TokenChart::paintBars(QPainter& painter, const QRect& plot, int limitAt) const
{
    const double most = std::ranges::max(m_bins.shares);
    const int count = static_cast<int>(m_bins.shares.size());
    const int base = plot.bottom() + 1;
    const QRect over(limitAt, 0, m_lengths.shareOver > 0 ? width() : 0, height());
    for (int bin = 0; bin < count; ++bin) {
        if (m_bins.shares[bin] > 0) {
            const int left = bin * plot.width() / count;
            const int tall = std::max(2, static_cast<int>(plot.height() * m_bins.shares[bin] / most));
            const QRect bar(left, base - tall, ((bin + 1) * plot.width() / count) - left - 1, tall);
            painter.fillRect(bar, theme::color(ColorRole::Accent));
            painter.fillRect(bar & over, theme::color(ColorRole::Warning));
        }
    }
    painter.fillRect(0, base, plot.width(), 1, theme::color(ColorRole::Muted));
    if (!hasLimit(m_lengths)) {
        return;
    }
    painter.setPen(QPen(theme::color(ColorRole::Muted), 1, Qt::DotLine));
    painter.drawLine(plot.width(), base, std::max(limitAt, plot.width()), base);
    painter.setPen(QPen(theme::color(ColorRole::Text), 1, Qt::DashLine));
    painter.drawLine(limitAt, plot.top(), limitAt, base + 2);
}

/// The axis's ends give way to the limit.
void TokenChart::paintTicks(QPainter& painter, const QRect& plot, int limitAt) const
{
    const auto roomFor = [&](const QString& text, int centre) {
        const int wide = TickInk.width(text) + 2;
        return QRect(std::max(0, std::min(centre - (wide / 2), width() - wide)), plot.bottom() + 3, wide, TextHeight);
    };
    QRect taken;
    if (hasLimit(m_lengths)) {
        const QString limit = tr("limit %1").arg(figure(m_lengths.limit));
        taken = roomFor(limit, limitAt);
        Ink{.role = TextRole::Caption, .figures = true}.write(painter, taken, limit, Qt::AlignHCenter);
    }
    const QString end = figure(m_bins.end()) + (m_lengths.ranks.back() > m_bins.end() ? "+" : "");
    for (const auto& [text, centre] : {std::pair(figure(0), 0), std::pair(end, plot.width())}) {
        if (const QRect room = roomFor(text, centre); !room.adjusted(-4, 0, 4, 0).intersects(taken)) {
            TickInk.write(painter, room, text, Qt::AlignHCenter);
        }
    }
}

} // namespace headroom
