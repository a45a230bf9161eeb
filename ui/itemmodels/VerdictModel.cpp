#include "ui/itemmodels/VerdictModel.h"

#include "core/Units.h"
#include "ui/itemmodels/ClipOrder.h"
#include "ui/itemmodels/ReportModels.h"
#include "ui/itemmodels/ScoreRoles.h"
#include "ui/state/RunEdits.h"
#include "ui/state/Strings.h"

#include <QTimer>

#include <algorithm>
#include <utility>

namespace headroom {
namespace {

constexpr int PageRows = 64;
constexpr std::size_t MostPages = 32;
constexpr qsizetype LongestExcerpt = 240;

QString percentOf(float probability)
{
    if (probability < 0.001F) {
        return QStringLiteral("<0.1%");
    }
    return probability > 0.999F ? QStringLiteral(">99.9%") : QString::number(100 * probability, 'f', 1) + u'%';
}

QString joined(const std::vector<std::string>& labels)
{
    QStringList names;
    std::ranges::transform(labels, std::back_inserter(names), toQString);
    return names.join(" + ");
}

} // namespace

VerdictModel::VerdictModel(const RunEdits& edits, QObject* parent)
    : QAbstractTableModel(parent)
    , m_edits(edits)
    , m_asker(new QTimer(this))
{
    m_asker->setSingleShot(true);
    m_asker->callOnTimeout(this, &VerdictModel::readWanted);
    connect(&edits, &RunEdits::changed, this, [this] { announce(0, rowCount()); });
}

void VerdictModel::setList(std::shared_ptr<const VerdictList> list, TaskKind task, Figure figure)
{
    beginResetModel();
    m_reader.cancel();
    m_list = std::move(list);
    m_task = task;
    m_figure = figure;
    m_pages.clear();
    m_wanted.clear();
    endResetModel();
}

const KnownExample* VerdictModel::exampleAt(int row) const
{
    const auto page = m_pages.find(row / PageRows);
    if (page == m_pages.end()) {
        m_wanted.insert(row / PageRows);
        m_asker->start();
        return nullptr;
    }
    return page->second.empty() ? nullptr : &page->second.at(row % PageRows);
}

void VerdictModel::readWanted()
{
    if (m_reader.isBusy() || m_wanted.empty()) {
        return;
    }
    const int number = *m_wanted.begin();
    const int first = number * PageRows;
    const int end = std::min(first + PageRows, rowCount());
    const auto keep = [this, number, first, end](Page page) {
        if (m_pages.size() == MostPages) {
            m_pages.erase(number < m_pages.rbegin()->first ? m_pages.rbegin()->first : m_pages.begin()->first);
        }
        m_pages[number] = std::move(page);
        m_wanted.erase(number);
        announce(first, end);
        readWanted();
    };
    m_reader.run(
        [list = m_list, first, end](const Job& job) {
            Page page;
            for (const Verdict& verdict : std::span(list->verdicts).subspan(first, end - first)) {
                job.throwIfStopped();
                KnownExample& example = page.emplace_back(list->sources.at(verdict.source).examples.at(verdict.row));
                example.text = toQString(example.text).simplified().left(LongestExcerpt).toStdString();
            }
            return page;
        },
        keep, [keep](const Error&) { keep({}); }); // the view of the chosen example says why
}

void VerdictModel::announce(int first, int end)
{
    if (first < end) {
        Q_EMIT dataChanged(index(first, NameColumn), index(end - 1, LabelColumn));
    }
}

int VerdictModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_list->verdicts.size());
}

int VerdictModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : FigureColumn + 1;
}

QVariant VerdictModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    if ((role == BadgeRole || role == Qt::AccessibleDescriptionRole) && index.column() == NameColumn) {
        return pendingAt(index.row());
    }
    return role == Qt::DisplayRole ? textAt(index.row(), index.column()) : QVariant();
}

QVariant VerdictModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    const TaskInfo& task = infoOf(m_task);
    const bool several = rowCount() > 0 && hasSeveralLabels(0);
    const QStringList headings{task.hears ? tr("Clip") : tr("Text"), several ? tr("Labels") : tr("Label"),
                               several ? tr("The model says") : predictionHeading(task),
                               m_figure == Figure::Confidence ? tr("Sure") : tr("Belief in label")};
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? headings.value(section) : QVariant();
}

QString VerdictModel::className(int row, int label) const
{
    return toQString(sourceAt(row).predictions.classes.at(label));
}

QString VerdictModel::nameAt(int row) const
{
    if (const KnownExample* example = exampleAt(row)) {
        return infoOf(m_task).hears ? clipNameOf(example->entry) : toQString(example->text);
    }
    return m_pages.contains(row / PageRows) ? tr("Example %1").arg(toQString(formatCount(verdictAt(row).row + 1)))
                                            : QString();
}

QString VerdictModel::textAt(int row, int column) const
{
    const Verdict& verdict = verdictAt(row);
    if (column == NameColumn) {
        return nameAt(row);
    }
    if (column == FigureColumn) {
        return percentOf(m_figure == Figure::Confidence ? verdict.confidence : verdict.labelProbability);
    }
    if (column == PredictionColumn) {
        return toQString(describeOpinion(verdict, sourceAt(row).predictions.classes));
    }
    if (!hasSeveralLabels(row)) {
        return className(row, verdict.label);
    }
    const KnownExample* example = exampleAt(row);
    return example != nullptr ? joined(example->labels) : QString();
}

QString VerdictModel::pendingAt(int row) const
{
    const KnownExample* example = exampleAt(row);
    if (example == nullptr) {
        return {};
    }
    const RunEdits::Pending pending = m_edits.pendingFor(*example, hasSeveralLabels(row));
    if (pending.excluded) {
        return tr("excluded");
    }
    return pending.labels.empty() ? QString() : QStringLiteral(u"→ ") + joined(pending.labels);
}

QString VerdictModel::probabilitiesAt(int row) const
{
    const Verdict& verdict = verdictAt(row);
    QStringList parts;
    if (verdict.predicted != NoClass) {
        parts.append(className(row, verdict.predicted) + u' ' + percentOf(verdict.confidence));
    }
    if (verdict.label != NoClass && verdict.label != verdict.predicted) {
        parts.append(className(row, verdict.label) + u' ' + percentOf(verdict.labelProbability));
    }
    return parts.join(QStringLiteral(u" · "));
}

} // namespace headroom
