#pragma once

#include "core/TaskKind.h"
#include "runs/CheckpointReport.h"
#include "ui/widgets/Card.h"

class QLabel;

namespace headroom {

class LabelScoreModel;

/// Each class's threshold and scores, for a checkpoint that gives a clip several labels.
class LabelScoreCard : public Card {
    Q_OBJECT

public:
    explicit LabelScoreCard(int rowHeight, QWidget* parent = nullptr);

    void showReport(const QString& checkpoint, CheckpointReport report, TaskKind task);

private:
    LabelScoreModel* m_model;
    QLabel* m_caveat;
};

} // namespace headroom
