#include "ui/pages/tryit/TrialModel.h"

#include "core/Units.h"
#include "ui/itemmodels/ScoreRoles.h"
#include "ui/state/Strings.h"

#include <algorithm>
#include <ranges>

namespace headroom {
namespace {

constexpr QStringView Separator = u" · ";

QString percent(double share, int decimals = 1)
{
    return QString::number(100 * share, 'f', decimals) + u'%';
}

/// More than any cell shows, on one line.
QString excerptOf(std::string_view text)
{
    return toQString(text.substr(0, 1000)).simplified();
}

} // namespace

void TrialModel::reset(TaskKind task, std::vector<std::filesystem::path> dropped)
{
    beginResetModel();
    m_task = task;
    m_dropped = std::move(dropped);
    m_results.clear();
    endResetModel();
}

void TrialModel::setSearching(bool searches)
{
    beginResetModel();
    m_searches = searches;
    endResetModel();
}

void TrialModel::setResults(std::size_t first, const std::vector<TrialResult>& results)
{
    auto next = results.begin();
    for (; first < m_results.size() && next != results.end(); ++first) {
        m_results[first] = *next++;
        const auto row = static_cast<int>(first);
        Q_EMIT dataChanged(index(row, 0), index(row, columnCount() - 1));
    }
    if (next != results.end()) {
        beginInsertRows({}, rowCount(), rowCount() + static_cast<int>(results.end() - next) - 1);
        m_results.insert(m_results.end(), next, results.end());
        endInsertRows();
    }
}

QString TrialModel::nameOf(const TrialResult& result) const
{
    const std::string& input = result.prediction.input;
    if (infoOf(m_task).reads() && result.wasRead()) {
        return excerptOf(input);
    }
    if (const std::string folder = m_dropped.size() == 1 ? (m_dropped.front() / "").string() : "";
        !folder.empty() && input.size() > folder.size() && input.starts_with(folder)) {
        return excerptOf(input.substr(folder.size()));
    }
    const std::filesystem::path file(input);
    return excerptOf(file.has_filename() ? file.filename().string() : input);
}

QString TrialModel::reasonOf(const TrialResult& result) const
{
    return toQString(result.prediction.error).replace(toQString(result.prediction.input), nameOf(result));
}

QString TrialModel::summary() const
{
    const std::int64_t read = std::ranges::count_if(m_results, &TrialResult::wasRead);
    const TaskInfo& task = infoOf(m_task);
    const std::string_view noun = task.reads() ? "text" : task.noun;
    QStringList parts{toQString(countOf(read, m_searches ? "recording" : noun))};
    if (m_searches) {
        std::int64_t found = 0;
        for (const TrialResult& result : m_results) {
            found += result.found ? std::ssize(result.found->detections) : 0;
        }
        parts.append(toQString(countOf(found, "detection")));
    }
    if (read < std::ssize(m_results)) {
        parts.append(tr("%1 unreadable").arg(toQString(formatCount(std::ssize(m_results) - read))));
    }
    return parts.join(Separator);
}

QString TrialModel::outcomeOf(const TrialResult& result) const
{
    const Prediction& prediction = result.prediction;
    if (!result.wasRead()) {
        const QString reason = reasonOf(result);
        const QString name = nameOf(result) + u' ';
        return reason.startsWith(name) ? reason.mid(name.size()) : reason;
    }
    if (prediction.text) {
        return excerptOf(*prediction.text);
    }
    QStringList parts;
    if (result.found) {
        for (const LabelCount& each : countByLabel(result.found->detections)) {
            parts.append(excerptOf(each.label) + u" ×" + toQString(formatCount(each.count)));
        }
    } else if (infoOf(m_task).segments) {
        for (const auto& [label, share] : prediction.scores | std::views::take(3)) {
            if (share > 0) {
                parts.append(excerptOf(label) + u": " + percent(share, 0));
            }
        }
    } else {
        for (const std::string& label : result.verdict() | std::views::keys) {
            parts.append(excerptOf(label));
        }
    }
    return parts.isEmpty() ? tr("Nothing reaches the threshold") : parts.join(Separator);
}

int TrialModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_results.size());
}

int TrialModel::columnCount(const QModelIndex& parent) const
{
    const int columns = infoOf(m_task).classifies && !m_searches ? 3 : 2;
    return parent.isValid() ? 0 : columns;
}

QVariant TrialModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const TrialResult& result = m_results[index.row()];
    const bool hasProbability = index.column() == ProbabilityColumn && !result.verdict().empty();
    if (role == ShareRole && hasProbability) {
        return result.verdict().front().second;
    }
    if (role == BadgeRole && index.column() == InputColumn && (!result.wasRead() || result.prediction.hitLimit)) {
        return result.wasRead() ? tr("cut off") : tr("unreadable");
    }
    if (role != Qt::DisplayRole) {
        return {};
    }
    if (index.column() == ProbabilityColumn) {
        return hasProbability ? percent(result.verdict().front().second) : QString();
    }
    return index.column() == InputColumn ? nameOf(result) : outcomeOf(result);
}

QVariant TrialModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    const TaskInfo& task = infoOf(m_task);
    QString outcome = task.hears ? tr("Transcript") : tr("Output");
    if (m_searches) {
        outcome = tr("Detections");
    } else if (task.hasClasses()) {
        outcome = task.segments ? tr("Largest classes") : tr("Class");
    }
    return QStringList{task.reads() ? tr("Input") : tr("File"), outcome, tr("Probability")}.value(section);
}

void FindingModel::setResult(TrialResult result)
{
    const int before = rowCount();
    const bool grew = m_result.found && result.found && m_result.found->file == result.found->file &&
                      std::ssize(result.found->detections) >= before;
    if (!grew) {
        beginResetModel();
        m_result = std::move(result);
        endResetModel();
        return;
    }
    if (const auto after = static_cast<int>(result.found->detections.size()); after > before) {
        beginInsertRows({}, before, after - 1);
        m_result = std::move(result);
        endInsertRows();
    } else {
        m_result = std::move(result);
    }
    if (before > 0) {
        Q_EMIT dataChanged(index(0, 0), index(before - 1, columnCount() - 1));
    }
}

const Detection* FindingModel::detectionAt(int row) const
{
    return m_result.found && row >= 0 ? &m_result.found->detections.at(row) : nullptr;
}

int FindingModel::rowCount(const QModelIndex& parent) const
{
    const std::size_t rows = m_result.found ? m_result.found->detections.size() : m_result.prediction.scores.size();
    return parent.isValid() ? 0 : static_cast<int>(rows);
}

int FindingModel::columnCount(const QModelIndex& parent) const
{
    const int columns = m_result.found ? 3 : 2;
    return parent.isValid() ? 0 : columns;
}

QVariant FindingModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    if (const Detection* detection = detectionAt(index.row())) {
        const QStringList cells{excerptOf(detection->label), QString::number(detection->start, 'f', 1),
                                percent(detection->probability, 0)};
        return role == Qt::DisplayRole ? cells[index.column()] : QVariant();
    }
    const auto& [label, probability] = m_result.prediction.scores[index.row()];
    if (role == Qt::DisplayRole) {
        return index.column() == 0 ? excerptOf(label) : percent(probability);
    }
    return role == ShareRole && index.column() == 1 ? probability : QVariant();
}

QVariant FindingModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return m_result.found ? QStringList{tr("Detection"), tr("Start (s)"), tr("Score")}.value(section)
                          : QStringList{tr("Class"), tr("Probability")}.value(section);
}

} // namespace headroom
