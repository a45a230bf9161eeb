#pragma once

#include "ui/itemmodels/ClipTableModel.h"
#include "ui/state/Thumbnails.h"

#include <QListView>

namespace headroom {

/// Clips or images as thumbnails, in as many columns as fill the width. Only cells that are painted ask for theirs.
class ClipGrid : public QListView {
    Q_OBJECT

public:
    ClipGrid(ClipTableModel* clips, Thumbnails* thumbnails, QWidget* parent = nullptr);

    void setTask(TaskKind kind);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    void fitCells();

    Thumbnails* m_thumbnails;
    double m_aspect = 0; ///< of a picture: its height for a width of 1
};

} // namespace headroom
