#include "ui/pages/data/ClipViews.h"

#include "ui/pages/data/ClipGrid.h"
#include "ui/pages/data/ClipTable.h"
#include "ui/state/Strings.h"
#include "ui/widgets/EmptyState.h"

#include <QScrollBar>

namespace headroom {
namespace {

/// A larger selection would be scattered into more ranges than a view can take in at once.
constexpr int MostSelectedKept = 300;

} // namespace

ClipViews::ClipViews(ClipTableModel* clips, Thumbnails* thumbnails, QWidget* parent)
    : QStackedWidget(parent)
    , m_clips(clips)
    , m_grid(new ClipGrid(clips, thumbnails))
    , m_table(new ClipTable(clips))
    , m_noMatch(new EmptyState)
{
    m_grid->setObjectName("clipGrid");
    m_grid->setSelectionMode(QAbstractItemView::ExtendedSelection);
    m_noMatch->setObjectName("noMatch");
    m_table->setObjectName("clipTable");
    m_table->setSelectionModel(selection());
    addWidget(m_grid);
    addWidget(m_table);
    addWidget(m_noMatch);

    connect(clips, &QAbstractItemModel::modelAboutToBeReset, this, &ClipViews::notePlace);
    connect(clips, &ClipTableModel::rearranged, this, &ClipViews::followTask);
    connect(clips, &ClipTableModel::rearranged, this, &ClipViews::restorePlace);
    connect(selection(), &QItemSelectionModel::selectionChanged, this, &ClipViews::selectionChanged);
    connect(selection(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
        if (index.isValid()) {
            Q_EMIT rowChosen(index.row());
        }
    });
}

void ClipViews::followTask()
{
    if (m_clips->dataset() && std::exchange(m_task, m_clips->task()) != m_clips->task()) {
        m_grid->setTask(m_task);
        m_table->setTask(m_task);
        Q_EMIT taskChanged(m_task);
    }
}

void ClipViews::showAsList(bool asList)
{
    m_asList = asList;
    showView();
    view()->scrollTo(m_clips->index(currentRow(), 0));
}

QAbstractItemView* ClipViews::view() const
{
    return m_asList ? static_cast<QAbstractItemView*>(m_table) : m_grid;
}

QTableView* ClipViews::table() const
{
    return m_table;
}

QItemSelectionModel* ClipViews::selection() const
{
    return m_grid->selectionModel();
}

int ClipViews::currentRow() const
{
    return selection()->currentIndex().row();
}

void ClipViews::chooseRow(int row)
{
    selection()->setCurrentIndex(m_clips->index(row, 0),
                                 QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void ClipViews::forgetPlace()
{
    selection()->clear();
}

int ClipViews::selectedCount() const
{
    int count = 0;
    for (const QItemSelectionRange& range : selection()->selection()) {
        count += range.left() == 0 ? range.height() : 0;
    }
    return count;
}

std::vector<int> ClipViews::selectedRows() const
{
    std::vector<int> rows;
    for (const QItemSelectionRange& range : selection()->selection()) {
        for (int row = range.top(); range.left() == 0 && row <= range.bottom(); ++row) {
            rows.push_back(row);
        }
    }
    return rows;
}

void ClipViews::notePlace()
{
    const QModelIndex top = view()->indexAt({2, 0});
    m_place = {.current = currentRow(),
               .selected = selectedCount() <= MostSelectedKept ? selectedRows() : std::vector<int>(),
               .topRow = top.row(),
               .topOffset = view()->visualRect(top).top()};
}

void ClipViews::restorePlace(ClipTableModel::Change change)
{
    showView();
    if (m_clips->rowCount() > 0 && change == ClipTableModel::Change::InPlace) {
        chooseRow(m_clips->nearestRowNow(m_place.current));
        restoreSelection();
        restoreScroll();
    } else if (m_clips->rowCount() > 0) {
        chooseRow(std::max(0, m_clips->rowNow(m_place.current)));
        restoreSelection();
        view()->scrollTo(selection()->currentIndex());
    }
    Q_EMIT selectionChanged();
}

void ClipViews::restoreSelection()
{
    QItemSelection kept;
    for (const int before : m_place.selected) {
        if (const int row = m_clips->rowNow(before); row >= 0) {
            kept.select(m_clips->index(row, 0), m_clips->index(row, ClipTableModel::ColumnCount - 1));
        }
    }
    if (!kept.isEmpty()) {
        selection()->select(kept, QItemSelectionModel::ClearAndSelect);
    }
}

void ClipViews::restoreScroll()
{
    QScrollBar* bar = view()->verticalScrollBar();
    if (m_place.topRow <= 0 && m_place.topOffset == 0) {
        bar->setValue(0);
        return;
    }
    const QRect top = view()->visualRect(m_clips->index(m_clips->nearestRowNow(m_place.topRow), 0));
    bar->setValue(bar->value() + top.top() - m_place.topOffset);
}

void ClipViews::showView()
{
    const bool noMatch = m_clips->dataset() && m_clips->rowCount() == 0;
    const TaskInfo& task = infoOf(m_task);
    m_noMatch->showMessage("search", tr("No %1 matches").arg(toQString(task.noun)),
                           task.hasClasses() ? tr("Try fewer words, or choose all classes.") : tr("Try fewer words."));
    setCurrentWidget(noMatch ? static_cast<QWidget*>(m_noMatch) : view());
}

} // namespace headroom
