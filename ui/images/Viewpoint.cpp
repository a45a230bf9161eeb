#include "ui/images/Viewpoint.h"

#include <algorithm>

namespace headroom {

void Viewpoint::look(double zoom, QPointF centre)
{
    m_zoom = std::clamp(zoom, 1.0, MostZoom);
    const double margin = 0.5 / m_zoom;
    m_centre = {std::clamp(centre.x(), margin, 1 - margin), std::clamp(centre.y(), margin, 1 - margin)};
    Q_EMIT moved();
}

void Viewpoint::setPointer(std::optional<QPointF> place)
{
    if (place != m_pointer) {
        m_pointer = place;
        Q_EMIT pointerMoved();
    }
}

} // namespace headroom
