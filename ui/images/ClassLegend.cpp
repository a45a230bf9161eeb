#include "ui/images/ClassLegend.h"

#include "ui/images/PictureView.h"
#include "ui/state/Strings.h"
#include "ui/theme/Theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace headroom {
namespace {

constexpr int LabelRole = Qt::UserRole;
constexpr int ShareRole = Qt::UserRole + 1;

constexpr int RowHeight = 22;
constexpr int Padding = 6;
constexpr int Swatch = 10;
constexpr int LongestName = 160;

int widthOf(const QString& text)
{
    return text.isEmpty() ? 0 : QFontMetrics(theme::font(TextRole::Note)).horizontalAdvance(text) + Padding;
}

class KeyDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override
    {
        return {(2 * Padding) + Swatch + std::min(widthOf(index.data().toString()), LongestName) +
                    widthOf(index.data(ShareRole).toString()),
                RowHeight};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const bool kept = option.state.testFlag(QStyle::State_Selected);
        const bool focused = option.state.testFlag(QStyle::State_HasFocus);
        const QRect rect = option.rect;
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (kept || focused || option.state.testFlag(QStyle::State_MouseOver)) {
            painter->setPen(focused ? QPen(theme::color(ColorRole::Accent)) : QPen(Qt::NoPen));
            painter->setBrush(theme::color(kept ? ColorRole::Selection : ColorRole::Control));
            painter->drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 5.5, 5.5);
        }
        paintSwatch(*painter, QRect(rect.left() + Padding, rect.top() + ((RowHeight - Swatch) / 2), Swatch, Swatch),
                    index.data(Qt::DecorationRole).value<QColor>());

        const QString share = index.data(ShareRole).toString();
        const QRect words = rect.adjusted((2 * Padding) + Swatch, 0, -Padding, 0);
        const int line = static_cast<int>(Qt::AlignVCenter) | Qt::TextSingleLine;
        painter->setFont(theme::font(TextRole::Note));
        painter->setPen(theme::color(ColorRole::Text));
        painter->drawText(
            words, line,
            painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideRight, LongestName - Padding + 1));
        painter->setPen(theme::color(ColorRole::SecondaryText));
        painter->drawText(words, line | static_cast<int>(Qt::AlignRight), share);
        painter->restore();
    }
};

PixelLabel labelOf(const QListWidgetItem& item)
{
    return static_cast<PixelLabel>(item.data(LabelRole).toInt());
}

} // namespace

ClassLegend::ClassLegend(QWidget* parent)
    : QListWidget(parent)
{
    setAccessibleName(tr("Classes"));
    setItemDelegate(new KeyDelegate(this));
    setFlow(LeftToRight);
    setWrapping(true);
    setResizeMode(Adjust);
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::TabFocus);
    setMouseTracking(true);
    QSizePolicy policy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    policy.setHeightForWidth(true);
    setSizePolicy(policy);
    connect(this, &QListWidget::itemSelectionChanged, this, [this] { highlight(nullptr); });
}

void ClassLegend::setClasses(const PixelClasses& classes, std::span<const ClassShare> shown)
{
    const QListWidgetItem* selected = selectedItems().value(0);
    const int kept = selected ? labelOf(*selected) : IgnoredPixel - 1;
    clear();
    for (const ClassShare& part : shown) {
        const QString name = classes.nameOf(part.label);
        const QString share = part.share > 0 ? formatShare(part.share) : QString();
        auto* key = new QListWidgetItem(name, this);
        key->setData(LabelRole, int{part.label});
        key->setData(ShareRole, share);
        key->setData(Qt::DecorationRole, classes.colourOf(part.label));
        key->setData(Qt::AccessibleDescriptionRole, share);
        key->setToolTip(plainToolTip(widthOf(name) > LongestName ? name : QString()));
        key->setSelected(part.label == kept);
    }
    highlight(nullptr);
    updateGeometry();
}

void ClassLegend::setMostRows(int rows)
{
    m_mostRows = rows;
    updateGeometry();
}

QSize ClassLegend::sizeHint() const
{
    return {240, RowHeight};
}

QSize ClassLegend::minimumSizeHint() const
{
    return {0, RowHeight};
}

int ClassLegend::heightForWidth(int width) const
{
    // A list view keeps room for its scroll bar as it wraps.
    const int room = width - verticalScrollBar()->sizeHint().width() - (2 * frameWidth()) - 2;
    int rows = 1;
    int used = 0;
    for (int row = 0; row < count() && rows < m_mostRows; ++row) {
        const int own = itemDelegate()->sizeHint({}, model()->index(row, 0)).width();
        if (used > 0 && used + own > room) {
            ++rows;
            used = 0;
        }
        used += own;
    }
    return (rows * RowHeight) + (2 * frameWidth());
}

bool ClassLegend::viewportEvent(QEvent* event)
{
    if (event->type() == QEvent::MouseMove) {
        highlight(itemAt(static_cast<QMouseEvent*>(event)->position().toPoint()));
    } else if (event->type() == QEvent::Leave) {
        highlight(nullptr);
    }
    return QListWidget::viewportEvent(event);
}

void ClassLegend::mousePressEvent(QMouseEvent* event)
{
    QListWidgetItem* key = itemAt(event->position().toPoint());
    if (key && !key->isSelected()) {
        setCurrentItem(key, QItemSelectionModel::ClearAndSelect);
    } else {
        clearSelection();
    }
}

void ClassLegend::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape && !selectedItems().isEmpty()) {
        clearSelection();
    } else {
        QListWidget::keyPressEvent(event);
    }
}

void ClassLegend::highlight(const QListWidgetItem* pointed)
{
    const QListWidgetItem* key = pointed ? pointed : selectedItems().value(0);
    const std::optional<PixelLabel> label = key ? std::optional(labelOf(*key)) : std::nullopt;
    if (label != m_highlighted) {
        m_highlighted = label;
        Q_EMIT highlightChanged(label);
    }
}

} // namespace headroom
