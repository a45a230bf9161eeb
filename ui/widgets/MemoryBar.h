#pragma once

#include "core/Owners.h"

#include <QWidget>

#include <cstdint>

namespace headroom {

/// One device's memory from left to right: Headroom's share by owner, what is free, and what others hold, hatched. A
/// line marks the budget.
class MemoryBar : public QWidget {
public:
    struct Reading {
        OwnerBytes owners;
        std::int64_t otherBytes = 0;
        std::int64_t budgetBytes = 0; ///< 0 for none
        std::int64_t totalBytes = 0;  ///< what the whole width stands for

        bool operator==(const Reading&) const = default;
    };

    using QWidget::QWidget;

    void setReading(const Reading& reading);

    /// From the left of `rect`, whose width stands for `totalBytes`.
    static void paintOwners(QPainter& painter, const QRectF& rect, const OwnerBytes& owners, std::int64_t totalBytes);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    Reading m_reading;
};

} // namespace headroom
