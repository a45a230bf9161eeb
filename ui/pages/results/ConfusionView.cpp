#include "ui/pages/results/ConfusionView.h"

#include "ui/itemmodels/ScoreRoles.h"
#include "ui/theme/Theme.h"

#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QtMath>

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

constexpr int SmallestCell = 12;
constexpr QSize LargestCell(120, 84);
constexpr int LongestName = 104;
constexpr int TitleRoom = 20;
constexpr int Gap = 8;

class CellDelegate : public QAbstractItemDelegate {
public:
    explicit CellDelegate(ConfusionView* view)
        : QAbstractItemDelegate(view)
        , m_view(view)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return {SmallestCell, SmallestCell};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const QRect cell = option.rect.adjusted(0, 0, -1, -1);
        const auto share = index.data(ShareRole).toFloat();
        const float depth = share > 0 ? std::lerp(m_view->leastDepth(), 1.0F, share) : 0;
        QColor tint = theme::color(index.row() == index.column() ? ColorRole::Accent : ColorRole::Error);
        tint.setAlphaF(depth);

        painter->save();
        painter->fillRect(option.rect, theme::color(ColorRole::Card));
        painter->fillRect(cell, theme::color(ColorRole::Control));
        painter->fillRect(cell, tint);

        QFont font = theme::tabular(theme::font(cell.height() < 20 ? TextRole::Caption : TextRole::Body));
        font.setWeight(QFont::DemiBold);
        painter->setFont(font);
        if (const QString text = index.data().toString();
            painter->fontMetrics().horizontalAdvance(text) < cell.width()) {
            painter->setPen(theme::color(depth > 0.7F ? ColorRole::OnAccent : ColorRole::Text));
            painter->drawText(cell, Qt::AlignCenter | Qt::TextDontClip, text);
        }
        if (option.state.testFlag(QStyle::State_Selected) || option.state.testFlag(QStyle::State_HasFocus)) {
            painter->setPen(QPen(theme::color(ColorRole::Text), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
            painter->drawRect(QRectF(cell).adjusted(1, 1, -1, -1));
        }
        painter->restore();
    }

private:
    const ConfusionView* m_view;
};

} // namespace

ConfusionView::ConfusionView(QAbstractItemModel* model, QWidget* parent)
    : QWidget(parent)
    , m_table(new QTableView(this))
{
    m_table->setObjectName("confusionMatrix");
    m_table->setAccessibleName(tr("Confusion matrix: true classes down, predicted classes across"));
    m_table->setModel(model);
    m_table->setItemDelegate(new CellDelegate(this));
    m_table->setShowGrid(false);
    m_table->setTabKeyNavigation(false);
    m_table->setSelectionMode(QAbstractItemView::SingleSelection);
    for (QHeaderView* header : {m_table->horizontalHeader(), m_table->verticalHeader()}) {
        header->hide();
        header->setMinimumSectionSize(SmallestCell);
    }

    const auto redraw = [this] { update(); };
    connect(m_table->horizontalScrollBar(), &QScrollBar::valueChanged, this, redraw);
    connect(m_table->verticalScrollBar(), &QScrollBar::valueChanged, this, redraw);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentChanged, this, redraw);
    connect(model, &QAbstractItemModel::modelReset, this, &ConfusionView::arrange);
}

void ConfusionView::resizeEvent(QResizeEvent* /*event*/)
{
    arrange();
}

