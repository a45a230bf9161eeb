#include "ui/images/PictureView.h"

#include "ui/theme/Theme.h"
#include "ui/widgets/LegendKey.h"

#include <QKeyEvent>
#include <QPainter>
#include <QPainterPath>
#include <QStyle>

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

constexpr double CornerRadius = 4;

/// Where a picture `length` long starts in `room`: with `centre` in the middle, as far as its ends allow.
double startOf(double length, double room, double centre, double spareBefore)
{
    return length <= room ? (room - length) * spareBefore
                          : std::clamp((room / 2) - (centre * length), room - length, 0.0);
}

double spareBefore(Qt::Alignment alignment, Qt::AlignmentFlag start, Qt::AlignmentFlag end)
{
    if (alignment.testFlag(start)) {
        return 0;
    }
    return alignment.testFlag(end) ? 1 : 0.5;
}

} // namespace

PictureView::PictureView(QWidget* parent)
    : QWidget(parent)
{
    setMouseTracking(true);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAccessibleName(tr("Image"));
    watch(std::make_shared<Viewpoint>());
}

void PictureView::setPicture(QImage picture)
{
    m_picture = std::move(picture);
    m_shrunk = {};
    update();
}

void PictureView::setLabels(Mask mask, PixelClasses classes)
{
    m_mask = std::move(mask);
    m_classes = std::move(classes);
    update();
}

void PictureView::clear()
{
    setPicture({});
    setLabels({}, {});
}

void PictureView::setOpacity(double opacity)
{
    m_overlay.opacity = opacity;
    update();
}

void PictureView::setHighlighted(std::optional<PixelLabel> label)
{
    m_overlay.highlighted = label;
    update();
}

void PictureView::setAlignment(Qt::Alignment alignment)
{
    m_alignment = alignment;
    update();
}

void PictureView::shareViewpoint(const PictureView& other)
{
    m_viewpoint->disconnect(this);
    watch(other.m_viewpoint);
}

void PictureView::watch(std::shared_ptr<Viewpoint> viewpoint)
{
    m_viewpoint = std::move(viewpoint);
    connect(m_viewpoint.get(), &Viewpoint::pointerMoved, this, [this] { update(); });
    connect(m_viewpoint.get(), &Viewpoint::moved, this, [this] {
        setCursor(m_viewpoint->zoom() > 1 ? Qt::OpenHandCursor : Qt::ArrowCursor);
        update();
    });
    update();
}

QSizeF PictureView::fittedSize() const
{
    const QSizeF own = m_picture.isNull() ? QSize(m_mask.size.width, m_mask.size.height) : m_picture.size();
    return own.isEmpty() ? QSizeF(0, 0) : own.scaled(size(), Qt::KeepAspectRatio);
}

QRectF PictureView::pictureRect() const
{
    const QSizeF whole = fittedSize() * m_viewpoint->zoom();
    const QPointF centre = m_viewpoint->centre();
    return {startOf(whole.width(), width(), centre.x(), spareBefore(m_alignment, Qt::AlignLeft, Qt::AlignRight)),
            startOf(whole.height(), height(), centre.y(), spareBefore(m_alignment, Qt::AlignTop, Qt::AlignBottom)),
            whole.width(), whole.height()};
}

QPointF PictureView::placeAt(QPointF point) const
{
    const QRectF whole = pictureRect();
    return whole.isEmpty()
               ? QPointF(0.5, 0.5)
               : QPointF((point.x() - whole.left()) / whole.width(), (point.y() - whole.top()) / whole.height());
}

std::optional<PixelLabel> PictureView::pointedLabel() const
{
    const std::optional<QPointF> place = m_viewpoint->pointer();
    if (!place || m_mask.labels.empty()) {
        return std::nullopt;
    }
    const auto pixel = [](double share, int pixels) -> std::int64_t {
        return std::clamp(static_cast<int>(share * pixels), 0, pixels - 1);
    };
    const ImageSize own = m_mask.size;
    return m_mask.labels[(pixel(place->y(), own.height) * own.width) + pixel(place->x(), own.width)];
}

QSize PictureView::sizeHint() const
{
    return {320, 240};
}

QSize PictureView::minimumSizeHint() const
{
    return {48, 48};
}

