#pragma once

#include "core/TaskKind.h"
#include "runs/CheckpointReport.h"

#include <QAbstractTableModel>
#include <QStringList>

#include <memory>

namespace headroom {

/// "Clips", "Texts".
QString examplesHeading(const TaskInfo& task);

/// A table drawn from a checkpoint's report. It has no rows without one.
class ReportModel : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit ReportModel(QObject* parent = nullptr);

    /// `task` picks the words.
    void setReport(std::shared_ptr<const CheckpointReport> report, TaskKind task);
    const CheckpointReport& report() const { return *m_report; }

    int rowCount(const QModelIndex& parent = {}) const final;
    int columnCount(const QModelIndex& parent = {}) const final;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const final;
    QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;

protected:
    QString className(int label) const;
    const TaskInfo& task() const { return infoOf(m_task); }

    virtual int rows() const = 0;
    virtual QStringList headings() const = 0;
    virtual QVariant cell(int row, int column, int role) const = 0;

private:
    std::shared_ptr<const CheckpointReport> m_report;
    TaskKind m_task = TaskKind::AudioClassification;
    QStringList m_headings;
};

/// True classes down, predicted ones across. Both headers give the classes' names.
class ConfusionModel : public ReportModel {
    Q_OBJECT

public:
    using ReportModel::ReportModel;

    /// Of the true class's examples, in place of counts.
    void setPercentages(bool percentages);

    QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;

protected:
    int rows() const override;
    QStringList headings() const override;
    QVariant cell(int row, int column, int role) const override;

private:
    bool m_percentages = false;
};

/// A row a class, and then the macro average.
class ClassScoreModel : public ReportModel {
    Q_OBJECT

public:
    static constexpr int ExamplesColumn = 1;
    static constexpr int F1Column = 4;

    using ReportModel::ReportModel;

protected:
    int rows() const override;
    QStringList headings() const override;
    QVariant cell(int row, int column, int role) const override;
};

/// The same for a model that gives an example several labels, with each class's threshold and average precision.
class LabelScoreModel : public ReportModel {
    Q_OBJECT

public:
    static constexpr int AveragePrecisionColumn = 6;

    using ReportModel::ReportModel;

protected:
    int rows() const override;
    QStringList headings() const override;
    QVariant cell(int row, int column, int role) const override;
};

/// A row for each of the report's mistakes.
class MistakeModel : public ReportModel {
    Q_OBJECT

public:
    using ReportModel::ReportModel;

protected:
    int rows() const override;
    QStringList headings() const override;
    QVariant cell(int row, int column, int role) const override;
};

} // namespace headroom
