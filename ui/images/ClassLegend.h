#pragma once

#include "ui/images/Pictures.h"

#include <QListWidget>

namespace headroom {

/// Classes with their colours and shares, in rows that wrap. Pointing at one highlights it, and a click or the arrow
/// keys keep it so, until a second click or Escape.
class ClassLegend : public QListWidget {
    Q_OBJECT

public:
    explicit ClassLegend(QWidget* parent = nullptr);

    /// A share of 0 is not shown. A class that was kept highlighted stays so if it is among them.
    void setClasses(const PixelClasses& classes, std::span<const ClassShare> shown);
    /// It scrolls past this many; at first 3.
    void setMostRows(int rows);
    std::optional<PixelLabel> highlighted() const { return m_highlighted; }

    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;
    int heightForWidth(int width) const override;

Q_SIGNALS:
    void highlightChanged(std::optional<headroom::PixelLabel> label);

protected:
    bool viewportEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void highlight(const QListWidgetItem* pointed);

    int m_mostRows = 3;
    std::optional<PixelLabel> m_highlighted;
};

} // namespace headroom
