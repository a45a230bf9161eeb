#pragma once

#include "ui/itemmodels/ClipOrder.h"
#include "ui/state/Background.h"
#include "ui/state/Excerpts.h"

#include <QAbstractTableModel>

#include <cstdint>
#include <memory>

namespace headroom {

/// A data set's clips, filtered and sorted. It holds only their numbers, and works out each new order off the window's
/// thread: the rows stay as they were until rearranged(). Texts count as clips here; their cells fill in once read.
class ClipTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// In the order of ClipKey. The first holds a text, and the second a target or a transcript, where the task has
    /// one.
    enum Column : std::uint8_t { FileColumn, ClassColumn, SplitColumn, LengthColumn, ColumnCount };

    /// Whether the user asked for other rows, or the same ones changed under them.
    enum class Change : std::uint8_t { Asked, InPlace };

    explicit ClipTableModel(QObject* parent = nullptr);

    /// Keeps the search, the filter and the order. Null empties it at once.
    void setDataset(std::shared_ptr<const Dataset> dataset, Change change = Change::InPlace);
    void setSearch(const QString& text);
    /// An empty one shows all.
    void setFilter(ClipTest filter, Change change = Change::Asked);
    /// Hides what the user has excluded before the data has been opened again without it.
    void setNotExcluded(ClipTest test);
    bool isBusy() const { return m_orderer.isBusy(); }

    /// The one that the rows are of.
    const std::shared_ptr<const Dataset>& dataset() const { return m_order->query.dataset; }
    TaskKind task() const { return dataset() ? dataset()->task : TaskKind::AudioClassification; }
    /// Into Dataset::entries.
    std::int64_t entryAt(int row) const;
    const Entry& clipAt(int row) const;
    /// Where the clip is that was in this row before the last change; -1 if it has gone.
    int rowNow(int oldRow) const;
    /// Failing that, the next clip that has stayed, or else the row of that number.
    int nearestRowNow(int oldRow) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;
    void sort(int column, Qt::SortOrder order = Qt::AscendingOrder) override;
    /// Finds nothing. A view would walk every row for each letter typed in it, and the search does that job.
    QModelIndexList match(const QModelIndex& start, int role, const QVariant& value, int hits,
                          Qt::MatchFlags flags) const override;

Q_SIGNALS:
    /// Follows each reset.
    void rearranged(headroom::ClipTableModel::Change change);

private:
    QString describe(int row) const;
    QString text(int row, int column) const;
    void reorder(Change change);
    void show(std::shared_ptr<const ClipOrder> order);

    ClipQuery m_query;
    Change m_change = Change::InPlace; ///< since the rows last changed
    std::shared_ptr<const ClipOrder> m_order = std::make_shared<ClipOrder>();
    Excerpts* m_excerpts;
    Background m_orderer;
};

} // namespace headroom
