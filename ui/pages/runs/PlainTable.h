#pragma once

#include <QTableView>

namespace headroom {

/// Rows of single lines, set left, with no grid. Its columns fit their text unless the caller says otherwise.
QTableView* makePlainTable(QAbstractItemModel* model, const QString& objectName, const QString& accessibleName);

} // namespace headroom
