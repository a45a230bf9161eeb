#include "ui/pages/data/TextCells.h"

#include "ui/theme/Theme.h"

#include <QPainter>
#include <QStyledItemDelegate>
#include <QTableView>
#include <QTextLayout>

namespace headroom {
namespace {

constexpr int LinePitch = 18;
constexpr int SideMargin = 9;

/// One line, or two where the cell has room. Their pitch is fixed, since some scripts' fonts claim twice as much.
void writeLines(QPainter& painter, const QStyleOptionViewItem& cell, const QString& text)
{
    const QRect room = cell.rect.adjusted(SideMargin, 0, -SideMargin, 0);
    qsizetype parting = text.size();
    if (cell.rect.height() >= 2 * LinePitch) {
        QTextLayout layout(text, cell.font);
        QTextOption wrapping;
        wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        layout.setTextOption(wrapping);
        layout.beginLayout();
        QTextLine first = layout.createLine();
        first.setLineWidth(room.width());
        parting = first.textLength();
        layout.endLayout();
    }
    QStringList lines{text.left(parting).trimmed(), text.mid(parting)};
    lines.removeAll(QString());

    const QFontMetrics& metrics = cell.fontMetrics;
    const bool fromRight = text.isRightToLeft();
    painter.setClipRect(cell.rect, Qt::IntersectClip);
    painter.setFont(cell.font);
    painter.setPen(theme::color(ColorRole::Text));
    painter.setLayoutDirection(fromRight ? Qt::RightToLeft : Qt::LeftToRight);
    int baseline = room.top() + ((room.height() + metrics.ascent() - metrics.descent()) / 2) -
                   (static_cast<int>(lines.size() - 1) * LinePitch / 2);
    for (const QString& line : std::as_const(lines)) {
        const QString shown = metrics.elidedText(line, Qt::ElideRight, room.width() + 1);
        painter.drawText(fromRight ? room.right() - metrics.horizontalAdvance(shown) : room.left(), baseline, shown);
        baseline += LinePitch;
    }
}

class TextDelegate : public QStyledItemDelegate {
public:
    TextDelegate(const TaskInfo& task, QObject* parent)
        : QStyledItemDelegate(parent)
        , m_task(task)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyleOptionViewItem cell = option;
        initStyleOption(&cell, index);
        const QString text = holdsText(index) ? std::exchange(cell.text, {}) : QString();
        cell.features.setFlag(QStyleOptionViewItem::WrapText, false);
        cell.widget->style()->drawControl(QStyle::CE_ItemViewItem, &cell, painter, cell.widget);
        if (!text.isEmpty()) {
            painter->save();
            writeLines(*painter, cell, text);
            painter->restore();
        }
    }

private:
    bool holdsText(const QModelIndex& index) const
    {
        return (index.column() == 0 && m_task.reads()) || (index.column() == 1 && m_task.writes());
    }

    TaskInfo m_task;
};

} // namespace

void showTextsIn(QTableView& table, const TaskInfo& task)
{
    QAbstractItemDelegate* before = table.itemDelegate();
    table.setItemDelegate(new TextDelegate(task, &table));
    delete before;
}

} // namespace headroom
