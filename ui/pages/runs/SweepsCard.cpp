#include "ui/pages/runs/SweepsCard.h"

#include "ui/itemmodels/TextTableModel.h"
#include "ui/pages/runs/PlainTable.h"
#include "ui/state/Strings.h"
#include "ui/widgets/ElidedLabel.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/SegmentedControl.h"

#include <QAbstractButton>
#include <QComboBox>

namespace headroom {

SweepsCard::SweepsCard(QWidget* parent)
    : Card(tr("Sweep"), parent)
    , m_choice(new QComboBox)
    , m_pick(new SegmentedControl({tr("Last"), tr("Best")}))
    , m_table(new TextTableModel(this))
    , m_note(new ElidedLabel({}, TextRole::Note, ColorRole::SecondaryText))
{
    m_choice->setObjectName("sweepChoice");
    m_choice->setAccessibleName(tr("Sweep"));
    m_choice->setFixedWidth(420);
    m_pick->setAccessibleName(tr("Which checkpoints"));
    m_pick->button(0)->setObjectName("lastCheckpoints");
    m_pick->button(1)->setObjectName("bestCheckpoints");
    m_note->setObjectName("sweepNote");
    m_note->setContentsMargins(7, 0, 7, 0);
    addHeaderWidget(m_choice);
    addHeaderWidget(m_pick);
    QTableView* table = makePlainTable(m_table, "sweepTable", tr("The sweep's scores"));
    table->setSelectionMode(QTableView::NoSelection);
    body()->setContentsMargins(9, 0, 9, 10);
    body()->setSpacing(4);
    body()->addWidget(table, 1);
    body()->addWidget(m_note);

    connect(m_choice, &QComboBox::currentIndexChanged, this, &SweepsCard::showChosen);
    connect(m_pick, &SegmentedControl::currentChanged, this, &SweepsCard::showChosen);
}

void SweepsCard::setRuns(const RunRecords& runs)
{
    const auto idOf = [](const SweepReport& sweep) { return toQString(sweep.place.id); };
    const std::vector<SweepReport> before = std::exchange(m_sweeps, sweepsAmong(runs));
    if (!std::ranges::equal(before, m_sweeps, {}, idOf, idOf)) {
        const QSignalBlocker quiet(m_choice);
        const QVariant chosen = m_sweeps.size() > before.size() ? QVariant() : m_choice->currentData();
        m_choice->clear();
        for (const SweepReport& sweep : m_sweeps) {
            m_choice->addItem(toQString(sweep.place.title), idOf(sweep));
        }
        m_choice->setCurrentIndex(std::max(m_choice->findData(chosen), 0));
    }
    showChosen();
}

RunRecords SweepsCard::compared() const
{
    return isEmpty() ? RunRecords() : m_sweeps.at(m_choice->currentIndex()).runs();
}

void SweepsCard::showChosen()
{
    if (isEmpty()) {
        return;
    }
    const SweepReport& sweep = m_sweeps.at(m_choice->currentIndex());
    const bool best = m_pick->currentIndex() == 1;
    const SweepTable table = tableOf(sweep, best ? Pick::Best : Pick::Last);
    m_table->setContent({.headings = table.headings, .rows = table.rows, .marked = table.marked});
    setSubtitle(tr("%1 of %2 runs finished").arg(sweep.finishedRuns()).arg(sweep.place.runs));
    const QString spread = sweep.place.folds > 0 ? tr(" ± is the standard deviation over the folds.") : QString();
    m_note->setText(best ? toQString(BestFlatters) : tr("Each finished run's last checkpoint.") + spread);
    setTextColor(m_note, best ? ColorRole::Warning : ColorRole::SecondaryText);
    Q_EMIT comparedChanged();
}

} // namespace headroom
