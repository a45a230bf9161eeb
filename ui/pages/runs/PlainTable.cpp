#include "ui/pages/runs/PlainTable.h"

#include <QHeaderView>
#include <QScrollBar>

namespace headroom {

QTableView* makePlainTable(QAbstractItemModel* model, const QString& objectName, const QString& accessibleName)
{
    constexpr int RowHeight = 28;
    auto* table = new QTableView;
    table->setObjectName(objectName);
    table->setAccessibleName(accessibleName);
    table->setModel(model);
    table->setSelectionBehavior(QTableView::SelectRows);
    table->setSelectionMode(QTableView::SingleSelection);
    table->setVerticalScrollMode(QTableView::ScrollPerPixel);
    table->setHorizontalScrollMode(QTableView::ScrollPerPixel);
    table->setTabKeyNavigation(false);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTextElideMode(Qt::ElideMiddle);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(RowHeight);
    table->verticalScrollBar()->setSingleStep(RowHeight);

    QHeaderView* header = table->horizontalHeader();
    header->setHighlightSections(false);
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setSectionResizeMode(QHeaderView::ResizeToContents);
    header->setMaximumSectionSize(340);
    header->setStretchLastSection(true);
    return table;
}

} // namespace headroom
