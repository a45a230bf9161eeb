#pragma once

#include "core/TaskKind.h"

#include <QTableView>

namespace headroom {

class ClipTableModel;

/// The examples as a list. Columns of text share the room that the others leave.
class ClipTable : public QTableView {
    Q_OBJECT

public:
    explicit ClipTable(ClipTableModel* clips, QWidget* parent = nullptr);

    void setTask(TaskKind kind);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitColumns();

    TaskKind m_task = TaskKind::AudioClassification;
};

} // namespace headroom
