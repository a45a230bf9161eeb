#include "ui/pages/results/OutputMarks.h"

#include "ui/itemmodels/OutputModel.h"
#include "ui/theme/Theme.h"

#include <QPainter>
#include <QTextLayout>

#include <algorithm>

namespace headroom {
namespace {

constexpr int LineHeight = 18;
/// More than a cell has room for, so a long text costs no more to lay out than a short one.
constexpr int MostCharacters = 1000;

void setMarked(QTextLayout& layout, const MarkedText& marked, int column)
{
    QString text = marked.text.left(MostCharacters);
    std::ranges::replace_if(text, [](QChar character) { return character.isSpace(); }, QChar(' '));
    QTextOption option(Qt::AlignLeft);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setTextDirection(text.isRightToLeft() ? Qt::RightToLeft : Qt::LeftToRight);
    layout.setText(text);
    layout.setTextOption(option);

    QList<QTextLayout::FormatRange> ranges;
    for (const MarkedText::Mark& mark : marked.marks) {
        if (mark.start < text.size()) {
            ranges.append({.start = mark.start, .length = mark.length, .format = markFormat(column)});
        }
    }
    layout.setFormats(ranges);
}

/// Returns how many characters fit.
int layOut(QTextLayout& layout, const QRect& room, double lastLineWidth)
{
    const int lines = std::max(room.height() / LineHeight, 1);
    int end = 0;
    layout.beginLayout();
    for (int number = 0; number < lines; ++number) {
        QTextLine line = layout.createLine();
        if (!line.isValid()) {
            break;
        }
        line.setLineWidth(number + 1 < lines ? room.width() : lastLineWidth);
        // On one baseline, whichever fonts the line's scripts bring.
        line.setPosition({0, (number * LineHeight) + QFontMetricsF(layout.font()).ascent() - line.ascent()});
        end = line.textStart() + line.textLength();
    }
    layout.endLayout();
    return end;
}

} // namespace

QTextCharFormat markFormat(int column)
{
    const bool inReference = column == OutputModel::ReferenceColumn;
    QColor color = theme::color(inReference ? ColorRole::Good : ColorRole::Error);
    QTextCharFormat format;
    format.setUnderlineStyle(inReference ? QTextCharFormat::SingleUnderline : QTextCharFormat::WaveUnderline);
    format.setFontWeight(QFont::DemiBold);
    format.setUnderlineColor(color);
    color.setAlphaF(0.16F);
    format.setBackground(color);
    return format;
}

MarkKey::MarkKey(int column, const QString& text, QWidget* parent)
    : QWidget(parent)
    , m_column(column)
{
    setAccessibleName(text);
    QFont font = theme::font(TextRole::Note);
    font.setWeight(QFont::DemiBold);
    setFont(font);
    setFixedSize(fontMetrics().horizontalAdvance(text) + 4, LineHeight);
}

void MarkKey::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setPen(theme::color(ColorRole::SecondaryText));
    const QString text = accessibleName();
    paintMarked(painter, rect(), {.text = text, .marks = {{.length = static_cast<int>(text.size())}}}, m_column);
}

int heightOfMarked(const QFont& font, const QRect& room, const MarkedText& marked, int column)
{
    QTextLayout layout(QString(), font);
    setMarked(layout, marked, column);
    layOut(layout, room, room.width());
    return std::max(layout.lineCount(), 1) * LineHeight;
}

void paintMarked(QPainter& painter, const QRect& room, const MarkedText& marked, int column)
{
    QTextLayout layout(QString(), painter.font());
    setMarked(layout, marked, column);
    if (layOut(layout, room, room.width()) < marked.text.size()) {
        const int end = layOut(layout, room, room.width() - (2 * painter.fontMetrics().horizontalAdvance(u'…')));
        layout.setText(layout.text().left(end) + u'…');
        layOut(layout, room, room.width());
    }
    layout.draw(&painter, room.topLeft());
}

} // namespace headroom
