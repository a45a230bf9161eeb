#pragma once

#include "core/TaskKind.h"
#include "runs/CheckpointReport.h"

#include <QWidget>

#include <memory>

namespace headroom {

class Card;
class ConfusionModel;
class ConfusionView;
class MistakeModel;
class ScoreTable;
class SegmentedControl;

/// A confusion matrix, with its commonest mistakes beneath it or beside it. A choice in one shows in the other.
class ConfusionCards : public QWidget {
    Q_OBJECT

public:
    explicit ConfusionCards(Qt::Orientation orientation, QWidget* parent = nullptr);

    /// The chosen cell stays while it has examples, and is else the commonest mistake.
    void showReport(const std::shared_ptr<const CheckpointReport>& report, TaskKind task);
    /// The row is the true class and the column the predicted one.
    QModelIndex chosenCell() const;

Q_SIGNALS:
    void choiceChanged();

private:
    void buildMatrixCard();
    void linkSelections();
    void choose(int truth, int predicted);

    ConfusionModel* m_confusionModel;
    MistakeModel* m_mistakeModel;
    ConfusionView* m_confusion;
    ScoreTable* m_mistakes;
    Card* m_confusionCard;
    Card* m_mistakeCard;
    SegmentedControl* m_unit;
};

} // namespace headroom
