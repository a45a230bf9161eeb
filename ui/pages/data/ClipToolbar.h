#pragma once

#include "core/TaskKind.h"

#include <QWidget>

class QComboBox;
class QLineEdit;
class QToolButton;

namespace headroom {

class ClipTableModel;
class ClipViews;

/// Searches and sorts the clips, and chooses how they are shown.
class ClipToolbar : public QWidget {
    Q_OBJECT

public:
    ClipToolbar(ClipTableModel* clips, ClipViews* views, QWidget* parent = nullptr);

    bool showsCharts() const;
    void setChartsEnabled(bool enabled);
    /// Leaves the charts for the grid or the list, whichever was last shown.
    void showClips();
    void clearSearch();

Q_SIGNALS:
    void chartsToggled();

private:
    void setTask(TaskKind kind);

    QLineEdit* m_search;
    QComboBox* m_sort;
    QToolButton* m_list;
    QToolButton* m_grid;
    QToolButton* m_charts;
    QToolButton* m_lastView = nullptr;
};

} // namespace headroom
