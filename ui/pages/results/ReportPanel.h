#pragma once

#include "core/RunEvent.h"
#include "runs/CheckpointReport.h"
#include "ui/state/Background.h"

#include <QElapsedTimer>
#include <QWidget>

class QGridLayout;
class QStackedLayout;

namespace headroom {

class Card;
class ClassScoreModel;
class ConfusionModel;
class ConfusionView;
class Draft;
class EmptyState;
class LabelScoreCard;
class MistakeModel;
class OutputsCard;
class ScoreTable;
class SegmentedControl;

/// What one checkpoint gets right and wrong: its confusion matrix, its commonest mistakes and its scores by class.
/// Choosing in one of the three shows the same in the others. With several labels an example, one table replaces them,
/// and for a model that writes text, its outputs do.
class ReportPanel : public QWidget {
    Q_OBJECT

public:
    explicit ReportPanel(Draft& draft, QWidget* parent = nullptr);

    /// Reads it off the window's thread.
    void showCheckpoint(const Checkpoint& checkpoint, const StartEvent& run);
    /// Shows nothing until the next checkpoint has been read.
    void clear();

private:
    void buildCards();
    void arrangeCards(int classes);
    void linkSelections();
    /// Has `read` make a report, and hands it to `show`, or else says why there is none.
    template <typename Read, typename Show>
    void load(const QString& name, const StartEvent& run, Read read, const Show& show);
    void showReport(const QString& name, CheckpointReport report, TaskKind task);

    ConfusionModel* m_confusionModel;
    MistakeModel* m_mistakeModel;
    ClassScoreModel* m_classModel;
    ConfusionView* m_confusion;
    ScoreTable* m_mistakes;
    ScoreTable* m_classes;
    Card* m_confusionCard;
    Card* m_mistakeCard;
    Card* m_classCard;
    LabelScoreCard* m_labelCard;
    OutputsCard* m_outputs;
    SegmentedControl* m_unit;
    EmptyState* m_noMistakes;
    EmptyState* m_message;
    QGridLayout* m_grid;
    QStackedLayout* m_stack;

    QElapsedTimer m_reading;
    Background m_background;
};

} // namespace headroom
