#pragma once

#include "runs/Trial.h"

#include <QAbstractTableModel>

#include <vector>

namespace headroom {

/// A trial's inputs, each with what the model made of it, or why it could not be read.
class TrialModel : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr int InputColumn = 0;
    static constexpr int OutcomeColumn = 1;
    static constexpr int ProbabilityColumn = 2; ///< only for a classifier that does not search

    using QAbstractTableModel::QAbstractTableModel;

    /// Empties it. Files are named from `dropped`, the files and folders that were given.
    void reset(TaskKind task, std::vector<std::filesystem::path> dropped);
    /// Whether recordings are searched for detections.
    void setSearching(bool searches);
    /// In the places from `first` on.
    void setResults(std::size_t first, const std::vector<TrialResult>& results);

    const std::vector<TrialResult>& results() const { return m_results; }
    QString nameOf(const TrialResult& result) const;
    /// Why it could not be read.
    QString reasonOf(const TrialResult& result) const;
    /// "398 clips · 2 unreadable".
    QString summary() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;

private:
    QString outcomeOf(const TrialResult& result) const;

    TaskKind m_task = TaskKind::AudioClassification;
    bool m_searches = false;
    std::vector<std::filesystem::path> m_dropped;
    std::vector<TrialResult> m_results;
};

/// One input's likeliest classes, or its detections.
class FindingModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    /// The rows of a recording that has only grown stay as they are.
    void setResult(TrialResult result);
    /// Null unless it lists detections.
    const Detection* detectionAt(int row) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;

private:
    TrialResult m_result;
};

} // namespace headroom
