#pragma once

#include "ui/widgets/SurfaceButton.h"

#include <QAbstractButton>

class QLabel;

namespace headroom {

/// The line that stands for a folded section: a chevron, its title and a summary. Checked means open.
class FoldButton : public SurfaceButton<QAbstractButton> {
public:
    FoldButton();

    void setTitle(const QString& title);
    void setSummary(const QString& summary);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_title;
    QLabel* m_summary;
};

} // namespace headroom