const QImage& PictureView::pictureToDraw()
{
    // A painter reads only four pixels for each that it draws, so fine patterns would shimmer.
    const QSize shown = (pictureRect().size() * devicePixelRatio()).toSize().expandedTo({1, 1});
    if (2 * shown.width() > m_picture.width()) {
        return m_picture;
    }
    if (m_shrunk.size() != shown) {
        m_shrunk = m_picture.scaled(shown, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    }
    return m_shrunk;
}

void PictureView::paintEvent(QPaintEvent* /*event*/)
{
    const QRect shown = pictureRect().toRect() & rect();
    if (shown.isEmpty()) {
        return;
    }
    const QRectF part(placeAt(QRectF(shown).topLeft()), placeAt(QRectF(shown).bottomRight()));
    QImage canvas(shown.size() * devicePixelRatio(), QImage::Format_ARGB32_Premultiplied);
    canvas.fill(theme::color(ColorRole::Control));
    {
        const QImage& drawn = pictureToDraw();
        const QRectF source = QTransform::fromScale(drawn.width(), drawn.height()).mapRect(part);
        QPainter layers(&canvas);
        // From close up, sharp pixels show where a mask's edge lies.
        layers.setRenderHint(QPainter::SmoothPixmapTransform, shown.width() < 6 * source.width());
        layers.drawImage(canvas.rect(), drawn, source);
        layers.drawImage(0, 0, maskLayer(m_mask, part, canvas.size(), m_classes.colours, m_overlay));
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath outline;
    outline.addRoundedRect(shown, CornerRadius, CornerRadius);
    painter.setClipPath(outline);
    painter.drawImage(shown, canvas);
    if (const auto label = pointedLabel()) {
        paintPointed(painter, shown, *label);
    }
    if (hasFocus()) {
        painter.strokePath(outline, QPen(theme::color(ColorRole::Accent), 4));
    }
}

void PictureView::paintPointed(QPainter& painter, const QRect& shown, PixelLabel label) const
{
    constexpr int Margin = 8;
    constexpr int Swatch = 10;
    constexpr int TextLeft = Margin + Swatch + 6;
    painter.setFont(theme::font(TextRole::Note));
    const QFontMetrics metrics = painter.fontMetrics();
    const QString name =
        metrics.elidedText(m_classes.nameOf(label), Qt::ElideRight, shown.width() - TextLeft - (3 * Margin));
    const QRect chip = QStyle::alignedRect(Qt::LeftToRight, Qt::AlignLeft | Qt::AlignBottom,
                                           {TextLeft + metrics.horizontalAdvance(name) + Margin, 24},
                                           shown.adjusted(Margin, Margin, -Margin, -Margin));
    painter.setPen(theme::color(ColorRole::Border));
    painter.setBrush(theme::color(ColorRole::Card));
    painter.drawRoundedRect(QRectF(chip).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    paintSwatch(painter, QRect(chip.left() + Margin, chip.top() + 7, Swatch, Swatch), m_classes.colourOf(label));
    painter.setPen(theme::color(ColorRole::Text));
    painter.drawText(chip.adjusted(TextLeft, 0, 0, 0), static_cast<int>(Qt::AlignVCenter) | Qt::TextSingleLine, name);
}

void PictureView::wheelEvent(QWheelEvent* event)
{
    const QSizeF fitted = fittedSize();
    if (fitted.isEmpty()) {
        event->ignore();
        return;
    }
    const double notches = event->angleDelta().y() / 120.0;
    const double zoom = std::clamp(m_viewpoint->zoom() * std::pow(1.25, notches), 1.0, Viewpoint::MostZoom);
    // The place under the pointer stays there.
    const QPointF offset = (event->position() - QRectF(rect()).center()) / zoom;
    m_viewpoint->look(zoom,
                      placeAt(event->position()) - QPointF(offset.x() / fitted.width(), offset.y() / fitted.height()));
    event->accept();
}

void PictureView::panBy(QPointF pixels)
{
    m_viewpoint->look(m_viewpoint->zoom(), placeAt(QRectF(rect()).center() - pixels));
}

void PictureView::mousePressEvent(QMouseEvent* event)
{
    m_dragged = event->position();
}

void PictureView::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF point = event->position();
    if (event->buttons().testFlag(Qt::LeftButton)) {
        panBy(point - std::exchange(m_dragged, point));
    }
    m_viewpoint->setPointer(pictureRect().contains(point) ? std::optional(placeAt(point)) : std::nullopt);
}

void PictureView::mouseDoubleClickEvent(QMouseEvent* event)
{
    m_dragged = event->position();
    m_viewpoint->showAll();
}

void PictureView::leaveEvent(QEvent* /*event*/)
{
    m_viewpoint->setPointer(std::nullopt);
}

void PictureView::keyPressEvent(QKeyEvent* event)
{
    constexpr double Step = 40;
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        m_viewpoint->zoomBy(2);
        break;
    case Qt::Key_Minus:
        m_viewpoint->zoomBy(0.5);
        break;
    case Qt::Key_0:
        m_viewpoint->showAll();
        break;
    case Qt::Key_Left:
    case Qt::Key_Right:
        panBy({event->key() == Qt::Key_Left ? Step : -Step, 0});
        break;
    case Qt::Key_Up:
    case Qt::Key_Down:
        panBy({0, event->key() == Qt::Key_Up ? Step : -Step});
        break;
    default:
        QWidget::keyPressEvent(event);
    }
}

void paintSwatch(QPainter& painter, const QRectF& rect, const QColor& colour)
{
    if (colour.alpha() == 0) {
        LegendKey::paintShape(painter, rect, LegendKey::Shape::Hatched, ColorRole::Muted);
        return;
    }
    // The rim keeps black and white classes in sight in both themes.
    QColor rim = theme::color(ColorRole::Text);
    rim.setAlpha(60);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(rim);
    painter.setBrush(colour);
    painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 2, 2);
}

} // namespace headroom
