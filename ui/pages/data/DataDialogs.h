#pragma once

#include <QStringList>

#include <functional>

class QWidget;

namespace headroom {

/// Asks for one folder, or for tables, Parquet and text files, without blocking. `onPicked` never gets none.
void pickData(QWidget* parent, bool files, const std::function<void(const QStringList&)>& onPicked);

} // namespace headroom
