#pragma once

#include "ui/pages/results/ScoreTable.h"

namespace headroom {

class OutputModel;

/// Each output beside its reference, in up to three lines, with the differences marked. It has the model fetch the rows
/// in view.
class OutputTable : public ScoreTable {
    Q_OBJECT

public:
    explicit OutputTable(OutputModel* model, QWidget* parent = nullptr);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void fitRows();

    OutputModel* m_model;
};

} // namespace headroom
