#include "ui/pages/results/ClassifierReport.h"

#include "core/Units.h"
#include "runs/RunStory.h"
#include "ui/pages/results/ClassScoreCard.h"
#include "ui/pages/results/ClassesView.h"
#include "ui/pages/results/ConfusionCards.h"
#include "ui/pages/results/ExamplesCard.h"
#include "ui/state/RunEdits.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/PageHeader.h"
#include "ui/widgets/SegmentedControl.h"

#include <QModelIndex>

#include <utility>

namespace headroom {

ClassifierReport::ClassifierReport(Draft& draft, QWidget* parent)
    : QWidget(parent)
    , m_edits(new RunEdits(draft, this))
    , m_tabs(new SegmentedControl({tr("Confusion"), tr("Classes"), tr("Mistakes"), tr("Suspects")}))
    , m_nextRun(makeLinkButton({}))
    , m_banner(new Banner)
    , m_confusion(new ConfusionCards(Qt::Vertical))
    , m_classes(new ClassesView)
    , m_examples(new ExamplesCard(*m_edits))
{
    m_tabs->setAccessibleName(tr("What the report shows"));
    for (int tab = 0; const char* name : {"showConfusion", "showClasses", "showMistakes", "showSuspects"}) {
        m_tabs->button(tab++)->setObjectName(name);
    }
    m_banner->setObjectName("editsBanner");
    m_banner->setClosable(true);

    auto* row = new QHBoxLayout;
    row->setSpacing(CardSpacing);
    row->addWidget(m_confusion, 54);
    row->addWidget(m_classes, 1);
    row->addWidget(m_examples, 46);
    for (QWidget* part : std::initializer_list<QWidget*>{m_confusion, m_classes, m_examples}) {
        part->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    }
    auto* top = new QHBoxLayout;
    top->addWidget(m_tabs);
    top->addStretch();
    top->addWidget(m_nextRun);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(8);
    column->addLayout(top);
    column->addWidget(m_banner);
    column->addLayout(row, 1);

    connect(m_tabs, &SegmentedControl::currentChanged, this, &ClassifierReport::showTab);
    connect(m_confusion, &ConfusionCards::choiceChanged, this, [this] {
        if (m_tabs->currentIndex() == ConfusionTab) {
            m_classes->table().chooseRow(m_confusion->chosenCell().row());
            listExamples();
        }
    });
    connectEdits();
    showTab();
}

void ClassifierReport::connectEdits()
{
    m_nextRun->setObjectName("draftNextRun");
    m_nextRun->setToolTip(tr("Put this run's options on the Configure page, with the edits made since"));
    m_nextRun->hide();
    connect(m_nextRun, &QPushButton::clicked, this, [this] {
        m_edits->draftNextRun();
        m_banner->showMessage(Severity::Good, tr("The next run is set up"), tr("Start it on the Configure page."));
    });
    connect(m_edits, &RunEdits::changed, this, [this] {
        const std::int64_t count = m_edits->isReady() ? m_edits->count() : 0;
        m_nextRun->setText(tr("Set up a run with %1").arg(toQString(countOf(count, "new edit"))));
        m_nextRun->setVisible(count > 0);
    });
    connect(m_edits, &RunEdits::troubled, this, [this](const QString& title, const QString& detail) {
        m_banner->showMessage(Severity::Warning, title, detail);
    });
}

void ClassifierReport::showReport(const Checkpoint& checkpoint, CheckpointReport report, TaskKind task)
{
    const std::filesystem::path run = runOf(checkpoint);
    const bool isSameRun = m_source && m_source->examples.run() == run;
    m_source = VerdictSource{.examples = isSameRun ? m_source->examples : RunExamples(run),
                             .step = checkpoint.step,
                             .predictions = report.predictions};
    m_task = task;
    if (!isSameRun) {
        m_banner->hide();
        m_edits->setRun(run);
    }

    const auto shared = std::make_shared<const CheckpointReport>(std::move(report));
    m_classes->table().showReport(toQString(checkpointName(checkpoint.step)), shared, task);
    m_tabs->button(ConfusionTab)->setVisible(!shared->labels);
    if (!shared->labels) {
        m_confusion->showReport(shared, task);
    } else if (m_tabs->currentIndex() == ConfusionTab) {
        m_tabs->setCurrentIndex(ClassesTab);
    }
    // The matrix has listed its cell, and suspects do not depend on the chosen checkpoint.
    if (m_tabs->currentIndex() == MistakesTab || (m_tabs->currentIndex() == SuspectsTab && !isSameRun)) {
        listExamples();
    }
}

void ClassifierReport::showTab()
{
    const int tab = m_tabs->currentIndex();
    m_confusion->setVisible(tab == ConfusionTab);
    m_classes->setVisible(tab == ClassesTab);
    m_examples->setVisible(tab != ClassesTab);
    listExamples();
}

void ClassifierReport::listExamples()
{
    if (!m_source) {
        return;
    }
    const int tab = m_tabs->currentIndex();
    if (const QModelIndex cell = m_confusion->chosenCell(); tab == ConfusionTab && cell.isValid()) {
        m_examples->showCell(*m_source, m_task, cell.row(), cell.column());
    } else if (tab == MistakesTab) {
        m_examples->showMistakes(*m_source, m_task);
    } else if (tab == SuspectsTab) {
        m_examples->showSuspects(m_source->examples.run(), m_task);
    }
}

} // namespace headroom
