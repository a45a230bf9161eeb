#pragma once

#include "runs/RunCatalog.h"
#include "ui/state/Pacer.h"

#include <QWidget>

class QComboBox;

namespace headroom {

class Card;
class RunFeed;
class RunHistory;
class RunPlot;
class SegmentedControl;
class TextTableModel;

/// Some runs' curves on one plot, beside the options in which they differ.
class Comparison : public QWidget {
    Q_OBJECT

public:
    explicit Comparison(QWidget* parent = nullptr);
    ~Comparison() override;

    /// Only as many are drawn as there are colours for. Their events are read off the window's thread.
    void setRuns(const RunRecords& runs);

private:
    Card* makeDifferencesCard();
    void showDifferences(const RunRecords& runs);
    std::vector<const RunHistory*> histories() const;
    void showCurves();
    void dropPlot();

    std::vector<std::unique_ptr<RunFeed>> m_feeds;
    QStringList m_names;
    QString m_wanted = "loss"; ///< the overlay last chosen, which the present runs may lack

    Card* m_plotCard;
    QComboBox* m_choice;
    SegmentedControl* m_axis;
    RunPlot* m_plot = nullptr; ///< made anew for other runs or another overlay
    TextTableModel* m_differences;
    Card* m_differencesCard;
    Pacer m_pacer;
};

} // namespace headroom
