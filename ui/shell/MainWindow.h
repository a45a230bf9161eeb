#pragma once

#include "ui/shell/RunStatusLine.h"
#include "ui/state/Draft.h"
#include "ui/state/MachineWatch.h"
#include "ui/state/QueueDesk.h"
#include "ui/state/RunFeed.h"
#include "ui/state/RunLibrary.h"
#include "ui/state/Runner.h"

#include <QMainWindow>

class QStackedWidget;

namespace headroom {

class Banner;
class QueueBanner;
class Rail;
class ResultsPage;

/// Owns the window's state, and leads from one page to the next. It applies the theme that was last chosen.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Engine& engine);
    ~MainWindow() override;

    /// A data set ("demo" and a name on the Hub too), a run file or a run folder.
    void open(const QString& path);
    /// Closes without asking, once any run has stopped and saved.
    void stopAndClose();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    /// In the rail's order.
    enum class Page : std::uint8_t { Data, Configure, Monitor, Results, Runs };

    /// Several are the sources of one data set.
    void openAll(const QStringList& paths);
    void addPages(Engine& engine);
    QWidget* makeRunsPage();
    void cloneRun(const Options& options);
    void connectRuns();
    QWidget* makeStatusBar();
    void showPage(Page page);
    void showRun(const std::filesystem::path& run, Page page);
    /// Has Monitor turn to a run that the user did not just ask for, unless they are looking at another.
    void followUnasked(const std::filesystem::path& run);
    void askToClose();

    Draft m_draft;
    Runner m_runner;
    RunLibrary m_library;
    QueueDesk m_queue;
    RunFeed m_feed;
    MachineWatch m_machine;
    RunStatusLine m_statusLine;
    Background m_opener;
    std::filesystem::path m_followed; ///< the last live run that the feed was turned to
    bool m_waitedForTrial = false;    ///< the run that is starting, or last started
    bool m_closing = false;

    Rail* m_rail;
    Banner* m_banner;
    QueueBanner* m_queueBanner;
    QStackedWidget* m_pages;
    ResultsPage* m_results = nullptr;
};

} // namespace headroom
