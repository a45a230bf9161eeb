#include "ui/itemmodels/ReportModels.h"

#include "core/Units.h"
#include "metrics/Metric.h"
#include "ui/itemmodels/ScoreRoles.h"
#include "ui/state/Strings.h"

#include <array>
#include <cmath>
#include <utility>

namespace headroom {
namespace {

ClassScores averageOf(const std::optional<MacroScores>& macro, std::int64_t examples)
{
    const MacroScores means = macro.value_or(MacroScores{});
    return {.precision = means.precision, .recall = means.recall, .f1 = means.f1, .support = examples};
}

/// A class in neither the truth nor the predictions has no scores, and no part in the average.
bool isScored(const ClassScores& scores)
{
    return scores.support > 0 || scores.predicted > 0;
}

/// Precision, recall or F1, from 0.
QString ratioText(const ClassScores& scores, int which)
{
    const std::array ratios{scores.precision, scores.recall, scores.f1};
    return toQString(isScored(scores) ? formatScore("f1", ratios.at(which)) : "–");
}

} // namespace

QString examplesHeading(const TaskInfo& task)
{
    return task.hears ? ReportModel::tr("Clips") : ReportModel::tr("Texts");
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
        return (task().hears ? tr("%1 heard as %2: %3 of %4") : tr("%1 read as %2: %3 of %4"))
            .arg(className(row), className(column), toQString(formatCount(count)),
                 toQString(countOf(support, task().noun)));
    };

    switch (role) {
    case Qt::DisplayRole:
        if (count == 0) {
            return QString();
        }
        if (m_percentages) {
            return share < 0.005 ? QStringLiteral("<1") : QString::number(std::lround(share * 100));
        }
        return toQString(formatCount(count));
    case ShareRole:
        return share;
    case Qt::AccessibleTextRole:
        return sentence();
    case Qt::ToolTipRole:
        return plainToolTip(sentence());
    default:
        return {};
    }
}

int ClassScoreModel::rows() const
{
    return report().matrix.classes() + 1;
}

QStringList ClassScoreModel::headings() const
{
    return {tr("Class"), examplesHeading(task()), tr("Precision"), tr("Recall"), tr("F1")};
}

QVariant ClassScoreModel::cell(int row, int column, int role) const
{
    const ConfusionMatrix& matrix = report().matrix;
    const bool isAverage = row == matrix.classes();
    if (role == TotalRole) {
        return isAverage;
    }
    if (role != Qt::DisplayRole && role != ShareRole) {
        return {};
    }
    const ClassScores scores = isAverage ? averageOf(matrix.macro(), matrix.total()) : matrix.scoresOf(row);
    if (role == ShareRole) {
        return column == F1Column && isScored(scores) ? scores.f1 : QVariant();
    }
    if (column == 0) {
        return isAverage ? tr("Macro average") : className(row);
    }
    if (column == ExamplesColumn) {
        return toQString(formatCount(scores.support));
    }
    return ratioText(scores, column - 2);
}

int LabelScoreModel::rows() const
{
    return report().labels ? static_cast<int>(report().classes.size()) + 1 : 0;
}

QStringList LabelScoreModel::headings() const
{
    return {tr("Class"), examplesHeading(task()), tr("Threshold"), tr("Precision"), tr("Recall"),
            tr("F1"),    tr("Average precision")};
}

QVariant LabelScoreModel::cell(int row, int column, int role) const
{
    const std::optional<MultiLabelReport>& labels = report().labels;
    const bool isAverage = row == rows() - 1;
    if (role == TotalRole) {
        return isAverage;
    }
    if (!labels || (role != Qt::DisplayRole && role != ShareRole)) {
        return {};
    }
    const std::optional<double> average = isAverage ? meanOf(labels->rankings, &ClassRanking::averagePrecision)
                                                    : labels->rankings.at(row).averagePrecision;
    if (role == ShareRole) {
        return column == AveragePrecisionColumn && average ? *average : QVariant();
    }
    const ClassScores scores =
        isAverage ? averageOf(macroOf(labels->classes), labels->examples) : labels->classes.at(row);
    switch (column) {
    case 0:
        return isAverage ? tr("Macro average") : className(row);
    case 1:
        return toQString(formatCount(scores.support));
    case 2:
        return isAverage ? QString() : QString::number(labels->thresholds.at(row), 'f', 3);
    case AveragePrecisionColumn:
        return toQString(average ? formatScore("map", average) : "–");
    default:
        return ratioText(scores, column - 3);
    }
}

int MistakeModel::rows() const
{
    return static_cast<int>(report().mistakes.size());
}

QStringList MistakeModel::headings() const
{
    return {tr("True class"), task().hears ? tr("Heard as") : tr("Read as"), examplesHeading(task())};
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
