#include "ui/pages/runs/RunsPage.h"

#include "core/Units.h"
#include "ui/pages/runs/Comparison.h"
#include "ui/pages/runs/QueueButtons.h"
#include "ui/pages/runs/QueueCard.h"
#include "ui/pages/runs/RunListCard.h"
#include "ui/pages/runs/SweepsCard.h"
#include "ui/state/RunLibrary.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/EmptyState.h"
#include "ui/widgets/PageHeader.h"
#include "ui/widgets/SegmentedControl.h"

#include <QSplitter>
#include <QStackedLayout>

namespace headroom {
namespace {

constexpr int QueueWidth = 288;

QString describe(const RunRecords& runs)
{
    std::int64_t bytes = 0;
    for (const auto& run : runs) {
        bytes += run->bytes;
    }
    return toQString(
        runs.empty() ? "" : fmt::format("{} · {} on disk", countOf(std::ssize(runs), "run"), formatBytes(bytes)));
}

} // namespace

RunsPage::RunsPage(RunLibrary& library, QueueDesk& queue, Draft& draft, const Runner& runner, QWidget* parent)
    : QWidget(parent)
    , m_library(library)
    , m_header(new PageHeader(tr("Runs")))
    , m_view(new SegmentedControl({tr("All runs"), tr("Sweeps")}))
    , m_stack(new QStackedLayout)
    , m_empty(new EmptyState)
    , m_list(new RunListCard(library, runner))
    , m_sweeps(new SweepsCard)
    , m_queue(new QueueCard(queue))
    , m_comparison(new Comparison)
    , m_pacer(this, [this] { refresh(); })
{
    m_view->setAccessibleName(tr("What to list"));
    m_view->button(0)->setObjectName("showAllRuns");
    m_view->button(1)->setObjectName("showSweeps");
    m_header->addWidget(m_view);
    m_header->addWidget(new QueueButtons(draft, queue));
    auto* banner = new Banner;
    banner->setObjectName("runsBanner");
    banner->setClosable(true);

    auto* top = new QWidget;
    auto* row = new QHBoxLayout(top);
    row->setContentsMargins({});
    row->setSpacing(CardSpacing);
    row->addLayout(m_stack, 1);
    row->addWidget(m_queue);
    m_queue->setFixedWidth(QueueWidth);
    m_stack->addWidget(makePlaceholder());
    m_stack->addWidget(m_list);
    m_stack->addWidget(m_sweeps);

    auto* halves = new QSplitter(Qt::Vertical);
    halves->setHandleWidth(CardSpacing);
    halves->setChildrenCollapsible(false);
    halves->addWidget(top);
    halves->addWidget(m_comparison);
    halves->setSizes({1100, 1000});
    QVBoxLayout* column = makePageLayout(this);
    column->addWidget(m_header);
    column->addWidget(banner);
    column->addWidget(halves, 1);

    connect(m_view, &SegmentedControl::currentChanged, &m_pacer, &Pacer::hurry);
    connect(&library, &RunLibrary::changed, &m_pacer, &Pacer::hurry);
    connect(&library, &RunLibrary::troubled, banner, [banner](const QString& title, const QString& detail) {
        banner->showMessage(Severity::Error, title, detail);
    });
    connect(&library, &RunLibrary::removed, banner, &Banner::hide);
    connect(m_list, &RunListCard::comparedChanged, this, &RunsPage::compare);
    connect(m_sweeps, &SweepsCard::comparedChanged, this, &RunsPage::compare);
    m_pacer.request();
}

QWidget* RunsPage::makePlaceholder()
{
    QPushButton* configure = makePrimaryButton(tr("Configure a run"), "configure");
    configure->setObjectName("configureFirstRun");
    connect(configure, &QPushButton::clicked, this, &RunsPage::configureRequested);
    m_empty->addButton(configure);
    auto* card = new Card;
    card->body()->addWidget(m_empty, 1);
    return card;
}

void RunsPage::showEvent(QShowEvent* /*event*/)
{
    m_library.refresh();
}

bool RunsPage::showsSweeps() const
{
    return m_view->currentIndex() == 1;
}

void RunsPage::refresh()
{
    const RunRecords& runs = m_library.runs();
    m_header->setSubtitle(describe(runs));
    m_list->refresh();
    m_sweeps->setRuns(runs);

    const bool isEmpty = showsSweeps() ? m_sweeps->isEmpty() : runs.empty();
    if (!m_library.isLoaded()) {
        m_empty->showProgress(tr("Looking for runs"), {.activity = "Reading their folders"});
    } else if (showsSweeps()) {
        m_empty->showMessage(
            "folds", tr("No sweeps yet"),
            tr("Cross-validate and Grid queue several runs at once, whose scores are tabulated here."));
    } else {
        m_empty->showMessage("runs", tr("No runs yet"),
                             tr("Every run is listed here, whether this window or a terminal started it."));
    }
    m_stack->setCurrentIndex(isEmpty ? 0 : 1 + m_view->currentIndex());
    m_comparison->setVisible(!isEmpty);
    compare();
}

void RunsPage::compare()
{
    if (isVisible()) {
        m_comparison->setRuns(showsSweeps() ? m_sweeps->compared() : m_list->compared());
    }
}

} // namespace headroom
