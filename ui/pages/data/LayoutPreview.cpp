#include "ui/pages/data/LayoutPreview.h"

#include "ui/itemmodels/ClipOrder.h"
#include "ui/pages/data/TextCells.h"
#include "ui/state/DataSummary.h"
#include "ui/state/Strings.h"
#include "ui/theme/Theme.h"

#include <QHeaderView>

#include <algorithm>

namespace headroom {
namespace {

constexpr int PreviewRows = 3;

enum Column : std::uint8_t { InputColumn, TargetColumn, FoldColumn, GroupColumn, SplitColumn, ColumnCount };

QStringList cellsOf(const Dataset& dataset, const Entry& entry, const Excerpt& excerpt)
{
    const TaskInfo& task = infoOf(dataset.task);
    const QString file = entry.portion == Portion::Window ? clipNameOf(entry) : toQString(entry.id);
    const QString target = task.classifies ? classNameOf(dataset, entry) : excerpt.target;
    const QString mask = toQString(entry.mask.empty() ? dataset.roles.label : entry.mask); // a row holds its own
    return {task.reads() ? excerpt.input : file, task.segments ? mask : target, toQString(entry.fold),
            toQString(entry.group), toQString(entry.splitName)};
}

} // namespace

LayoutPreview::LayoutPreview(QWidget* parent)
    : QTableWidget(PreviewRows, ColumnCount, parent)
{
    setAccessibleName(tr("Preview of the layout"));
    setProperty("kind", "inset");
    setFont(theme::font(TextRole::Note));
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setFocusPolicy(Qt::NoFocus);
    setShowGrid(false);
    setWordWrap(false);
    setTextElideMode(Qt::ElideMiddle);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(16);
    verticalHeader()->setSectionResizeMode(QHeaderView::Stretch);

    QHeaderView* header = horizontalHeader();
    header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    header->setSectionsClickable(false);
    header->setMinimumSectionSize(56);
    header->setMaximumSectionSize(128);
    header->setSectionResizeMode(QHeaderView::ResizeToContents);
    header->setSectionResizeMode(InputColumn, QHeaderView::Stretch);
    setDataset({}, {});
}

void LayoutPreview::setDataset(const Dataset& dataset, const DataSummary& summary)
{
    const TaskInfo& task = infoOf(dataset.task);
    clearContents();
    showTextsIn(*this, task);
    setHorizontalHeaderLabels({inputTitle(task.kind), targetTitle(task.kind), tr("Fold"), tr("Group"), tr("Split")});
    horizontalHeader()->setSectionResizeMode(TargetColumn,
                                             task.classifies ? QHeaderView::ResizeToContents : QHeaderView::Stretch);
    // Texts and pairs of paths need the room more than empty columns do.
    const bool isLabelledSound = task.kind == TaskKind::AudioClassification;
    setColumnHidden(FoldColumn, !isLabelledSound && dataset.roles.fold.empty());
    setColumnHidden(GroupColumn, !isLabelledSound && dataset.roles.group.empty());

    const std::int64_t samples = std::ssize(dataset.sampleEntries);
    const std::int64_t rows = std::min<std::int64_t>(PreviewRows, samples);
    for (int row = 0; row < rows; ++row) {
        const std::int64_t sample = row * (samples - 1) / std::max<std::int64_t>(rows - 1, 1);
        const QStringList cells =
            cellsOf(dataset, dataset.entries.at(dataset.sampleEntries.at(sample)), summary.samples.at(sample));
        for (int column = 0; column < cells.size(); ++column) {
            auto* item = new QTableWidgetItem(cells[column].isEmpty() ? QString(u'–') : cells[column]);
            item->setToolTip(plainToolTip(cells[column]));
            setItem(row, column, item);
        }
    }
}

} // namespace headroom
