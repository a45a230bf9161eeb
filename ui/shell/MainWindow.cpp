#include "ui/shell/MainWindow.h"

#include "core/HubAddress.h"
#include "ui/pages/configure/ConfigurePage.h"
#include "ui/pages/data/DataPage.h"
#include "ui/pages/monitor/MonitorPage.h"
#include "ui/pages/results/ResultsPage.h"
#include "ui/shell/MemoryUse.h"
#include "ui/shell/Opening.h"
#include "ui/shell/Rail.h"
#include "ui/shell/StatusBar.h"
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
    , m_machine(engine)
    , m_statusLine(m_runner)
    , m_rail(new Rail(applySavedTheme()))
    , m_banner(new Banner)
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
    grid->addWidget(m_rail, 0, 0, 2, 1);
    grid->addWidget(m_banner, 0, 1);
    grid->addWidget(m_pages, 1, 1);
    grid->addWidget(makeStatusBar(), 2, 0, 1, 2);
    grid->setRowStretch(1, 1);
    grid->setColumnStretch(1, 1);
    addPages(engine);

    connect(m_rail, &Rail::themeChosen, this, [](ThemeMode mode) {
        theme::apply(mode);
        settings().setValue("theme", static_cast<int>(mode));
    });
    connect(&m_runner, &Runner::started, this, [this](const fs::path& run) { showRun(run, Page::Monitor); });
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
    auto* configurePage = new ConfigurePage(m_draft, m_runner, m_machine);
    auto* monitorPage = new MonitorPage(m_feed, m_runner);
    auto* resultsPage = new ResultsPage(m_feed, m_draft, engine);
    const auto add = [this](QWidget* page, const QString& icon, const QString& title) {
        page->setAccessibleName(title);
        m_pages->addWidget(page);
        m_rail->addPage(icon, title);
    };
    add(dataPage, "data", tr("Data"));
    add(configurePage, "configure", tr("Configure"));
    add(monitorPage, "monitor", tr("Monitor"));
    add(resultsPage, "results", tr("Results"));

    const auto goTo = [this](Page page) { return [this, page] { showPage(page); }; };
    connect(dataPage, &DataPage::configureRequested, this, goTo(Page::Configure));
    connect(configurePage, &ConfigurePage::dataRequested, this, goTo(Page::Data));
    connect(configurePage, &ConfigurePage::monitorRequested, this,
            [this] { showRun(m_runner.activeRun(), Page::Monitor); });
    connect(monitorPage, &MonitorPage::configureRequested, this, goTo(Page::Configure));
    connect(monitorPage, &MonitorPage::resultsRequested, this, goTo(Page::Results));
    connect(resultsPage, &ResultsPage::configureRequested, this, goTo(Page::Configure));
    connect(m_rail, &Rail::currentChanged, this, [this](int index) {
        // Left to itself, the focus would land on the new page's first button. From here, Tab leads into the page.
        if (!m_rail->isAncestorOf(focusWidget())) {
            m_pages->setFocus();
        }
        m_pages->setCurrentIndex(index);
    });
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

void MainWindow::askToClose()
{
    auto* question = new QMessageBox(this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setWindowTitle("Headroom");
    question->setText(tr("Stop the run and close?"));
    question->setInformativeText(tr("A run that has begun is saved first. Open its folder later to resume it."));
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
