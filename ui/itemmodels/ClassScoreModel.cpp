#include "ui/itemmodels/ClassScoreModel.h"

#include "core/Units.h"
#include "data/Names.h"
#include "metrics/Interval.h"
#include "metrics/Metric.h"
#include "ui/itemmodels/ScoreRoles.h"
#include "ui/state/Strings.h"

#include <algorithm>
#include <array>

namespace headroom {
namespace {

using Figure = ClassScoreModel::Figure;
using enum Figure;

QString textOf(Figure figure, std::optional<double> value)
{
    if (!value) {
        return QStringLiteral(u"–");
    }
    if (figure == Examples) {
        return toQString(formatCount(static_cast<std::int64_t>(*value)));
    }
    const bool isPlain = figure == Threshold || figure == RocAuc || figure == AveragePrecision;
    return toQString(formatScore(isPlain ? "roc_auc" : "f1", value));
}

} // namespace

std::span<const Figure> ClassScoreModel::figures() const
{
    static constexpr std::array OfOneLabel{Examples, Precision, Recall, F1, RocAuc, AveragePrecision};
    static constexpr std::array OfSeveral{Examples, Threshold, Precision, Recall, F1, RocAuc, AveragePrecision};
    static constexpr std::array OfPixels{Examples, Precision, Recall, Iou};
    if (task().segments) {
        return OfPixels;
    }
    return report().labels ? std::span<const Figure>(OfSeveral) : OfOneLabel;
}

int ClassScoreModel::leadingColumn() const
{
    const bool isLast = task().segments || report().labels;
    return static_cast<int>(isLast ? std::ssize(figures()) : 1 + std::ranges::find(figures(), F1) - figures().begin());
}

int ClassScoreModel::rows() const
{
    return static_cast<int>(report().classes.size()) + 1;
}

QStringList ClassScoreModel::headings() const
{
    // In the order of Figure.
    const QStringList titles{examplesHeading(task()), tr("Threshold"),      tr("Precision"), tr("Recall"), tr("F1"),
                             tr("ROC AUC"),           tr("Avg. precision"), tr("IoU")};
    QStringList all{tr("Class")};
    for (const Figure figure : figures()) {
        all.append(titles.at(static_cast<int>(figure)));
    }
    return all;
}

ClassScores ClassScoreModel::scoresOf(int label) const
{
    const std::optional<MultiLabelReport>& labels = report().labels;
    return labels ? labels->classes.at(label) : report().matrix.scoresOf(label);
}

std::optional<double> ClassScoreModel::valueOfClass(int label, Figure figure) const
{
    const ClassScores scores = scoresOf(label);
    // A class in neither the truth nor the predictions has no scores, and no part in the average.
    const auto ifSeen = [&](double value) {
        return scores.support + scores.predicted > 0 ? std::optional(value) : std::nullopt;
    };
    switch (figure) {
    case Examples:
        return static_cast<double>(scores.support);
    case Threshold:
        return report().predictions.thresholds.at(label);
    case Precision:
        return ifSeen(scores.precision);
    case Recall:
        return ifSeen(scores.recall);
    case F1:
        return ifSeen(scores.f1);
    case Iou:
        return ifSeen(scores.f1 / (2 - scores.f1));
    case RocAuc:
        return report().curves.at(label).areas.rocAuc;
    case AveragePrecision:
        break;
    }
    return report().curves.at(label).areas.averagePrecision;
}

std::optional<double> ClassScoreModel::valueOf(int row, Figure figure) const
{
    if (row < rows() - 1) {
        return valueOfClass(row, figure);
    }
    if (figure == Examples) {
        const std::optional<MultiLabelReport>& labels = report().labels;
        return static_cast<double>(labels ? labels->examples : report().matrix.total());
    }
    RatioTally mean;
    for (int label = 0; label < row; ++label) {
        if (const std::optional<double> value = valueOfClass(label, figure)) {
            mean.merge({.part = *value, .whole = 1});
        }
    }
    return mean.result();
}

/// The pixels of an image are far from independent, so they get none.
QString ClassScoreModel::intervalOf(int label, Figure figure) const
{
    if ((figure != Precision && figure != Recall) || task().segments) {
        return {};
    }
    const ClassScores scores = scoresOf(label);
    const std::int64_t trials = figure == Recall ? scores.support : scores.predicted;
    const auto interval = wilsonInterval(valueOfClass(label, figure).value_or(0), static_cast<double>(trials));
    return interval ? tr("95% interval: %1, from %2")
                          .arg(toQString(formatInterval("recall", *interval)), toQString(countOf(trials, task().noun)))
                    : QString();
}

QVariant ClassScoreModel::cell(int row, int column, int role) const
{
    const bool isAverage = row == rows() - 1;
    if (role == TotalRole) {
        return isAverage;
    }
    if (column == 0) {
        const QString average = task().segments ? tr("Mean") : tr("Macro average");
        const QString name = isAverage ? average : className(row);
        return role == Qt::DisplayRole ? name : QVariant();
    }
    const Figure figure = figures()[column - 1];
    if (isAverage && figure == Threshold) {
        return {};
    }
    if (role == FigureRole || (role == ShareRole && column == leadingColumn())) {
        const std::optional<double> value = valueOf(row, figure);
        return value ? *value : QVariant();
    }
    if (role == Qt::ToolTipRole && !isAverage) {
        return intervalOf(row, figure);
    }
    return role == Qt::DisplayRole ? textOf(figure, valueOf(row, figure)) : QVariant();
}

SortedScores::SortedScores(ClassScoreModel* scores)
    : QSortFilterProxyModel(scores)
{
    setSourceModel(scores);
}

bool SortedScores::lessThan(const QModelIndex& left, const QModelIndex& right) const
{
    const auto tierOf = [](const QModelIndex& cell) {
        if (cell.data(TotalRole).toBool()) {
            return 2;
        }
        return cell.column() == 0 || cell.data(FigureRole).isValid() ? 0 : 1;
    };
    if (const int above = tierOf(left), below = tierOf(right); above != below) {
        return (above < below) == (sortOrder() == Qt::AscendingOrder);
    }
    if (left.column() == 0) {
        return NaturalOrder()(left.data().toString().toStdString(), right.data().toString().toStdString());
    }
    return left.data(FigureRole).toDouble() < right.data(FigureRole).toDouble();
}

} // namespace headroom
