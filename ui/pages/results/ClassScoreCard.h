#pragma once

#include "core/TaskKind.h"
#include "runs/CheckpointReport.h"
#include "ui/widgets/Card.h"

#include <memory>

class QLabel;

namespace headroom {

class ClassScoreModel;
class ScoreTable;
class SortedScores;

/// Each class's scores in a table that sorts, over their average.
class ClassScoreCard : public Card {
    Q_OBJECT

public:
    /// `name` is the table's object name.
    explicit ClassScoreCard(const QString& name, QWidget* parent = nullptr);

    /// The order stays, and the chosen class.
    void showReport(const QString& checkpoint, std::shared_ptr<const CheckpointReport> report, TaskKind task);
    const ClassScoreModel& scores() const { return *m_model; }

    /// As a row of scores(), so that the average follows the classes.
    int chosenRow() const;
    void chooseRow(int row);

Q_SIGNALS:
    void choiceChanged();

private:
    ClassScoreModel* m_model;
    SortedScores* m_sorted;
    ScoreTable* m_table;
    QLabel* m_caveat;
};

} // namespace headroom
