#include "ui/itemmodels/ReportModels.h"

#include "core/Units.h"
#include "metrics/Metric.h"
#include "ui/itemmodels/ScoreRoles.h"
#include "ui/state/Strings.h"

#include <cmath>
#include <utility>

namespace headroom {
namespace {

/// Nearly every pair of classes shares a few pixels along some edge. Below this share they are left blank.
constexpr double FaintestPixelShare = 0.005;

} // namespace

QString examplesHeading(const TaskInfo& task)
{
    if (task.segments) {
        return ReportModel::tr("Pixels");
    }
    return task.hears ? ReportModel::tr("Clips") : ReportModel::tr("Texts");
}

QString predictionHeading(const TaskInfo& task)
{
    if (task.segments) {
        return ReportModel::tr("Seen as");
    }
    return task.hears ? ReportModel::tr("Heard as") : ReportModel::tr("Read as");
}

QString describeCell(const TaskInfo& task, const QString& truth, const QString& predicted)
{
    return QStringList{truth, predictionHeading(task).toLower(), predicted}.join(u' ');
}

QString metricTitle(std::string_view metric, TaskKind task)
{
    return infoOf(task).segments && metric == "accuracy" ? ReportModel::tr("Pixel accuracy")
                                                         : toQString(metricInfo(metric).title);
}

ReportModel::ReportModel(QObject* parent)
    : QAbstractTableModel(parent)
    , m_report(std::make_shared<CheckpointReport>())
{
}

void ReportModel::setReport(std::shared_ptr<const CheckpointReport> report, TaskKind task)
{
    beginResetModel();
    m_report = std::move(report);
    m_task = task;
    m_headings = headings();
    endResetModel();
}

int ReportModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() || m_report->classes.empty() ? 0 : rows();
}

int ReportModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_headings.size());
}

QVariant ReportModel::data(const QModelIndex& index, int role) const
{
    return index.isValid() ? cell(index.row(), index.column(), role) : QVariant();
}

QVariant ReportModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_headings.value(section) : QVariant();
}

QString ReportModel::className(int label) const
{
    return toQString(m_report->classes.at(label));
}

void ConfusionModel::setPercentages(bool percentages)
{
    m_percentages = percentages;
    if (rowCount() > 0) {
        Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1), {Qt::DisplayRole});
    }
}

QVariant ConfusionModel::headerData(int section, Qt::Orientation /*orientation*/, int role) const
{
    return ReportModel::headerData(section, Qt::Horizontal, role);
}

int ConfusionModel::rows() const
{
    return report().matrix.classes();
}

QStringList ConfusionModel::headings() const
{
    QStringList names;
    for (int label = 0; label < rows(); ++label) {
        names.append(className(label));
    }
    return names;
}

QVariant ConfusionModel::cell(int row, int column, int role) const
{
    const std::int64_t count = report().matrix.count(row, column);
    const std::int64_t support = report().matrix.scoresOf(row).support;
    const double share = count > 0 ? static_cast<double>(count) / static_cast<double>(support) : 0;
    const auto sentence = [&] {
        return tr("%1: %2 of %3")
            .arg(describeCell(task(), className(row), className(column)), toQString(formatCount(count)),
                 toQString(countOf(support, task().segments ? "pixel" : task().noun)));
    };
    const bool isBlank = count == 0 || (task().segments && share < FaintestPixelShare);

    switch (role) {
    case Qt::DisplayRole:
        if (isBlank) {
            return QString();
        }
        if (m_percentages) {
            return share < 0.005 ? QStringLiteral("<1") : QString::number(std::lround(share * 100));
        }
        return toQString(formatCount(count));
    case ShareRole:
        return isBlank ? 0 : share;
    case Qt::AccessibleTextRole:
        return sentence();
    case Qt::ToolTipRole:
        return plainToolTip(sentence());
    default:
        return {};
    }
}

int MistakeModel::rows() const
{
    return static_cast<int>(report().mistakes.size());
}

QStringList MistakeModel::headings() const
{
    return {tr("True class"), predictionHeading(task()), examplesHeading(task())};
}

QVariant MistakeModel::cell(int row, int column, int role) const
{
    if (role != Qt::DisplayRole) {
        return {};
    }
    const Mistake& mistake = report().mistakes.at(row);
    if (column == 2) {
        return toQString(formatCount(mistake.examples));
    }
    return className(column == 0 ? mistake.truth : mistake.predicted);
}

} // namespace headroom
