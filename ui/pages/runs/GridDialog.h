#pragma once

#include "core/TaskKind.h"
#include "runs/SweepPlan.h"
#include "ui/pages/runs/RunDialogs.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace headroom {

/// Asks which options to vary, and over which values. It can be accepted only while they make a grid.
class GridDialog : public FormDialog {
    Q_OBJECT

public:
    /// `resolved` are the draft's options with their defaults, whose values it shows as examples.
    GridDialog(Options resolved, TaskKind task, QWidget* parent);

    /// A row with no values is left out. Throws BadInput.
    std::vector<GridAxis> grid() const;
    bool crossValidates() const;

private:
    struct Row {
        QComboBox* option;
        QLineEdit* values;
    };

    void addRow(const QString& option, TaskKind task);
    void check();

    Options m_resolved;
    std::vector<Row> m_rows;
    QCheckBox* m_crossValidate;
    QLabel* m_verdict;
};

} // namespace headroom
