#pragma once

#include "runs/SweepReport.h"
#include "ui/widgets/Card.h"

class QComboBox;

namespace headroom {

class ElidedLabel;
class SegmentedControl;
class TextTableModel;

/// One grid's or cross-validation's table of scores, with their mean and deviation.
class SweepsCard : public Card {
    Q_OBJECT

public:
    explicit SweepsCard(QWidget* parent = nullptr);

    /// It turns to a sweep that is new, and otherwise keeps to the one chosen.
    void setRuns(const RunRecords& runs);
    bool isEmpty() const { return m_sweeps.empty(); }
    /// The chosen sweep's.
    RunRecords compared() const;

Q_SIGNALS:
    void comparedChanged();

private:
    void showChosen();

    std::vector<SweepReport> m_sweeps; ///< as the choice lists them
    QComboBox* m_choice;
    SegmentedControl* m_pick;
    TextTableModel* m_table;
    ElidedLabel* m_note;
};

} // namespace headroom
