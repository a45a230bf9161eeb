#include "ui/itemmodels/OutputModel.h"

#include "metrics/Metric.h"
#include "ui/itemmodels/ScoreRoles.h"
#include "ui/state/Strings.h"

#include <algorithm>
#include <utility>

namespace headroom {
namespace {

/// Rows read on each side of those asked for, so that scrolling finds them ready.
constexpr int Margin = 40;

std::vector<OutputModel::RowTexts> readTexts(const OutputReport& report, const std::vector<ScoredOutput>& rows,
                                             const Job& job)
{
    std::vector<OutputModel::RowTexts> all;
    for (const ScoredOutput& row : rows) {
        job.throwIfStopped();
        const WrittenOutput written = report.reader.at(row.place);
        auto& [input, reference, output] = all.emplace_back();
        input.text = toQString(infoOf(report.task).hears ? written.id : written.input);
        reference.text = toQString(written.reference);
        output.text = toQString(written.output);
        markDifferences(reference, output, report.reader.isNormalized());
    }
    return all;
}

} // namespace

void OutputModel::setReport(std::shared_ptr<const OutputReport> report)
{
    m_report = std::move(report);
    setRows({});
    arrange();
}

void OutputModel::setOrder(OutputOrder order)
{
    m_order = order;
    arrange();
}

void OutputModel::setSearch(const QString& search)
{
    m_search = search.toStdString();
    arrange();
}

void OutputModel::arrange()
{
    if (!m_report) {
        return;
    }
    m_arranger.run([report = m_report, order = m_order,
                    search = m_search](const Job& job) { return arrangeOutputs(*report, order, search, job); },
                   [this](std::vector<ScoredOutput> rows) {
                       setRows(std::move(rows));
                       Q_EMIT arranged();
                   },
                   reportFailure());
}

void OutputModel::setRows(std::vector<ScoredOutput> rows)
{
    beginResetModel();
    m_reader.cancel();
    m_rows = std::move(rows);
    m_texts.clear();
    m_firstAsked = m_endAsked = 0;
    endResetModel();
}

void OutputModel::fetch(int first, int last)
{
    if (m_rows.empty() || (first >= m_firstAsked && last < m_endAsked)) {
        return;
    }
    m_firstAsked = std::max(first - Margin, 0);
    m_endAsked = std::min(last + 1 + Margin, rowCount());
    m_reader.run([report = m_report, rows = std::vector(m_rows.begin() + m_firstAsked, m_rows.begin() + m_endAsked)](
                     const Job& job) { return readTexts(*report, rows, job); },
                 [this](std::vector<RowTexts> texts) {
                     m_firstRead = m_firstAsked;
                     m_texts = std::move(texts);
                     Q_EMIT dataChanged(index(m_firstAsked, InputColumn), index(m_endAsked - 1, OutputColumn));
                 },
                 reportFailure());
}

Background::ErrorHandler OutputModel::reportFailure()
{
    return [this](const Error& error) { Q_EMIT failed(toQString(error.what())); };
}

const OutputModel::RowTexts* OutputModel::textsAt(int row) const
{
    return row >= m_firstRead && row - m_firstRead < std::ssize(m_texts) ? &m_texts[row - m_firstRead] : nullptr;
}

int OutputModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int OutputModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ScoreColumn + 1;
}

QVariant OutputModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    if (index.column() == ScoreColumn) {
        const ScoredOutput& row = m_rows.at(index.row());
        if (role == BadgeRole || role == Qt::AccessibleDescriptionRole) {
            return row.hitLimit ? tr("cut off") : QString();
        }
        return role == Qt::DisplayRole ? toQString(formatScore(m_report->metric, row.score)) : QVariant();
    }
    const RowTexts* texts = textsAt(index.row());
    if (texts == nullptr) {
        return {};
    }
    const MarkedText& cell = texts->at(index.column());
    if (role == Qt::AccessibleDescriptionRole && !cell.marks.empty()) {
        return (index.column() == ReferenceColumn ? tr("Missed: %1") : tr("Wrong or added: %1"))
            .arg(cell.markedParts().join(" | "));
    }
    return role == Qt::DisplayRole ? cell.text : QVariant();
}

QVariant OutputModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || !m_report) {
        return {};
    }
    const QStringList headings{infoOf(m_report->task).hears ? tr("Clip") : tr("Input"), tr("Reference"), tr("Output"),
                               toQString(metricInfo(m_report->metric).title)};
    return role == Qt::DisplayRole ? headings.value(section) : QVariant();
}

} // namespace headroom
