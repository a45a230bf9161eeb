#pragma once

#include "core/TaskKind.h"

class QTableView;

namespace headroom {

/// For a table whose first two columns are the input and the target. A cell that holds a text then runs in that text's
/// direction, takes two lines if its row has room, and gives way at its end.
void showTextsIn(QTableView& table, const TaskInfo& task);

} // namespace headroom
