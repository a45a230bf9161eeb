#include "ui/pages/data/ClipTable.h"

#include "ui/itemmodels/ClipTableModel.h"
#include "ui/pages/data/TextCells.h"
#include "ui/pages/data/Wording.h"

#include <QHeaderView>
#include <QScrollBar>

namespace headroom {

ClipTable::ClipTable(ClipTableModel* clips, QWidget* parent)
    : QTableView(parent)
{
    QTableView::setModel(clips);
    setSelectionBehavior(SelectRows);
    setVerticalScrollMode(ScrollPerPixel);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(false);
    setTextElideMode(Qt::ElideMiddle);
    verticalHeader()->hide();
    verticalScrollBar()->setSingleStep(28);

    QHeaderView* header = horizontalHeader();
    header->setHighlightSections(false);
    header->setResizeContentsPrecision(200);
    header->setMaximumSectionSize(128);
    for (const int column : {ClipTableModel::SplitColumn, ClipTableModel::LengthColumn}) {
        header->setSectionResizeMode(column, QHeaderView::Fixed);
        header->resizeSection(column, 80);
    }
    header->setSortIndicator(ClipTableModel::FileColumn, Qt::AscendingOrder);
    setSortingEnabled(true);
    setTask(TaskKind::AudioClassification);
}

void ClipTable::setTask(TaskKind kind)
{
    m_task = kind;
    const TaskInfo& task = infoOf(kind);
    setAccessibleName(capitalized(pluralNoun(kind)));
    showTextsIn(*this, task);
    verticalHeader()->setDefaultSectionSize(task.hasClasses() ? 28 : 44); // narrow texts get two lines

    QHeaderView* header = horizontalHeader();
    const bool isSpeech = kind == TaskKind::SpeechRecognition;
    header->setSectionResizeMode(ClipTableModel::FileColumn, isSpeech ? QHeaderView::Fixed : QHeaderView::Stretch);
    header->setSectionResizeMode(ClipTableModel::ClassColumn,
                                 task.hasClasses() ? QHeaderView::ResizeToContents : QHeaderView::Stretch);
    if (isSpeech) {
        header->resizeSection(ClipTableModel::FileColumn, 128);
    }
    header->resizeSection(ClipTableModel::LengthColumn, task.segments ? 92 : 80);
    fitColumns();
}

void ClipTable::resizeEvent(QResizeEvent* event)
{
    fitColumns();
    QTableView::resizeEvent(event);
}

void ClipTable::fitColumns()
{
    constexpr int NarrowestWithSplit = 520;
    setColumnHidden(ClipTableModel::SplitColumn, infoOf(m_task).writes() && width() < NarrowestWithSplit);
}

} // namespace headroom
