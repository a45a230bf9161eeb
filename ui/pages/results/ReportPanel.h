#pragma once

#include "core/RunEvent.h"
#include "runs/RunFolder.h"
#include "ui/state/Background.h"

#include <QElapsedTimer>
#include <QWidget>

class QStackedLayout;

namespace headroom {

class ClassifierReport;
class Draft;
class EmptyState;
class OutputsCard;
class SegmenterReport;

/// What one checkpoint gets right and wrong, in the form that suits its task, or why that cannot be told.
class ReportPanel : public QWidget {
    Q_OBJECT

public:
    /// A classifier's examples can be corrected, and `draft` gets those edits while it has the run's data open.
    explicit ReportPanel(Draft& draft, QWidget* parent = nullptr);

    /// Reads it off the window's thread.
    void showCheckpoint(const Checkpoint& checkpoint, const StartEvent& run);
    /// Forgets the run, and shows nothing until the next checkpoint has been read.
    void clear();

private:
    /// Has `read` make a report, and hands it to `show`, or else says why there is none.
    template <typename Read, typename Show>
    void load(const QString& name, const StartEvent& run, Read read, const Show& show);

    ClassifierReport* m_classifier;
    SegmenterReport* m_segmenter;
    OutputsCard* m_outputs;
    EmptyState* m_message;
    QStackedLayout* m_stack;

    QElapsedTimer m_reading;
    Background m_background;
};

} // namespace headroom
