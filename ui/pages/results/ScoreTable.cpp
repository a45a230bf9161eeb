#include "ui/pages/results/ScoreTable.h"

#include "ui/itemmodels/ScoreRoles.h"
#include "ui/state/Strings.h"
#include "ui/theme/Theme.h"

#include <QHeaderView>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <algorithm>
#include <cmath>
#include <utility>

namespace headroom {
namespace {

constexpr int Padding = 8;

class Header : public QHeaderView {
public:
    Header(int nameColumns, QWidget* parent)
        : QHeaderView(Qt::Horizontal, parent)
        , m_nameColumns(nameColumns)
    {
    }

    /// Less padded than other headers, for a row more in a short card.
    QSize sizeHint() const override { return QHeaderView::sizeHint() - QSize(0, 4); }

protected:
    void initStyleOptionForIndex(QStyleOptionHeader* option, int section) const override
    {
        QHeaderView::initStyleOptionForIndex(option, section);
        option->textAlignment = (section < m_nameColumns ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter;
        // The style's own arrow would cover the end of a heading that is set right.
        if (std::exchange(option->sortIndicator, QStyleOptionHeader::None) != QStyleOptionHeader::None) {
            option->text.prepend(sortIndicatorOrder() == Qt::AscendingOrder ? u"↑ " : u"↓ ");
        }
    }

private:
    int m_nameColumns;
};

QFont fontOf(bool figure, bool strong)
{
    QFont font = theme::font(TextRole::Body);
    font.setWeight(strong ? QFont::DemiBold : QFont::Normal);
    return figure ? theme::tabular(font) : font;
}

void paintBar(QPainter* painter, const QRectF& room, double share)
{
    constexpr double Thickness = 6;
    const QRectF track(room.left(), std::floor(room.center().y()) - Thickness / 2, room.width(), Thickness);
    painter->setPen(Qt::NoPen);
    painter->setBrush(theme::color(ColorRole::Border));
    painter->drawRoundedRect(track, 2, 2);
    painter->setBrush(theme::color(ColorRole::Accent));
    painter->drawRoundedRect(QRectF(track.topLeft(), QSizeF(track.width() * share, Thickness)), 2, 2);
}

class CellDelegate : public QAbstractItemDelegate {
public:
    CellDelegate(int nameColumns, ScoreTable* view)
        : QAbstractItemDelegate(view)
        , m_nameColumns(nameColumns)
        , m_view(view)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override
    {
        const QFontMetrics metrics(fontOf(index.column() >= m_nameColumns, true));
        return {metrics.horizontalAdvance(index.data().toString()) + 2 * Padding + 1, metrics.height()};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const bool total = index.data(TotalRole).toBool();
        const bool figure = index.column() >= m_nameColumns;
        painter->save();
        painter->setClipRect(option.rect);
        painter->setRenderHint(QPainter::Antialiasing);
        m_view->paintRow(*painter, option, total);

        QRect room = option.rect.adjusted(Padding, 0, -Padding, 0);
        if (const QVariant share = index.data(ShareRole); share.isValid() && room.width() > 80) {
            paintBar(painter, room.adjusted(room.width() / 10, 0, -60, 0), share.toDouble());
        }
        const QFontMetrics small(theme::font(TextRole::Caption));
        const QString badge = index.data(BadgeRole).toString();
        const int keptForBadge = std::min(small.horizontalAdvance(badge), room.width() / 3);
        painter->setFont(fontOf(figure, total));
        painter->setPen(theme::color(ColorRole::Text));
        const QString text =
            painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideRight, room.width() - keptForBadge);
        const Qt::Alignment side = figure ? Qt::AlignRight : Qt::AlignLeft;
        painter->drawText(room, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextSingleLine, text);

        room.adjust(painter->fontMetrics().horizontalAdvance(text) + 6, 1, Padding, 1);
        painter->setFont(theme::font(TextRole::Caption));
        painter->setPen(theme::color(ColorRole::Accent));
        painter->drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                          small.elidedText(badge, Qt::ElideRight, room.width()));
        painter->restore();
    }

