#include "ui/itemmodels/RunTableModel.h"

#include "core/Units.h"
#include "runs/RunStory.h"
#include "ui/state/Strings.h"
#include "ui/theme/Theme.h"

#include <algorithm>
#include <utility>

namespace headroom {
namespace {

using enum RunTableModel::Column;

std::string textOf(const RunRecord& run, int column)
{
    switch (column) {
    case Name:
        return run.sweep ? fmt::format("{} · {}", run.name(), describePlace(*run.sweep)) : run.name();
    case State:
        return run.readable ? titleOf(run.summary.status) : "Unreadable";
    case Model:
        return run.readable ? modelTitleOf(run.options) : "";
    case Data:
        return dataTitleOf(run.options);
    case Best:
        return run.describeBest();
    case Started:
        return describeAge(run.started);
    default:
        return formatBytes(run.bytes);
    }
}

/// So that "run-9" comes before "run-10".
QString withPaddedNumbers(const QString& text)
{
    QString padded;
    QString digits;
    for (const QChar character : text.toLower() + ' ') {
        if (character.isDigit()) {
            digits += character;
        } else {
            padded += (digits.isEmpty() ? digits : std::exchange(digits, {}).rightJustified(12, '0')) + character;
        }
    }
    return padded;
}

QVariant sortKeyOf(const RunRecord& run, int column)
{
    switch (column) {
    case Best:
        return run.bestScore().value_or(-std::numeric_limits<double>::infinity());
    case Started:
        return static_cast<qlonglong>(run.started.time_since_epoch().count());
    case Disk:
        return static_cast<qlonglong>(run.bytes);
    default:
        return withPaddedNumbers(toQString(textOf(run, column)));
    }
}

QString toolTipOf(const RunRecord& run, int column)
{
    QStringList lines{toQString(textOf(run, column))};
    if (column == Name) {
        lines << toQString(run.notes.note) << displayPath(run.folder);
    } else if (column == State) {
        lines << toQString(run.summary.message);
    }
    lines.removeAll(QString());
    return plainToolTip(lines.join('\n'));
}

QString searchTextOf(const RunRecord& run)
{
    return toQString(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", textOf(run, Name), textOf(run, State), textOf(run, Model),
                                 textOf(run, Data), run.notes.note, run.folder.filename().string()));
}

QIcon iconOf(RunStatus status)
{
    switch (status) {
    case RunStatus::Running:
        return theme::icon("play", ColorRole::Accent);
    case RunStatus::Finished:
        return theme::icon(Severity::Good);
    case RunStatus::Failed:
        return theme::icon(Severity::Error);
    case RunStatus::Interrupted:
        return theme::icon(Severity::Warning);
    case RunStatus::Stopped:
        break;
    }
    return theme::icon("stop");
}

} // namespace

void RunTableModel::setRuns(const RunRecords& runs)
{
    std::vector<std::string> ages(runs.size());
    std::ranges::transform(runs, ages.begin(), [](const auto& run) { return textOf(*run, Started); });
    const std::vector<std::string> earlierAges = std::exchange(m_ages, std::move(ages));
    if (std::ranges::equal(runs, m_runs, {}, &RunRecord::folder, &RunRecord::folder)) {
        const RunRecords earlier = std::exchange(m_runs, runs);
        for (int row = 0; row < rowCount(); ++row) {
            // The catalog hands back the same record for a folder that has not changed.
            if (earlier[row] != m_runs[row] || earlierAges[row] != m_ages[row]) {
                Q_EMIT dataChanged(index(row, 0), index(row, Columns - 1));
            }
        }
        return;
    }
    beginResetModel();
    m_runs = runs;
    std::erase_if(m_ticked,
                  [&](const auto& folder) { return std::ranges::count(runs, folder, &RunRecord::folder) == 0; });
    endResetModel();
}

RunRecords RunTableModel::ticked() const
{
    RunRecords runs;
    for (const std::filesystem::path& folder : m_ticked) {
        if (const auto found = std::ranges::find(m_runs, folder, &RunRecord::folder); found != m_runs.end()) {
            runs.push_back(*found);
        }
    }
    return runs;
}

int RunTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_runs.size());
}

int RunTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : Columns;
}

Qt::ItemFlags RunTableModel::flags(const QModelIndex& index) const
{
    return QAbstractTableModel::flags(index) | (index.column() == Name ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

QVariant RunTableModel::data(const QModelIndex& index, int role) const
{
    const RunRecord& run = *m_runs.at(index.row());
    const int column = index.column();
    switch (role) {
    case Qt::DisplayRole:
        return toQString(textOf(run, column));
    case Qt::ToolTipRole:
        return toolTipOf(run, column);
    case Qt::DecorationRole:
        return column == State ? QVariant(iconOf(run.summary.status)) : QVariant();
    case Qt::CheckStateRole: {
        const Qt::CheckState tick = std::ranges::count(m_ticked, run.folder) > 0 ? Qt::Checked : Qt::Unchecked;
        return column == Name ? QVariant(tick) : QVariant();
    }
    case Qt::FontRole:
        return column >= Best ? QVariant(theme::tabular(theme::font(TextRole::Body))) : QVariant();
    case SortRole:
        return sortKeyOf(run, column);
    case SearchRole:
        return searchTextOf(run);
    default:
        return {};
    }
}

bool RunTableModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role != Qt::CheckStateRole) {
        return false;
    }
    const std::filesystem::path& folder = m_runs.at(index.row())->folder;
    std::erase(m_ticked, folder);
    if (value.toInt() == Qt::Checked) {
        m_ticked.push_back(folder);
    }
    Q_EMIT dataChanged(index, index);
    Q_EMIT ticksChanged();
    return true;
}

QVariant RunTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{tr("Run"), tr("State"), tr("Model"), tr("Data"), tr("Best"), tr("Started"), tr("Disk")}.value(
        section);
}

} // namespace headroom
