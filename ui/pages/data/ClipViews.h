#pragma once

#include "ui/itemmodels/ClipTableModel.h"

#include <QStackedWidget>

#include <vector>

class QAbstractItemView;
class QItemSelectionModel;
class QTableView;

namespace headroom {

class ClipGrid;
class ClipTable;
class EmptyState;
class Thumbnails;

/// The clips as a grid or as a list, with one selection. It keeps the user's place while the rows change.
class ClipViews : public QStackedWidget {
    Q_OBJECT

public:
    ClipViews(ClipTableModel* clips, Thumbnails* thumbnails, QWidget* parent = nullptr);

    void showAsList(bool asList);
    /// The grid or the list, whichever was asked for.
    QAbstractItemView* view() const;
    QTableView* table() const;
    const ClipTableModel& clips() const { return *m_clips; }

    /// -1 for none.
    int currentRow() const;
    void chooseRow(int row);
    /// The next change of rows goes to the first.
    void forgetPlace();
    int selectedCount() const;
    std::vector<int> selectedRows() const;

Q_SIGNALS:
    void rowChosen(int row);
    void selectionChanged();
    void taskChanged(headroom::TaskKind task);

private:
    struct Place {
        int current = -1;
        std::vector<int> selected;
        int topRow = 0;
        int topOffset = 0; ///< pixels from the viewport's top to that row's
    };

    void followTask();
    QItemSelectionModel* selection() const;
    void notePlace();
    void restorePlace(ClipTableModel::Change change);
    void restoreSelection();
    void restoreScroll();
    void showView();

    ClipTableModel* m_clips;
    ClipGrid* m_grid;
    ClipTable* m_table;
    EmptyState* m_noMatch;
    TaskKind m_task = TaskKind::AudioClassification; ///< of the rows
    bool m_asList = false;
    Place m_place; ///< before the last change of rows
};

} // namespace headroom
