#include "ui/pages/monitor/MonitorPage.h"

#include "ui/pages/RunPlaceholder.h"
#include "ui/pages/monitor/EvaluationBar.h"
#include "ui/pages/monitor/MachineCard.h"
#include "ui/pages/monitor/PlotSaver.h"
#include "ui/pages/monitor/RecentRuns.h"
#include "ui/pages/monitor/RunControls.h"
#include "ui/pages/monitor/RunFigures.h"
#include "ui/pages/monitor/StoryList.h"
#include "ui/plots/RunPlot.h"
#include "ui/state/RunFeed.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/LegendKey.h"
#include "ui/widgets/PageHeader.h"
#include "ui/widgets/SegmentedControl.h"

#include <QStackedLayout>

namespace headroom {
namespace {

constexpr int SideWidth = 276;
constexpr int WelcomeWidth = 520;

QPushButton* makeMenuButton(const QString& name, const QString& text, const QString& icon)
{
    QPushButton* button = makeButton(text, icon);
    button->setObjectName(name);
    return button;
}

/// "Stopped · AST on ESC-10 · batch 32 in parts of 4 · GPU".
QString describe(const RunFeed& feed)
{
    const StartEvent& start = feed.history().start();
    if (start.totalSteps == 0) {
        return {};
    }
    QString batch = MonitorPage::tr("batch %1").arg(start.batchSize);
    if (start.microBatchSize > 0 && start.microBatchSize < start.batchSize) {
        batch += MonitorPage::tr(" in parts of %1").arg(start.microBatchSize);
    }
    QStringList parts{MonitorPage::tr("%1 on %2").arg(toQString(start.modelTitle), toQString(start.dataTitle)), batch,
                      start.device.starts_with("cuda") ? "GPU" : "CPU"};
    if (!feed.isLive()) {
        parts.prepend(toQString(titleOf(feed.summary().status)));
    }
    return parts.join(QStringLiteral(u" · "));
}

} // namespace

MonitorPage::MonitorPage(RunFeed& feed, Runner& runner, QWidget* parent)
    : QWidget(parent)
    , m_feed(feed)
    , m_header(new PageHeader)
    , m_savePlots(makeMenuButton("savePlots", tr("Save plots"), "download"))
    , m_stack(new QStackedLayout)
    , m_recent(new RecentRuns)
    , m_figures(new RunFigures)
    , m_plot(new RunPlot(feed.history()))
    , m_evaluatingKey(new LegendKey(LegendKey::Shape::Square, ColorRole::Border, tr("Evaluating")))
    , m_evaluation(new EvaluationBar)
    , m_machine(new MachineCard)
    , m_events(new StoryList)
    , m_pacer(this, [this] { showRun(); })
    , m_historyPacer(m_plot, [this] { showHistory(); })
{
    auto* status = new Banner;
    status->setObjectName("runBanner");
    auto* saved = new Banner;
    saved->setObjectName("saveBanner");
    saved->setClosable(true);

    QPushButton* openRun = makeMenuButton("openRun", tr("Open run"), "folder");
    openRun->setMenu(m_recent->menu());
    auto* saver = new PlotSaver(*m_plot, feed, this);
    m_savePlots->setMenu(saver);
    m_header->addWidget(openRun);
    m_header->addWidget(m_savePlots);

    QVBoxLayout* column = makePageLayout(this);
    column->addWidget(m_header);
    column->addWidget(status);
    column->addWidget(saved);
    column->addLayout(m_stack, 1);
    m_stack->addWidget(makeWelcome());
    m_stack->addWidget(makeDashboard());

    auto* controls = new RunControls(feed, runner, m_header, status);
    connect(controls, &RunControls::resultsRequested, this, &MonitorPage::resultsRequested);
    connect(saver, &PlotSaver::finished, saved, &Banner::showMessage);
    connect(m_recent, &RecentRuns::chosen, &feed, &RunFeed::open);
    connect(&feed, &RunFeed::opened, saved, &Banner::hide);
    connect(&feed, &RunFeed::opened, m_plot, &RunPlot::follow);
    connect(&feed, &RunFeed::changed, this, &MonitorPage::onFeedChanged);
    m_pacer.request();
}

QWidget* MonitorPage::makeWelcome()
{
    auto* placeholder = new RunPlaceholder(m_feed, "monitor", tr("No run to follow yet"),
                                           tr("Start one, and its loss, scores and memory appear here as it trains."));
    connect(placeholder, &RunPlaceholder::configureRequested, this, &MonitorPage::configureRequested);

    auto* middle = new QWidget;
    middle->setFixedWidth(WelcomeWidth);
    auto* column = new QVBoxLayout(middle);
    column->setContentsMargins({});
    column->addStretch(2);
    column->addWidget(placeholder);
    column->addWidget(m_recent);
    column->addStretch(3);

    auto* welcome = new QWidget;
    auto* row = new QHBoxLayout(welcome);
    row->setContentsMargins({});
    row->addWidget(middle);
    return welcome;
}

QWidget* MonitorPage::makeDashboard()
{
    m_events->setObjectName("events");
    m_events->setAccessibleName(tr("Events, newest first"));
    auto* events = new Card(tr("Events"));
    events->setSubtitle(tr("newest first"));
    events->setFixedWidth(SideWidth);
    events->body()->setContentsMargins(7, 0, 7, 4);
    events->body()->addWidget(m_events);
    m_machine->setFixedWidth(SideWidth);

    auto* dashboard = new QWidget;
    auto* grid = new QGridLayout(dashboard);
    grid->setContentsMargins({});
    grid->setSpacing(CardSpacing);
    grid->addWidget(m_figures, 0, 0, 1, 2);
    grid->addWidget(makePlotCard(), 1, 0, 2, 1);
    grid->addWidget(m_machine, 1, 1);
    grid->addWidget(events, 2, 1);
    grid->setRowStretch(2, 1);
    grid->setColumnStretch(0, 1);
    return dashboard;
}

QWidget* MonitorPage::makePlotCard()
{
    QPushButton* follow = makeLinkButton(tr("Show the whole run"));
    follow->setObjectName("follow");
    connect(follow, &QPushButton::clicked, m_plot, &RunPlot::follow);
    connect(m_plot, &RunPlot::followingChanged, follow, &QWidget::setHidden);

    auto* axis = new SegmentedControl({tr("Time"), tr("Step")});
    axis->setAccessibleName(tr("Horizontal axis"));
    axis->button(0)->setObjectName("byTime");
    axis->button(1)->setObjectName("byStep");
    connect(axis, &SegmentedControl::currentChanged, m_plot,
            [this](int index) { m_plot->setRunAxis(index == 0 ? RunAxis::Time : RunAxis::Step); });

    auto* card = new Card(tr("Training and memory"));
    const auto hint = [card](bool following) {
        card->setSubtitle(following ? tr("scroll to zoom") : tr("drag to pan"));
    };
    connect(m_plot, &RunPlot::followingChanged, card, hint);
    hint(true);
    m_evaluatingKey->setContentsMargins(12, 0, 8, 0);
    card->addHeaderWidget(follow);
    card->addHeaderWidget(m_evaluatingKey);
    card->addHeaderWidget(m_evaluation);
    card->addHeaderWidget(axis);
    follow->hide();
    card->body()->setContentsMargins(13, 0, 15, 4);
    card->body()->addWidget(m_plot, 1);
    return card;
}

void MonitorPage::showEvent(QShowEvent* /*event*/)
{
    m_recent->reload();
}

void MonitorPage::onFeedChanged()
{
    const bool ready = m_feed.state() == RunFeed::State::Ready;
    const std::optional<RunStatus> status = ready ? std::optional(m_feed.summary().status) : std::nullopt;
    if (std::exchange(m_status, status) != status || !m_feed.isLive()) {
        m_historyPacer.hurry();
        m_pacer.hurry();
    } else {
        m_historyPacer.request();
        m_pacer.request();
    }
}

void MonitorPage::showRun()
{
    const bool ready = m_feed.state() == RunFeed::State::Ready;
    m_header->setTitle(ready ? m_feed.title() : tr("Monitor"));
    m_header->setSubtitle(describe(m_feed));
    m_savePlots->setVisible(ready);
    m_stack->setCurrentIndex(ready ? 1 : 0);

    m_figures->showRun(m_feed);
    m_machine->showRun(m_feed);
    m_evaluatingKey->setVisible(m_feed.history().start().evalExamples > 0);
    m_evaluation->showRun(m_feed);
}

void MonitorPage::showHistory()
{
    if (std::exchange(m_toldRevision, m_feed.revision()) != m_feed.revision()) {
        m_events->setStory(storyOf(m_feed.history()));
    }
    m_plot->refresh();
}

} // namespace headroom
