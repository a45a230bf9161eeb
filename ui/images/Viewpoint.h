#pragma once

#include <QObject>
#include <QRectF>

#include <optional>

namespace headroom {

/// Which part of a picture is looked at, and pointed at. Places count the picture's width and height as 1, so views of
/// any size can share one.
class Viewpoint : public QObject {
    Q_OBJECT

public:
    static constexpr double MostZoom = 64;

    using QObject::QObject;

    /// 1 shows all of it.
    double zoom() const { return m_zoom; }
    QPointF centre() const { return m_centre; }
    std::optional<QPointF> pointer() const { return m_pointer; }

    void look(double zoom, QPointF centre);
    void zoomBy(double factor) { look(m_zoom * factor, m_centre); }
    void showAll() { look(1, m_centre); }
    void setPointer(std::optional<QPointF> place);

Q_SIGNALS:
    void moved();
    void pointerMoved();

private:
    double m_zoom = 1;
    QPointF m_centre{0.5, 0.5};
    std::optional<QPointF> m_pointer;
};

} // namespace headroom
