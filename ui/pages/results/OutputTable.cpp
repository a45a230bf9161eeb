#include "ui/pages/results/OutputTable.h"

#include "ui/itemmodels/OutputModel.h"
#include "ui/itemmodels/ScoreRoles.h"
#include "ui/pages/results/OutputMarks.h"
#include "ui/theme/Theme.h"

#include <QHeaderView>
#include <QPainter>

namespace headroom {
namespace {

constexpr int Padding = 8;
constexpr int RowHeight = 68; // three lines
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
        const QRect room = option.rect.adjusted(Padding, Padding, -Padding, -4);
        if (index.column() == OutputModel::ScoreColumn) {
            paintScore(*painter, room, index);
        } else if (const OutputModel::RowTexts* texts = m_model->textsAt(index.row())) {
            const bool isInput = index.column() == OutputModel::InputColumn;
            painter->setFont(theme::font(TextRole::Body));
            painter->setPen(theme::color(isInput ? ColorRole::SecondaryText : ColorRole::Text));
            paintMarked(*painter, room, texts->at(index.column()), index.column());
        }
        painter->restore();
    }

private:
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
}

void OutputTable::paintEvent(QPaintEvent* event)
{
    const int last = rowAt(viewport()->height() - 1);
    m_model->fetch(std::max(rowAt(0), 0), last >= 0 ? last : m_model->rowCount() - 1);
    ScoreTable::paintEvent(event);
}

} // namespace headroom
