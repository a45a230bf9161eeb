#pragma once

#include <QWidget>

class QAbstractItemView;
class QPushButton;

namespace headroom {

class RunEdits;
class VerdictModel;
struct KnownExample;

/// Relabels or excludes the chosen example for the next run, and undoes that. It gives the view F2, Delete and Ctrl+Z.
class NextRunBar : public QWidget {
    Q_OBJECT

public:
    NextRunBar(RunEdits& edits, const VerdictModel& model, QAbstractItemView& view, QWidget* parent = nullptr);

private:
    /// Null until it is known and can be edited.
    const KnownExample* chosen() const;
    int chosenRow() const;
    bool isExcluded() const;
    void showState();
    void askForLabel();

    RunEdits& m_edits;
    const VerdictModel& m_model;
    QAbstractItemView& m_view;
    QPushButton* m_relabel;
    QPushButton* m_exclude;
    QPushButton* m_undo;
};

} // namespace headroom
