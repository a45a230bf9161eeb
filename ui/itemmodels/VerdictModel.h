#pragma once

#include "runs/Verdicts.h"
#include "ui/state/Background.h"

#include <QAbstractTableModel>

#include <map>
#include <memory>
#include <set>
#include <vector>

class QTimer;

namespace headroom {

class RunEdits;

/// A row a verdict, with the edit that awaits its example as a badge. Names and texts are read off the window's thread,
/// a page at a time as they are asked for, and only a few pages are kept.
class VerdictModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { NameColumn, LabelColumn, PredictionColumn, FigureColumn };
    enum class Figure : std::uint8_t { Confidence, LabelProbability };

    explicit VerdictModel(const RunEdits& edits, QObject* parent = nullptr);

    void setList(std::shared_ptr<const VerdictList> list, TaskKind task, Figure figure);

    const Verdict& verdictAt(int row) const { return m_list->verdicts.at(row); }
    const VerdictSource& sourceAt(int row) const { return m_list->sources.at(verdictAt(row).source); }
    bool hasSeveralLabels(int row) const { return sourceAt(row).predictions.reader->isMultiLabel(); }
    /// With only the start of its text. Null until it has been read, which dataChanged() tells, and if it cannot be.
    const KnownExample* exampleAt(int row) const;
    /// "Chainsaw 81% · Helicopter 14%".
    QString probabilitiesAt(int row) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;

private:
    /// Empty if the run's index cannot be read.
    using Page = std::vector<KnownExample>;

    void readWanted();
    void announce(int first, int end);
    QString className(int row, int label) const;
    QString nameAt(int row) const;
    QString textAt(int row, int column) const;
    QString pendingAt(int row) const;

    const RunEdits& m_edits;
    std::shared_ptr<const VerdictList> m_list = std::make_shared<VerdictList>();
    TaskKind m_task = TaskKind::AudioClassification;
    Figure m_figure = Figure::Confidence;
    std::map<int, Page> m_pages;
    mutable std::set<int> m_wanted;
    QTimer* m_asker;
    Background m_reader;
};

} // namespace headroom
