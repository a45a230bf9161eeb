#pragma once

#include "ui/itemmodels/ReportModels.h"

#include <QSortFilterProxyModel>

#include <cstdint>
#include <optional>
#include <span>

namespace headroom {

/// A row a class, and then their average. Which figures it has follows from the report and the task.
class ClassScoreModel : public ReportModel {
    Q_OBJECT

public:
    enum class Figure : std::uint8_t { Examples, Threshold, Precision, Recall, F1, RocAuc, AveragePrecision, Iou };

    using ReportModel::ReportModel;

    /// That of the figure which sums a class up.
    int leadingColumn() const;
    /// Nothing where it is undefined.
    std::optional<double> valueOf(int row, Figure figure) const;

protected:
    int rows() const override;
    QStringList headings() const override;
    QVariant cell(int row, int column, int role) const override;

private:
    /// Those of the columns after the name.
    std::span<const Figure> figures() const;
    ClassScores scoresOf(int label) const;
    std::optional<double> valueOfClass(int label, Figure figure) const;
    QString intervalOf(int label, Figure figure) const;
};

/// Sorts a ClassScoreModel. Either way, what is undefined comes after the rest, and the average last.
class SortedScores : public QSortFilterProxyModel {
public:
    explicit SortedScores(ClassScoreModel* scores);

protected:
    bool lessThan(const QModelIndex& left, const QModelIndex& right) const override;
};

} // namespace headroom
