#pragma once

#include "runs/TrialLog.h"
#include "ui/state/AudioOutput.h"
#include "ui/widgets/Card.h"

class QPlainTextEdit;
class QStackedWidget;

namespace headroom {

class EmptyState;
class FindingModel;
class ScoreTable;
class SegmentView;
class SoundView;

/// One input of a trial, to see, hear or read, beside all that the model made of it.
class TrialDetail : public Card {
    Q_OBJECT

public:
    explicit TrialDetail(std::unique_ptr<AudioOutput> output, QWidget* parent = nullptr);

    void showResult(const TrialResult& result, TaskKind task, const TrialSetup& setup);
    void showFailure(const QString& title, const QString& reason);
    /// Takes away what the model made of it. A sound stays, so that another hop or threshold keeps the zoom.
    void clearFindings();
    void clear();

    void setSteps(bool back, bool forward);
    void togglePlayback();

Q_SIGNALS:
    void stepRequested(int inputs);

private:
    void present(QWidget* view);

    SoundView* m_sound;
    SegmentView* m_segments;
    QPlainTextEdit* m_input;
    EmptyState* m_message;
    QStackedWidget* m_stack;
    FindingModel* m_findings;
    ScoreTable* m_table;
    QPlainTextEdit* m_output;
    QWidget* m_divider;
};

} // namespace headroom
