#pragma once

#include "runs/RunCatalog.h"

#include <QAbstractTableModel>

namespace headroom {

/// The user's runs, a row each. Those that are ticked are the ones to compare.
class RunTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Name, State, Model, Data, Best, Started, Disk, Columns };
    static constexpr int SortRole = Qt::UserRole;
    /// Of the name's cell: all that a search looks in.
    static constexpr int SearchRole = Qt::UserRole + 1;

    using QAbstractTableModel::QAbstractTableModel;

    /// Resets the model only if other runs are listed than before.
    void setRuns(const RunRecords& runs);
    const RunRecords& runs() const { return m_runs; }

    /// In the order in which they were ticked.
    RunRecords ticked() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

Q_SIGNALS:
    void ticksChanged();

private:
    RunRecords m_runs;
    std::vector<std::string> m_ages; ///< as last shown
    std::vector<std::filesystem::path> m_ticked;
};

} // namespace headroom
