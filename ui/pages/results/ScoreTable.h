#pragma once

#include <QTableView>

namespace headroom {

/// A table of names and figures, one row of which is chosen. It draws the roles of ScoreRoles.h. Its text is 8 px in
/// from its edges, so that the mark of the chosen row reaches beyond the text.
class ScoreTable : public QTableView {
    Q_OBJECT

public:
    /// The first `nameColumns` are set left and share the spare width. The rest are figures, set right.
    ScoreTable(QAbstractItemModel* model, int nameColumns, int rowHeight, QWidget* parent = nullptr);

    /// For a wide table: gives a column of bars its share of the spare width, and spreads the figures out. -1 undoes
    /// it.
    void setBarColumn(int column, int figureWidth = 112);
    /// By a click on a heading, or by Alt and its number. Until then the rows are in the model's order.
    void offerSorting();

    /// For a delegate: a cell's part of what spans its row, which is the mark of the chosen one, or else if `ruled` a
    /// line above it.
    void paintRow(QPainter& painter, const QStyleOptionViewItem& option, bool ruled) const;

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void fitColumns();

    int m_nameColumns;
    int m_barColumn = -1;
    int m_figureWidth = 0; ///< beside a column of bars
};

} // namespace headroom
