#include "ui/pages/results/OutputTable.h"

#include "ui/itemmodels/OutputModel.h"
#include "ui/itemmodels/ScoreRoles.h"
#include "ui/pages/results/OutputMarks.h"
#include "ui/theme/Theme.h"

#include <QHeaderView>
#include <QPainter>

#include <algorithm>

namespace headroom {
namespace {

constexpr QMargins Padding(8, 8, 8, 6);
constexpr int RowHeight = 68;      // three lines
constexpr int BadgeRowHeight = 50; // a score, and its badge beneath
/// The first rows set the height of all, so that the list does not shift as it is scrolled.
constexpr int MeasuredRows = 40;
constexpr int ScoreWidth = 76;

class OutputDelegate : public QAbstractItemDelegate {
public:
    OutputDelegate(const OutputModel* model, ScoreTable* table)
        : QAbstractItemDelegate(table)
        , m_model(model)
        , m_table(table)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {ScoreWidth, RowHeight};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        painter->save();
        painter->setClipRect(option.rect);
        painter->setRenderHint(QPainter::Antialiasing);
        m_table->paintRow(*painter, option, index.row() > 0);
        const QRect room = option.rect.marginsRemoved(Padding);
        if (index.column() == OutputModel::ScoreColumn) {
            paintScore(*painter, room, index);
        } else if (const OutputModel::RowTexts* texts = m_model->textsAt(index.row())) {
            paintText(*painter, room, texts->at(index.column()), index.column());
        }
        painter->restore();
    }

private:
    static void paintText(QPainter& painter, const QRect& room, const MarkedText& marked, int column)
    {
        const bool isEmpty = marked.text.trimmed().isEmpty();
        QFont font = theme::font(TextRole::Body);
        font.setItalic(isEmpty);
        painter.setFont(font);
        painter.setPen(
            theme::color(isEmpty || column == OutputModel::InputColumn ? ColorRole::SecondaryText : ColorRole::Text));
        paintMarked(painter, room, isEmpty ? MarkedText{.text = OutputTable::tr("(nothing)")} : marked, column);
    }

    static void paintScore(QPainter& painter, const QRect& room, const QModelIndex& index)
    {
        painter.setFont(theme::tabular(theme::font(TextRole::Body)));
        painter.setPen(theme::color(ColorRole::Text));
        painter.drawText(room, Qt::AlignRight | Qt::AlignTop, index.data().toString());
        if (const QString badge = index.data(BadgeRole).toString(); !badge.isEmpty()) {
            painter.setFont(theme::font(TextRole::Caption));
            painter.setPen(theme::color(ColorRole::Warning));
            QRect words;
            painter.drawText(room.adjusted(0, 21, 0, 0), Qt::AlignRight | Qt::AlignTop, badge, &words);
            theme::icon(Severity::Warning).paint(&painter, {words.left() - 16, words.top(), 12, words.height()});
        }
    }

    const OutputModel* m_model;
    const ScoreTable* m_table;
};

} // namespace

OutputTable::OutputTable(OutputModel* model, QWidget* parent)
    : ScoreTable(model, OutputModel::ScoreColumn, RowHeight, parent)
    , m_model(model)
{
    setItemDelegate(new OutputDelegate(model, this));
    horizontalHeader()->setResizeContentsPrecision(0);
    verticalHeader()->setMinimumSectionSize(0);
    connect(model, &OutputModel::dataChanged, this, &OutputTable::fitRows);
    connect(horizontalHeader(), &QHeaderView::sectionResized, this, &OutputTable::fitRows, Qt::QueuedConnection);
}

void OutputTable::fitRows()
{
    if (m_model->textsAt(0) == nullptr) {
        return;
    }
    const QFont font = theme::font(TextRole::Body);
    int height = m_model->hasCutOff() ? BadgeRowHeight : 0;
    for (int row = 0; row < MeasuredRows && height < RowHeight && m_model->textsAt(row) != nullptr; ++row) {
        for (int column = 0; const MarkedText& marked : *m_model->textsAt(row)) {
            const QRect room = QRect(0, 0, columnWidth(column), RowHeight).marginsRemoved(Padding);
            height = std::max(height, RowHeight - room.height() + heightOfMarked(font, room, marked, column));
            ++column;
        }
    }
    if (height != verticalHeader()->defaultSectionSize()) {
        verticalHeader()->setDefaultSectionSize(height);
        updateGeometries(); // the scroll bar would keep its range
    }
}

void OutputTable::paintEvent(QPaintEvent* event)
{
    const int last = rowAt(viewport()->height() - 1);
    m_model->fetch(std::max(rowAt(0), 0), last >= 0 ? last : m_model->rowCount() - 1);
    ScoreTable::paintEvent(event);
}

} // namespace headroom
