#pragma once

#include "runs/RunCatalog.h"
#include "ui/widgets/Card.h"

#include <functional>

class QAbstractButton;
class QHBoxLayout;
class QSortFilterProxyModel;
class QTableView;

namespace headroom {

class ElidedLabel;
class RunLibrary;
class Runner;
class RunTableModel;

/// Every run, to sort and search, and what can be done with the chosen one.
class RunListCard : public Card {
    Q_OBJECT

public:
    RunListCard(RunLibrary& library, const Runner& runner, QWidget* parent = nullptr);

    /// Catches up with the library.
    void refresh();
    /// The ticked runs, or else the chosen one.
    RunRecords compared() const;

Q_SIGNALS:
    void comparedChanged();
    void monitorRequested(const std::filesystem::path& run);
    void resultsRequested(const std::filesystem::path& run);
    void resumeRequested(const std::filesystem::path& run);
    void cloneRequested(const headroom::Options& options);

private:
    struct Action {
        QAbstractButton* button;
        std::function<bool(const RunRecord&)> suits;
    };

    void setUpTable();
    QHBoxLayout* makeActions();
    /// Null if the list is empty.
    std::shared_ptr<const RunRecord> chosen() const;
    void choose(const std::filesystem::path& run);
    void showChosen();

    RunLibrary& m_library;
    const Runner& m_runner;
    RunTableModel* m_model;
    QSortFilterProxyModel* m_shown;
    QTableView* m_table;
    ElidedLabel* m_note;
    std::vector<Action> m_actions;
};

} // namespace headroom