    /// The cell's own tooltip, or else the whole of a name that does not fit.
    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override
    {
        const bool cut = index.isValid() && sizeHint(option, index).width() > option.rect.width();
        QString tip = index.data(Qt::ToolTipRole).toString();
        if (tip.isEmpty() && cut) {
            tip = plainToolTip(index.data().toString());
        }
        QToolTip::showText(event->globalPos(), tip, view);
        return !tip.isEmpty();
    }

private:
    int m_nameColumns;
    const ScoreTable* m_view;
};

} // namespace

ScoreTable::ScoreTable(QAbstractItemModel* model, int nameColumns, int rowHeight, QWidget* parent)
    : QTableView(parent)
    , m_nameColumns(nameColumns)
{
    setHorizontalHeader(new Header(nameColumns, this));
    setItemDelegate(new CellDelegate(nameColumns, this));
    setModel(model);
    setShowGrid(false);
    setTabKeyNavigation(false);
    setFocusPolicy(Qt::StrongFocus);
    setSelectionMode(SingleSelection);
    setSelectionBehavior(SelectRows);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(rowHeight);
    verticalHeader()->setDefaultSectionSize(rowHeight);
    // The style sheet's square mark would show behind the delegate's rounded one.
    setStyleSheet("QTableView::item:selected, QTableView::item:selected:focus { background: transparent; }"
                  "QTableView { selection-background-color: transparent; }");
    connect(model, &QAbstractItemModel::modelReset, this, &ScoreTable::fitColumns);
    fitColumns();
}

void ScoreTable::setBarColumn(int column, int figureWidth)
{
    m_figureWidth = figureWidth;
    m_barColumn = column;
    fitColumns();
}

void ScoreTable::offerSorting()
{
    horizontalHeader()->setSectionsClickable(true);
    horizontalHeader()->setSortIndicatorClearable(true);
    horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    setSortingEnabled(true);
    setAccessibleDescription(tr("Alt and a column's number sort by it."));
}

void ScoreTable::keyPressEvent(QKeyEvent* event)
{
    const int column = event->key() - Qt::Key_1;
    if (!isSortingEnabled() || event->modifiers() != Qt::AltModifier || column < 0 ||
        column >= horizontalHeader()->count()) {
        QTableView::keyPressEvent(event);
        return;
    }
    const bool turns = horizontalHeader()->sortIndicatorSection() == column &&
                       horizontalHeader()->sortIndicatorOrder() == Qt::AscendingOrder;
    sortByColumn(column, turns ? Qt::DescendingOrder : Qt::AscendingOrder);
}

void ScoreTable::paintRow(QPainter& painter, const QStyleOptionViewItem& option, bool ruled) const
{
    const QRectF row(0, option.rect.top(), viewport()->width(), option.rect.height());
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter.setPen(theme::color(hasFocus() ? ColorRole::Accent : ColorRole::Selection));
        painter.setBrush(theme::color(ColorRole::Selection));
        painter.drawRoundedRect(row.adjusted(0.5, 1.5, -0.5, -0.5), 6, 6);
    } else if (ruled) {
        painter.fillRect(QRectF(Padding, row.top(), row.width() - 2 * Padding, 1), theme::color(ColorRole::Border));
    }
}

void ScoreTable::fitColumns()
{
    for (int column = 0; column < horizontalHeader()->count(); ++column) {
        if (column < m_nameColumns || column == m_barColumn) {
            horizontalHeader()->setSectionResizeMode(column, QHeaderView::Stretch);
        } else if (m_barColumn >= 0) {
            horizontalHeader()->setSectionResizeMode(column, QHeaderView::Fixed);
            setColumnWidth(column, m_figureWidth);
        } else {
            horizontalHeader()->setSectionResizeMode(column, QHeaderView::ResizeToContents);
        }
    }
}

} // namespace headroom
