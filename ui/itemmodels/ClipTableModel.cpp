#include "ui/itemmodels/ClipTableModel.h"

#include "core/Units.h"
#include "ui/state/Strings.h"

#include <algorithm>
#include <ranges>

namespace headroom {
namespace {

QVariant alignmentOf(int column)
{
    return QVariant::fromValue(Qt::AlignVCenter |
                               (column == ClipTableModel::LengthColumn ? Qt::AlignRight : Qt::AlignLeft));
}

/// The name of an image's only class, or how many it has.
QString classesIn(const Dataset& dataset, const Entry& image)
{
    if (image.otherLabels.empty()) {
        return image.label < 0 ? ClipTableModel::tr("All ignored") : classNameOf(dataset, image);
    }
    return toQString(countOf(std::ssize(image.otherLabels) + 1, "class", "classes"));
}

} // namespace

ClipTableModel::ClipTableModel(QObject* parent)
    : QAbstractTableModel(parent)
    , m_excerpts(new Excerpts(this))
{
    connect(m_excerpts, &Excerpts::ready, this, [this] {
        if (rowCount() > 0) {
            Q_EMIT dataChanged(index(0, 0), index(rowCount() - 1, ColumnCount - 1), {Qt::DisplayRole});
        }
    });
}

void ClipTableModel::setDataset(std::shared_ptr<const Dataset> dataset, Change change)
{
    m_query.dataset = std::move(dataset);
    if (m_query.dataset) {
        reorder(change);
    } else {
        m_orderer.cancel();
        show(std::make_shared<ClipOrder>());
    }
}

void ClipTableModel::setSearch(const QString& text)
{
    m_query.words = text.normalized(QString::NormalizationForm_C).split(u' ', Qt::SkipEmptyParts);
    reorder(Change::Asked);
}

void ClipTableModel::setFilter(ClipTest filter, Change change)
{
    m_query.filter = std::move(filter);
    reorder(change);
}

void ClipTableModel::setNotExcluded(ClipTest test)
{
    m_query.notExcluded = std::move(test);
    reorder(Change::InPlace);
}

void ClipTableModel::sort(int column, Qt::SortOrder order)
{
    m_query.key = static_cast<ClipKey>(std::clamp<int>(column, FileColumn, LengthColumn));
    m_query.descending = order == Qt::DescendingOrder;
    reorder(Change::Asked);
}

void ClipTableModel::reorder(Change change)
{
    if (!m_query.dataset) {
        return;
    }
    m_change = change == Change::Asked ? change : m_change;
    m_orderer.run([query = m_query, before = m_order](
                      const Job& job) { return std::make_shared<const ClipOrder>(orderClips(query, *before, job)); },
                  [this](std::shared_ptr<const ClipOrder> order) { show(std::move(order)); });
}

void ClipTableModel::show(std::shared_ptr<const ClipOrder> order)
{
    beginResetModel();
    m_order = std::move(order);
    m_excerpts->setDataset(dataset());
    endResetModel();
    Q_EMIT rearranged(std::exchange(m_change, Change::InPlace));
}

std::int64_t ClipTableModel::entryAt(int row) const
{
    return m_order->shown.at(row);
}

const Entry& ClipTableModel::clipAt(int row) const
{
    return dataset()->entries.at(entryAt(row));
}

int ClipTableModel::rowNow(int oldRow) const
{
    return oldRow >= 0 && oldRow < std::ssize(m_order->rowsNow) ? m_order->rowsNow[oldRow] : -1;
}

int ClipTableModel::nearestRowNow(int oldRow) const
{
    const auto later = m_order->rowsNow | std::views::drop(std::max(oldRow, 0));
    const auto next = std::ranges::find_if(later, [](int row) { return row >= 0; });
    return next != later.end() ? *next : std::min(std::max(oldRow, 0), rowCount() - 1);
}

int ClipTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_order->shown.size());
}

int ClipTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant ClipTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const auto cell = [&](int column) { return text(index.row(), column); };
    switch (role) {
    case Qt::DisplayRole:
        return cell(index.column());
    case Qt::ToolTipRole:
        return plainToolTip(describe(index.row()));
    case Qt::AccessibleDescriptionRole:
        return QString(cell(ClassColumn) + ", " + cell(SplitColumn));
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column());
    default:
        return {};
    }
}

QVariant ClipTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation == Qt::Horizontal && role == Qt::DisplayRole) {
        if (infoOf(task()).segments) {
            return QStringList{inputTitle(task()), tr("Classes"), tr("Split"), tr("Size")}.value(section);
        }
        const QString second = infoOf(task()).classifies ? tr("Class") : targetTitle(task());
        return QStringList{inputTitle(task()), second, tr("Split"), tr("Length")}.value(section);
    }
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole && infoOf(task()).reads()) {
        const QString length = infoOf(task()).classifies ? tr("In characters") : tr("In characters, of both texts");
        return QStringList{tr("Sorts in the data's own order"), {}, {}, length}.value(section);
    }
    // At the right, the sort arrow would cover the title's end.
    const bool hasArrow = section == static_cast<int>(m_query.key);
    return role == Qt::TextAlignmentRole ? alignmentOf(hasArrow ? FileColumn : section) : QVariant();
}

QModelIndexList ClipTableModel::match(const QModelIndex& /*start*/, int /*role*/, const QVariant& /*value*/,
                                      int /*hits*/, Qt::MatchFlags /*flags*/) const
{
    return {};
}

QString ClipTableModel::describe(int row) const
{
    const Entry& entry = clipAt(row);
    const TaskInfo& info = infoOf(task());
    const QStringList lines{info.reads() ? text(row, FileColumn) : toQString(entry.id),
                            info.segments ? classNameOf(*dataset(), entry) : text(row, ClassColumn),
                            text(row, SplitColumn)};
    return lines.join(u'\n').trimmed();
}

QString ClipTableModel::text(int row, int column) const
{
    const Entry& entry = clipAt(row);
    const TaskInfo& info = infoOf(task());
    switch (column) {
    case ClassColumn:
        if (info.segments) {
            return classesIn(*dataset(), entry);
        }
        return info.classifies ? classNameOf(*dataset(), entry) : m_excerpts->of(entryAt(row)).target;
    case SplitColumn:
        return QString::fromStdString(entry.splitName);
    case LengthColumn:
        if (info.segments) {
            return sizeText(entry.image);
        }
        if (info.reads()) {
            const std::int64_t characters = m_excerpts->of(entryAt(row)).characters;
            return characters > 0 ? toQString(formatCount(characters)) : QString();
        }
        return entry.estimated ? tr("unknown") : tr("%1 s").arg(entry.audio.seconds(), 0, 'f', 2);
    default:
        return info.reads() ? m_excerpts->of(entryAt(row)).input : clipNameOf(entry);
    }
}

} // namespace headroom
