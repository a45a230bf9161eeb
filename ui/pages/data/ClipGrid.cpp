#include "ui/pages/data/ClipGrid.h"

#include "ui/pages/data/Ink.h"

#include <QScrollBar>
#include <QStyledItemDelegate>

#include <algorithm>

namespace headroom {
namespace {

constexpr int NarrowestCell = 120;
constexpr int Inset = 4;
constexpr int CaptionHeight = 39;
constexpr Ink LabelInk{.role = TextRole::Note, .weight = QFont::Medium};
constexpr Ink QuietInk{.role = TextRole::Caption, .color = ColorRole::SecondaryText};

/// A preview's clips have no split, and their labels are not known yet.
QString inPlaceOfLabel(const Entry& entry)
{
    return entry.splitName.empty() ? QString::fromStdString(entry.id).section(u'/', -2, -2) : ClipGrid::tr("No label");
}

class ThumbnailDelegate : public QStyledItemDelegate {
public:
    ThumbnailDelegate(QListView* grid, const ClipTableModel* clips, Thumbnails* thumbnails)
        : QStyledItemDelegate(grid)
        , m_grid(grid)
        , m_clips(clips)
        , m_thumbnails(thumbnails)
    {
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override
    {
        return m_grid->gridSize();
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const auto text = [&](int column) { return index.siblingAtColumn(column).data().toString(); };
        const QRect picture = option.rect.adjusted(Inset, Inset, -Inset, -Inset - CaptionHeight);
        const QRect title(picture.left() + 1, picture.bottom() + 5, picture.width() - 2, 18);
        const QRect note = title.translated(0, 17);
        const QString label = text(ClipTableModel::ClassColumn);

        painter->save();
        QStyle::State state = option.state;
        state.setFlag(QStyle::State_HasFocus, state.testAnyFlags(QStyle::State_Selected | QStyle::State_HasFocus));
        paintItemState(*painter, option.rect, state);
        if (option.state.testFlag(QStyle::State_HasFocus)) {
            paintItemState(*painter, option.rect.adjusted(1, 1, -1, -1), QStyle::State_HasFocus);
        }
        paintPicture(*painter, picture, m_clips->entryAt(index.row()));
        paintTitle(*painter, title, label.isEmpty() ? inPlaceOfLabel(m_clips->clipAt(index.row())) : label, index);
        QuietInk.write(*painter, note, text(ClipTableModel::FileColumn), Qt::AlignLeft, Qt::ElideMiddle);
        painter->restore();
    }

private:
    /// A long label leaves room only for the split's colour.
    void paintTitle(QPainter& painter, const QRect& rect, const QString& label, const QModelIndex& index) const
    {
        const QModelIndex split = index.siblingAtColumn(ClipTableModel::SplitColumn);
        if (const QString name = split.data().toString();
            LabelInk.width(label) + QuietInk.width(name) + 6 <= rect.width()) {
            QuietInk.write(painter, rect, name, Qt::AlignRight);
        } else {
            fillRounded(painter, QRect(rect.right() - 6, rect.center().y() - 2, 7, 7),
                        splitColor(m_clips->clipAt(index.row()).split), 2);
        }
        LabelInk.write(painter, rect.adjusted(0, 0, -10, 0), label);
    }

    void paintPicture(QPainter& painter, const QRect& rect, std::int64_t entry) const
    {
        const double scale = m_grid->devicePixelRatioF();
        const Thumbnails::Picture picture = m_thumbnails->picture(entry, rect.size() * scale);
        if (picture.pixmap.isNull()) {
            fillRounded(painter, rect, theme::color(ColorRole::Divider), 3);
            if (picture.unreadable) {
                Ink{.role = TextRole::Note, .color = ColorRole::Warning}.write(
                    painter, rect, ClipGrid::tr("Unreadable"), Qt::AlignHCenter);
            }
            return;
        }
        QBrush brush(picture.pixmap);
        brush.setTransform(QTransform::fromTranslate(rect.left(), rect.top()).scale(1 / scale, 1 / scale));
        fillRounded(painter, rect, brush, 3);
    }

    const QListView* m_grid;
    const ClipTableModel* m_clips;
    Thumbnails* m_thumbnails;
};

} // namespace

ClipGrid::ClipGrid(ClipTableModel* clips, Thumbnails* thumbnails, QWidget* parent)
    : QListView(parent)
    , m_thumbnails(thumbnails)
{
    QListView::setModel(clips);
    setItemDelegate(new ThumbnailDelegate(this, clips, thumbnails));
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setUniformItemSizes(true);
    setSelectionBehavior(SelectRows);
    setVerticalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAsNeeded);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    connect(thumbnails, &Thumbnails::ready, viewport(), qOverload<>(&QWidget::update));
    connect(clips, &QAbstractItemModel::modelReset, thumbnails, &Thumbnails::dropQueue);
    setTask(TaskKind::AudioClassification);
}

void ClipGrid::setTask(TaskKind kind)
{
    const bool ofImages = infoOf(kind).segments;
    setAccessibleName(ofImages ? tr("Images, under their masks") : tr("Clips, as spectrograms"));
    m_aspect = ofImages ? 0.7 : 0.46;
    fitCells();
}

void ClipGrid::resizeEvent(QResizeEvent* event)
{
    fitCells();
    QListView::resizeEvent(event);
}

void ClipGrid::fitCells()
{
    // The list leaves room for its scroll bar even while that is hidden.
    const int room = maximumViewportSize().width() -
                     style()->pixelMetric(QStyle::PM_ScrollBarExtent, nullptr, verticalScrollBar()) - 2;
    const int cell = room / std::max(1, room / NarrowestCell);
    setGridSize({cell, static_cast<int>(cell * m_aspect) + CaptionHeight + (2 * Inset)});
    verticalScrollBar()->setSingleStep(gridSize().height() / 3);
}

void ClipGrid::scrollContentsBy(int dx, int dy)
{
    m_thumbnails->dropQueue();
    QListView::scrollContentsBy(dx, dy);
    viewport()->update();
}

} // namespace headroom