void ConfusionView::arrange()
{
    const int classes = std::max(m_table->model()->rowCount(), 1);
    m_nameFont = theme::font(classes > 16 ? TextRole::Caption : TextRole::Note);
    QFont chosen = m_nameFont;
    chosen.setWeight(QFont::DemiBold);
    const QFontMetrics metrics(chosen);
    m_nameWidth = 0;
    for (int label = 0; label < classes; ++label) {
        const QString name = m_table->model()->headerData(label, Qt::Vertical).toString();
        m_nameWidth = std::clamp(metrics.horizontalAdvance(name) + 1, m_nameWidth, LongestName);
    }

    m_nameWidth = std::min(m_nameWidth, width() / 5);

    const int left = TitleRoom + m_nameWidth + Gap;
    const int barSide = m_table->verticalScrollBar()->sizeHint().width();
    const auto cellWidthIn = [classes](int room) {
        return std::clamp(room / classes, SmallestCell, LargestCell.width());
    };
    const int roomyWidth = cellWidthIn(width() - left);
    const int tilt = roomyWidth >= 26 ? 35 : 90;
    m_slant = m_nameWidth + 4 <= roomyWidth ? 0 : tilt;
    const double radians = qDegreesToRadians(m_slant);
    m_footHeight = Gap + static_cast<int>(m_nameWidth * std::sin(radians) + metrics.height() * std::cos(radians));

    const QSize room(width() - left, height() - m_footHeight - TitleRoom);
    const bool scrollsAcross = classes * SmallestCell > room.width();
    const bool scrollsDown = classes * SmallestCell > room.height() - (scrollsAcross ? barSide : 0);
    const QSize bars(scrollsDown ? barSide : 0, scrollsAcross ? barSide : 0);
    const int cellHeight = std::clamp((room - bars).height() / classes, SmallestCell, LargestCell.height());
    // Near enough to square.
    const int cellWidth =
        std::min(cellWidthIn((room - bars).width()), std::max(cellHeight * 2, m_slant == 0 ? m_nameWidth + 4 : 0));
    const QSize cell(cellWidth, std::min(cellHeight, cellWidth * 4 / 3));

    m_table->horizontalHeader()->setDefaultSectionSize(cell.width());
    m_table->verticalHeader()->setDefaultSectionSize(cell.height());
    const QSize grid = (cell * classes + bars).boundedTo(room);
    m_table->setGeometry({QPoint(left + (room - grid).width() / 2, (room - grid).height() / 2), grid});
    update();
}

QString ConfusionView::nameOf(int label, int width) const
{
    const QString name = m_table->model()->headerData(label, Qt::Vertical).toString();
    return QFontMetrics(m_nameFont).elidedText(name, Qt::ElideRight, width);
}

void ConfusionView::setNamePen(QPainter& painter, bool chosen) const
{
    QFont font = m_nameFont;
    font.setWeight(chosen ? QFont::DemiBold : QFont::Normal);
    painter.setFont(font);
    painter.setPen(theme::color(chosen ? ColorRole::Text : ColorRole::SecondaryText));
}

void ConfusionView::paintEvent(QPaintEvent* /*event*/)
{
    if (m_table->model()->rowCount() == 0) {
        return;
    }
    QPainter painter(this);
    paintRowNames(painter);
    paintColumnNames(painter);
    paintAxisTitles(painter);
}

void ConfusionView::paintRowNames(QPainter& painter) const
{
    for (int row = std::max(m_table->rowAt(0), 0); row < m_table->model()->rowCount(); ++row) {
        const int middle = m_table->rowViewportPosition(row) + m_table->rowHeight(row) / 2;
        if (middle > m_table->viewport()->height()) {
            break;
        }
        setNamePen(painter, row == m_table->currentIndex().row());
        const QRect line(0, m_table->y() + middle - 10, m_table->x() - Gap, 20);
        painter.drawText(line, Qt::AlignRight | Qt::AlignVCenter | Qt::TextSingleLine, nameOf(row, m_nameWidth));
    }
}

void ConfusionView::paintColumnNames(QPainter& painter) const
{
    for (int column = std::max(m_table->columnAt(0), 0); column < m_table->model()->columnCount(); ++column) {
        const int middle = m_table->columnViewportPosition(column) + m_table->columnWidth(column) / 2;
        if (middle > m_table->viewport()->width()) {
            break;
        }
        painter.save();
        setNamePen(painter, column == m_table->currentIndex().column());
        painter.translate(m_table->x() + middle, m_table->geometry().bottom() + Gap + (m_slant == 90 ? 0 : 5));
        painter.rotate(-m_slant);
        const Qt::Alignment side = m_slant == 0 ? Qt::AlignHCenter : Qt::AlignRight;
        const QRect line(m_slant == 0 ? -LongestName : -2 * LongestName, -10, 2 * LongestName, 20);
        painter.drawText(line, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextSingleLine,
                         nameOf(column, m_nameWidth));
        painter.restore();
    }
}

void ConfusionView::paintAxisTitles(QPainter& painter) const
{
    const QRect grid = m_table->geometry();
    painter.setFont(theme::font(TextRole::Caption));
    painter.setPen(theme::color(ColorRole::SecondaryText));
    painter.drawText(QRect(grid.left(), grid.bottom() + m_footHeight, grid.width(), TitleRoom),
                     Qt::AlignHCenter | Qt::AlignBottom, tr("Predicted class"));
    painter.translate(grid.left() - Gap - m_nameWidth - TitleRoom, grid.bottom());
    painter.rotate(-90);
    painter.drawText(QRect(0, 0, grid.height(), TitleRoom), Qt::AlignHCenter | Qt::AlignTop, tr("True class"));
}

} // namespace headroom
