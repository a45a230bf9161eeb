#pragma once

#include "runs/Verdicts.h"

#include <QWidget>

#include <optional>

class QPushButton;

namespace headroom {

class Banner;
class ClassesView;
class ConfusionCards;
class Draft;
class ExamplesCard;
class RunEdits;
class SegmentedControl;

/// What a classifier gets right and wrong, in tabs: its confusion matrix with each cell's examples, its classes, its
/// mistakes, and the labels that it doubts. With several labels an example there is no matrix.
class ClassifierReport : public QWidget {
    Q_OBJECT

public:
    explicit ClassifierReport(Draft& draft, QWidget* parent = nullptr);

    /// The tab stays.
    void showReport(const Checkpoint& checkpoint, CheckpointReport report, TaskKind task);
    void forgetRun() { m_source.reset(); }

private:
    enum Tab : std::uint8_t { ConfusionTab, ClassesTab, MistakesTab, SuspectsTab };

    void connectEdits();
    void showTab();
    void listExamples();

    RunEdits* m_edits;
    SegmentedControl* m_tabs;
    QPushButton* m_nextRun;
    Banner* m_banner;
    ConfusionCards* m_confusion;
    ClassesView* m_classes;
    ExamplesCard* m_examples;
    std::optional<VerdictSource> m_source;
    TaskKind m_task = TaskKind::AudioClassification;
};

} // namespace headroom
