#include "ui/shell/MainWindow.h"

#include "core/HubAddress.h"
#include "ui/pages/configure/ConfigurePage.h"
#include "ui/pages/data/DataPage.h"
#include "ui/pages/monitor/MonitorPage.h"
#include "ui/pages/results/ResultsPage.h"
#include "ui/pages/runs/QueueCard.h"
#include "ui/pages/runs/RunListCard.h"
#include "ui/pages/runs/RunsPage.h"
#include "ui/shell/MemoryUse.h"
#include "ui/shell/Opening.h"
#include "ui/shell/QueueBanner.h"
#include "ui/shell/Rail.h"
#include "ui/shell/StatusBar.h"
#include "ui/state/RunEdits.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Buttons.h"

#include <QCloseEvent>
#include <QGridLayout>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QShortcut>
#include <QStackedWidget>

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom {
namespace {

QSettings settings()
{
    return QSettings("headroom", "window");
}

/// Before any widget is made, so that each starts with the right font.
ThemeMode applySavedTheme()
{
    const int saved = std::clamp(settings().value("theme").toInt(), 0, static_cast<int>(ThemeMode::Light));
    theme::apply(static_cast<ThemeMode>(saved));
    return static_cast<ThemeMode>(saved);
}

/// Local files and folders, and links to data sets on the Hub. Empty if anything else is among them.
QStringList draggedPaths(const QMimeData& dragged)
{
    QStringList paths;
    for (const QUrl& url : dragged.urls()) {
        if (!url.isLocalFile() && !hubSource(url.toString().toStdString())) {
            return {};
        }
        paths << (url.isLocalFile() ? url.toLocalFile() : url.toString());
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(Engine& engine)
    : m_draft(engine)
    , m_runner(engine)
    , m_library(m_runner)
    , m_queue(engine, m_runner)
    , m_machine(engine)
    , m_statusLine(m_runner, m_library)
    , m_rail(new Rail(applySavedTheme()))
    , m_banner(new Banner)
    , m_queueBanner(new QueueBanner(m_queue))
    , m_pages(new QStackedWidget)
{
    setWindowTitle("Headroom");
    setWindowIcon(theme::icon("logo", ColorRole::Accent));
    setAcceptDrops(true);
    m_banner->setObjectName("windowBanner");
    m_banner->setClosable(true);

    setCentralWidget(new QWidget);
    auto* grid = new QGridLayout(centralWidget());
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(m_rail, 0, 0, 3, 1);
    grid->addWidget(m_banner, 0, 1);
    grid->addWidget(m_queueBanner, 1, 1);
    grid->addWidget(m_pages, 2, 1);
    grid->addWidget(makeStatusBar(), 3, 0, 1, 2);
    grid->setRowStretch(2, 1);
    grid->setColumnStretch(1, 1);
    addPages(engine);
    connectRuns();

    connect(m_rail, &Rail::themeChosen, this, [](ThemeMode mode) {
        theme::apply(mode);
        settings().setValue("theme", static_cast<int>(mode));
    });
    connect(&m_runner, &Runner::stateChanged, this, [this] {
        if (m_closing && m_runner.state() == Runner::State::Idle) {
            close();
        }
    });
    connect(new QShortcut(QKeySequence("Ctrl+Q"), this), &QShortcut::activated, this, &MainWindow::close);
    if (!restoreGeometry(settings().value("geometry").toByteArray())) {
        resize(QSize(1440, 900).boundedTo(screen()->availableSize()));
    }
    showPage(Page::Data);
}

MainWindow::~MainWindow()
{
    delete takeCentralWidget(); // the pages refer to the members, which would otherwise go first
}

void MainWindow::open(const QString& path)
{
    openAll({path});
}

void MainWindow::openAll(const QStringList& paths)
{
    m_banner->hide();
    m_opener.run(
        [paths](const Job&) { return examine(paths); },
        [this, paths](const Opened& opened) {
            if (opened.run) {
                showRun(paths.front().toStdString(), opened.run == RunStatus::Finished ? Page::Results : Page::Monitor);
            } else if (opened.options) {
                // Trainer arguments name no data, and are meant for whatever is open.
                m_draft.setOptions(opened.options->isSet("data") ? *opened.options
                                                                 : m_draft.options().overriddenBy(*opened.options));
                showPage(Page::Configure);
            } else {
                m_draft.openSources(opened.sources);
                showPage(Page::Data);
            }
            if (!opened.warnings.isEmpty()) {
                m_banner->showMessage(Severity::Warning, tr("Not all of the file applies"), opened.warnings.join(' '));
            }
        },
        [this](const Error& error) {
            m_banner->showMessage(Severity::Error, tr("That could not be opened"), toQString(error.what()));
        });
}

void MainWindow::stopAndClose()
{
    m_closing = true;
    m_queue.leave();
    if (m_runner.state() == Runner::State::Idle) {
        close();
        return;
    }
    m_runner.stop();
    m_banner->showProgress(tr("Closing"), {.activity = "Stopping the run and saving it"});
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    const Runner::State state = m_runner.state();
    event->setAccepted(state == Runner::State::Idle);
    if (state == Runner::State::Idle) {
        m_queue.leave();
        settings().setValue("geometry", saveGeometry());
    } else if (state == Runner::State::Stopping) {
        stopAndClose();
    } else {
        askToClose();
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!draggedPaths(*event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction); // after a move, the source would delete its own
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    event->setDropAction(Qt::CopyAction);
    event->accept();
    openAll(draggedPaths(*event->mimeData()));
}

void MainWindow::addPages(Engine& engine)
{
    auto* dataPage = new DataPage(m_draft);
    auto* configurePage = new ConfigurePage(m_draft, m_runner, m_queue, m_machine);
    auto* monitorPage = new MonitorPage(m_feed, m_runner);
    m_results = new ResultsPage(m_feed, m_draft, engine);
    const auto add = [this](QWidget* page, const QString& icon, const QString& title) {
        page->setAccessibleName(title);
        m_pages->addWidget(page);
        m_rail->addPage(icon, title);
    };
    add(dataPage, "data", tr("Data"));
    add(configurePage, "configure", tr("Configure"));
    add(monitorPage, "monitor", tr("Monitor"));
    add(m_results, "results", tr("Results"));
    add(makeRunsPage(), "runs", tr("Runs"));

    const auto goTo = [this](Page page) { return [this, page] { showPage(page); }; };
    connect(dataPage, &DataPage::configureRequested, this, goTo(Page::Configure));
    connect(configurePage, &ConfigurePage::dataRequested, this, goTo(Page::Data));
    connect(configurePage, &ConfigurePage::monitorRequested, this,
            [this] { showRun(m_runner.activeRun(), Page::Monitor); });
    connect(monitorPage, &MonitorPage::configureRequested, this, goTo(Page::Configure));
    connect(monitorPage, &MonitorPage::resultsRequested, this, goTo(Page::Results));
    connect(m_results, &ResultsPage::configureRequested, this, goTo(Page::Configure));
    connect(m_rail, &Rail::currentChanged, this, [this](int index) {
        // Left to itself, the focus would land on the new page's first button. From here, Tab leads into the page.
        if (!m_rail->isAncestorOf(focusWidget())) {
            m_pages->setFocus();
        }
        m_pages->setCurrentIndex(index);
        m_queueBanner->setQueueInView(static_cast<Page>(index) == Page::Runs);
    });
}

QWidget* MainWindow::makeRunsPage()
{
    auto* page = new RunsPage(m_library, m_queue, m_draft, m_runner);
    const RunListCard* list = page->list();
    connect(page, &RunsPage::configureRequested, this, [this] { showPage(Page::Configure); });
    connect(list, &RunListCard::monitorRequested, this, [this](const fs::path& run) { showRun(run, Page::Monitor); });
    connect(list, &RunListCard::resultsRequested, this, [this](const fs::path& run) { showRun(run, Page::Results); });
    connect(list, &RunListCard::resumeRequested, this, [this](const fs::path& run) {
        showRun(run, Page::Monitor);
        m_runner.resume(run);
    });
    connect(list, &RunListCard::cloneRequested, this, &MainWindow::cloneRun);
    connect(&m_statusLine, &RunStatusLine::changed, page, [this, page] {
        const auto [done, total] = m_statusLine.progress();
        page->queue()->setProgress(done, total);
    });
    return page;
}

void MainWindow::cloneRun(const Options& options)
{
    const auto show = [this, before = editsOf(options)](const Options& cloned) {
        m_draft.setOptions(cloned);
        showPage(Page::Configure);
        if (editsOf(cloned) != before) {
            m_banner->showMessage(Severity::Info, tr("The data has been edited since that run"),
                                  tr("The clone has those edits too. The Data page lists them."));
        }
    };
    m_banner->hide();
    m_opener.run([options](const Job&) { return withLaterEdits(options, EditStore().recall(firstSourceOf(options))); },
                 show,
                 [this, show, options](const Error& error) {
                     show(options);
                     m_banner->showMessage(Severity::Warning, tr("The edits kept for this data were left out"),
                                           toQString(error.what()));
                 });
}

void MainWindow::connectRuns()
{
    connect(&m_runner, &Runner::stateChanged, this, [this] {
        if (m_runner.state() == Runner::State::Starting) {
            m_waitedForTrial = m_results->isTrying();
        }
    });
    connect(&m_runner, &Runner::started, this, [this](const fs::path& run) {
        if (m_runner.isQueued()) {
            followUnasked(run);
        } else if (m_waitedForTrial && m_results->holdsTrial()) {
            m_banner->showMessage(
                Severity::Info, tr("The run has started"),
                tr("Results still shows the trial, so that you can save it. The Runs page leads to the new run."));
        } else {
            m_followed = run;
            showRun(run, Page::Monitor);
        }
    });
    connect(&m_library, &RunLibrary::changed, this, [this] {
        if (const fs::path run = m_library.runElsewhere(); !run.empty() && run != m_followed && !m_feed.isLive()) {
            followUnasked(run);
        }
    });
    connect(&m_library, &RunLibrary::annotated, &m_feed, &RunFeed::refresh);
    connect(&m_library, &RunLibrary::removed, this, [this](const fs::path& run) {
        m_queue.refresh();
        if (m_feed.shows(run)) {
            m_feed.close();
            m_followed.clear();
        }
    });
    connect(&m_queue, &QueueDesk::added, this, [this] { m_draft.setOption("output_dir", nullptr); }); // it is taken
    connect(m_queueBanner, &QueueBanner::queueRequested, this, [this] { showPage(Page::Runs); });
}

QWidget* MainWindow::makeStatusBar()
{
    auto* bar = new StatusBar;
    const auto showRunStatus = [this, bar] { bar->showRun(m_statusLine.color(), m_statusLine.text()); };
    connect(&m_statusLine, &RunStatusLine::changed, bar, showRunStatus);
    connect(&m_machine, &MachineWatch::changed, bar,
            [this, bar] { showMemoryUse(*bar, m_machine.machine(), m_draft, m_statusLine); });
    showRunStatus();
    return bar;
}

void MainWindow::showPage(Page page)
{
    m_rail->setCurrentIndex(static_cast<int>(page));
}

void MainWindow::showRun(const fs::path& run, Page page)
{
    m_feed.open(run);
    showPage(page);
}

void MainWindow::followUnasked(const fs::path& run)
{
    const bool onResults = static_cast<Page>(m_pages->currentIndex()) == Page::Results;
    if (m_feed.state() == RunFeed::State::Empty || m_feed.shows(run) ||
        (m_feed.shows(m_followed) && !onResults && !m_results->holdsTrial())) {
        m_followed = run;
        m_feed.open(run);
    }
}

void MainWindow::askToClose()
{
    auto* question = new QMessageBox(this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setWindowTitle("Headroom");
    question->setText(tr("Stop the run and close?"));
    question->setInformativeText(
        m_queue.isWorking() ? tr("A run that has begun is saved first. The queue carries on when Headroom next opens.")
                            : tr("A run that has begun is saved first, and can be resumed from the Runs page."));
    QPushButton* stay = makeButton(tr("Keep training"));
    QPushButton* leave = makePrimaryButton(tr("Stop and close"));
    stay->setObjectName("keepTraining");
    leave->setObjectName("stopAndClose");
    question->addButton(stay, QMessageBox::RejectRole);
    question->addButton(leave, QMessageBox::AcceptRole);
    connect(leave, &QPushButton::clicked, this, &MainWindow::stopAndClose);
    question->open();
}

} // namespace headroom
