#pragma once

#include "core/TaskKind.h"
#include "runs/RunFolder.h"

#include <QAbstractTableModel>

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace headroom {

/// A run's checkpoints: the best, and then the rest from the latest back. Where none was scored, it shows their sizes.
class CheckpointModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    /// `checkpoints` rise by step. `leadingMetric`, which picked the best, always gets a column. Resets the model only
    /// if any of this is new.
    void setCheckpoints(std::vector<Checkpoint> checkpoints, std::optional<std::int64_t> bestStep, TaskKind task,
                        std::string_view leadingMetric);

    const Checkpoint& checkpointAt(int row) const { return m_checkpoints.at(row); }
    /// -1 if there is none at that step.
    int rowOf(std::optional<std::int64_t> step) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;

private:
    QString textOf(const Checkpoint& checkpoint, int column) const;
    QString badgeOf(const Checkpoint& checkpoint) const;

    std::vector<Checkpoint> m_checkpoints;
    std::vector<std::string_view> m_metrics; ///< the columns after the name
    TaskKind m_task = TaskKind::AudioClassification;
    std::optional<std::int64_t> m_bestStep;
    std::int64_t m_lastStep = 0;
};

} // namespace headroom
