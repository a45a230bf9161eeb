#pragma once

#include <QPoint>

#include <filesystem>
#include <functional>
#include <vector>

class QWidget;

namespace headroom {

using DropHandler = std::function<void(const std::vector<std::filesystem::path>& paths, QPoint point)>;

/// Local files and folders that are dropped on `widget`, or on any child that it has by now, go to `onDropped` and no
/// further.
void acceptFileDrops(QWidget* widget, DropHandler onDropped);

} // namespace headroom
