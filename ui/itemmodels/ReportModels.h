#pragma once

#include "core/TaskKind.h"
#include "runs/CheckpointReport.h"

#include <QAbstractTableModel>
#include <QStringList>

#include <memory>

namespace headroom {

/// What a confusion matrix counts: "Clips", "Texts", "Pixels".
QString examplesHeading(const TaskInfo& task);
/// "Heard as", "Read as", "Seen as".
QString predictionHeading(const TaskInfo& task);
/// "Helicopter heard as Chainsaw".
QString describeCell(const TaskInfo& task, const QString& truth, const QString& predicted);
/// The metric's title, in the words of the task.
QString metricTitle(std::string_view metric, TaskKind task);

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

    QString className(int label) const;

protected:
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
