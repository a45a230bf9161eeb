#pragma once

#include <QTableView>
#include <QWidget>

namespace headroom {

/// Shows a ConfusionModel. The cells shrink to fit until the names would touch; beyond that they scroll, and the names
/// stay in view.
class ConfusionView : public QWidget {
    Q_OBJECT

public:
    explicit ConfusionView(QAbstractItemModel* model, QWidget* parent = nullptr);

    /// The cells, named "confusionMatrix".
    QTableView* table() const { return m_table; }

    /// How deep the colour of a cell with the least share is, from 0 to 1.
    void setLeastDepth(float depth) { m_leastDepth = depth; }
    float leastDepth() const { return m_leastDepth; }

    QSize minimumSizeHint() const override { return {280, 220}; }

protected:
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void arrange();
    QString nameOf(int label, int width) const;
    void setNamePen(QPainter& painter, bool chosen) const;
    void paintRowNames(QPainter& painter) const;
    void paintColumnNames(QPainter& painter) const;
    void paintAxisTitles(QPainter& painter) const;

    QTableView* m_table;
    float m_leastDepth = 0;
    QFont m_nameFont;
    int m_nameWidth = 0;  ///< the longest name's, up to a limit
    int m_slant = 0;      ///< of the columns' names, in degrees
    int m_footHeight = 0; ///< the room that they take
};

} // namespace headroom
