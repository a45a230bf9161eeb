#include "ui/itemmodels/CheckpointModel.h"

#include "core/Units.h"
#include "metrics/Metric.h"
#include "metrics/TaskMetrics.h"
#include "runs/RunStory.h"
#include "ui/itemmodels/ReportModels.h"
#include "ui/itemmodels/ScoreRoles.h"
#include "ui/state/Strings.h"

#include <algorithm>
#include <utility>

namespace headroom {
namespace {

std::vector<std::string_view> columnsOf(TaskKind task, std::string_view leadingMetric)
{
    if (infoOf(task).segments) {
        return {"mean_iou", "mean_iou_per_image", leadingMetric == "loss" ? "loss" : "accuracy"};
    }
    if (infoOf(task).writes()) {
        return {metricsOf(task)[0], metricsOf(task)[1], "loss"};
    }
    if (leadingMetric == "map") {
        return {"map", "f1", "loss"};
    }
    const bool usual = leadingMetric == "accuracy" || leadingMetric == "loss";
    return {"accuracy", usual ? "f1" : metricInfo(leadingMetric).name, "loss"};
}

/// Short enough for three to stand beside the names.
QString headingOf(std::string_view metric, TaskKind task)
{
    if (metric == "mean_iou") {
        return CheckpointModel::tr("mIoU");
    }
    if (metric == "mean_iou_per_image") {
        return CheckpointModel::tr("Per image");
    }
    return infoOf(task).segments && metric == "accuracy" ? CheckpointModel::tr("Pixels") : metricTitle(metric, task);
}

} // namespace

void CheckpointModel::setCheckpoints(std::vector<Checkpoint> checkpoints, std::optional<std::int64_t> bestStep,
                                     TaskKind task, std::string_view leadingMetric)
{
    const std::int64_t lastStep = checkpoints.empty() ? 0 : checkpoints.back().step;
    std::ranges::reverse(checkpoints);
    std::ranges::stable_partition(checkpoints, [bestStep](const Checkpoint& each) { return each.step == bestStep; });

    std::vector<std::string_view> metrics;
    if (std::ranges::any_of(checkpoints, [](const Checkpoint& each) { return !each.metrics.empty(); })) {
        metrics = columnsOf(task, leadingMetric);
    }
    if (bestStep == m_bestStep && metrics == m_metrics &&
        std::ranges::equal(checkpoints, m_checkpoints, {}, &Checkpoint::folder, &Checkpoint::folder)) {
        return;
    }
    beginResetModel();
    m_checkpoints = std::move(checkpoints);
    m_metrics = std::move(metrics);
    m_task = task;
    m_bestStep = bestStep;
    m_lastStep = lastStep;
    endResetModel();
}

int CheckpointModel::rowOf(std::optional<std::int64_t> step) const
{
    const auto found =
        std::ranges::find_if(m_checkpoints, [step](const Checkpoint& each) { return each.step == step; });
    return found == m_checkpoints.end() ? -1 : static_cast<int>(found - m_checkpoints.begin());
}

int CheckpointModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_checkpoints.size());
}

int CheckpointModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : 1 + std::max(static_cast<int>(m_metrics.size()), 1);
}

QVariant CheckpointModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const Checkpoint& checkpoint = checkpointAt(index.row());
    if (role == Qt::DisplayRole) {
        return textOf(checkpoint, index.column());
    }
    if ((role == BadgeRole || role == Qt::AccessibleDescriptionRole) && index.column() == 0) {
        return badgeOf(checkpoint);
    }
    return {};
}

QVariant CheckpointModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    if (section == 0 || m_metrics.empty()) {
        const QString heading = section == 0 ? tr("Name") : tr("Size");
        return role == Qt::DisplayRole ? heading : QVariant();
    }
    const std::string_view metric = m_metrics.at(section - 1);
    if (role == Qt::ToolTipRole) {
        return metricTitle(metric, m_task);
    }
    return role == Qt::DisplayRole ? headingOf(metric, m_task) : QVariant();
}

QString CheckpointModel::textOf(const Checkpoint& checkpoint, int column) const
{
    if (column == 0) {
        return toQString(checkpointName(checkpoint.step));
    }
    if (m_metrics.empty()) {
        return toQString(formatBytes(checkpoint.bytes));
    }
    const std::string_view metric = m_metrics.at(column - 1);
    return toQString(checkpoint.metrics.contains(metric) ? formatScore(metric, scoreOf(checkpoint.metrics, metric))
                                                         : "–");
}

QString CheckpointModel::badgeOf(const Checkpoint& checkpoint) const
{
    QStringList words;
    if (checkpoint.step == m_bestStep) {
        words.append(tr("best"));
    }
    if (checkpoint.step == m_lastStep) {
        words.append(tr("last"));
    }
    return words.join(", ");
}

} // namespace headroom
