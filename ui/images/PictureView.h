#pragma once

#include "ui/images/Pictures.h"
#include "ui/images/Viewpoint.h"

#include <QWidget>

#include <memory>

namespace headroom {

/// A picture fitted to its room, with a mask over it, which names the class under the pointer. The wheel, + and - zoom,
/// a drag and the arrows pan, and a double click or 0 shows all. Painting costs the same whatever the mask's size.
class PictureView : public QWidget {
    Q_OBJECT

public:
    explicit PictureView(QWidget* parent = nullptr);

    /// Either may be missing, and they need not be of one size. The zoom stays.
    void setPicture(QImage picture);
    void setLabels(Mask mask, PixelClasses classes);
    void clear();

    void setOpacity(double opacity);
    void setHighlighted(std::optional<PixelLabel> label);
    /// Where the picture lies in room to spare; at first in the middle.
    void setAlignment(Qt::Alignment alignment);
    /// From now on the two zoom, pan and point as one.
    void shareViewpoint(const PictureView& other);

    const QImage& picture() const { return m_picture; }
    const Mask& labels() const { return m_mask; }
    const Overlay& overlay() const { return m_overlay; }
    Viewpoint& viewpoint() const { return *m_viewpoint; }
    /// Where all of the picture lies, in this widget's pixels. When zoomed, it reaches past the widget.
    QRectF pictureRect() const;
    /// Nothing without a mask, or while the pointer is on no view of this viewpoint.
    std::optional<PixelLabel> pointedLabel() const;

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void watch(std::shared_ptr<Viewpoint> viewpoint);
    QSizeF fittedSize() const;
    /// The place in the picture that lies at a point of this widget.
    QPointF placeAt(QPointF point) const;
    /// The picture, or a copy averaged down to the size at which it is shown.
    const QImage& pictureToDraw();
    void panBy(QPointF pixels);
    void paintPointed(QPainter& painter, const QRect& shown, PixelLabel label) const;

    QImage m_picture;
    QImage m_shrunk;
    Mask m_mask;
    PixelClasses m_classes;
    Overlay m_overlay;
    Qt::Alignment m_alignment = Qt::AlignCenter;
    std::shared_ptr<Viewpoint> m_viewpoint;
    QPointF m_dragged; ///< where the pointer last was in a drag
};

/// A class's colour as a small square. That of ignored pixels, which is clear, is hatched.
void paintSwatch(QPainter& painter, const QRectF& rect, const QColor& colour);

} // namespace headroom
