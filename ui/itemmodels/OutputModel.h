#pragma once

#include "runs/OutputReport.h"
#include "ui/itemmodels/MarkedText.h"
#include "ui/state/Background.h"

#include <QAbstractTableModel>

#include <array>
#include <memory>
#include <vector>

namespace headroom {

/// A checkpoint's outputs, a row each. Searching, sorting and reading happen off the window's thread, and only the rows
/// around those last fetched have their texts.
class OutputModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { InputColumn, ReferenceColumn, OutputColumn, ScoreColumn };
    /// By column. A clip's name stands for its input.
    using RowTexts = std::array<MarkedText, ScoreColumn>;

    using QAbstractTableModel::QAbstractTableModel;

    /// It has no rows until they have been arranged.
    void setReport(std::shared_ptr<const OutputReport> report);
    void setOrder(OutputOrder order);
    void setSearch(const QString& search);

    /// Has these rows' texts read, if they are not at hand. dataChanged() tells when they are.
    void fetch(int first, int last);
    /// Null unless they are at hand.
    const RowTexts* textsAt(int row) const;
    /// Whether any output of the report reached the limit.
    bool hasCutOff() const { return m_report && m_report->cutOff > 0; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;

Q_SIGNALS:
    /// The rows are those of the latest report, order and search.
    void arranged();
    void failed(const QString& message);

private:
    void arrange();
    void setRows(std::vector<ScoredOutput> rows);
    Background::ErrorHandler reportFailure();

    std::shared_ptr<const OutputReport> m_report;
    OutputOrder m_order = OutputOrder::WorstFirst;
    std::string m_search;
    std::vector<ScoredOutput> m_rows;
    int m_firstAsked = 0; ///< the two bound the rows that are at hand or on their way
    int m_endAsked = 0;
    int m_firstRead = 0;
    std::vector<RowTexts> m_texts; ///< from that row on
    Background m_arranger;
    Background m_reader;
};

} // namespace headroom
