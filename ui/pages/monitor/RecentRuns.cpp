#include "ui/pages/monitor/RecentRuns.h"

#include "core/Units.h"
#include "runs/RunCatalog.h"
#include "runs/RunList.h"
#include "ui/pages/monitor/StoryList.h"
#include "ui/state/Strings.h"
#include "ui/theme/Theme.h"

#include <fmt/format.h>

#include <QFileDialog>
#include <QMenu>

#include <algorithm>
#include <ranges>
#include <utility>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr int MostRuns = 12;
constexpr int RowsInView = 5;

Notice standingOf(const RunSummary& run)
{
    const std::string reached = fmt::format("step {} of {}", formatCount(run.steps), formatCount(run.totalSteps));
    switch (run.status) {
    case RunStatus::Running:
        return {.detail = "Running now"};
    case RunStatus::Stopped:
        return {.detail = "Stopped at " + reached};
    case RunStatus::Failed:
        return {.severity = Severity::Error, .detail = "Failed at " + reached};
    case RunStatus::Interrupted:
        return {.severity = Severity::Warning, .detail = "Interrupted"};
    case RunStatus::Finished:
        break;
    }
    return {.severity = Severity::Good, .detail = "Finished after " + countOf(run.steps, "step")};
}

StoryEntry entryOf(const fs::path& folder)
{
    const RunRecord run = readRunRecord(folder);
    // Choosing one that cannot be read shows the reason in full.
    StoryEntry entry{.time = run.summary.seconds,
                     .notice = run.readable ? standingOf(run.summary)
                                            : Notice{.severity = Severity::Error, .detail = "Cannot be read"}};
    if (run.bestScore()) {
        entry.notice.detail += " · " + run.describeBest();
    }
    entry.notice.title = run.name();
    return entry;
}

} // namespace

RecentRuns::RecentRuns(QWidget* parent)
    : Card(tr("Recent runs"), parent)
    , m_list(new StoryList)
    , m_menu(new QMenu(this))
    , m_separator(m_menu->addSeparator())
{
    m_list->setObjectName("recentRuns");
    m_list->setAccessibleName(tr("Recent runs"));
    m_list->setMouseTracking(true);
    m_list->viewport()->setAttribute(Qt::WA_Hover);
    m_list->viewport()->setCursor(Qt::PointingHandCursor);
    body()->setContentsMargins(7, 0, 7, 4);
    body()->addWidget(m_list);
    hide();

    const auto choose = [this](const QModelIndex& index) { Q_EMIT chosen(m_runs.at(index.row()).folder); };
    connect(m_list, &QListView::clicked, this, choose);
    connect(m_list, &QListView::activated, this, choose);
    m_menu->addAction(tr("From another folder…"), this, &RecentRuns::browse);
    connect(m_menu, &QMenu::aboutToShow, this, &RecentRuns::reload);
}

void RecentRuns::reload()
{
    m_background.run(&RecentRuns::read, [this](std::vector<Run> runs) { present(std::move(runs)); });
}

std::vector<RecentRuns::Run> RecentRuns::read(const Job& job)
{
    const std::vector<fs::path> folders = listRuns();
    std::vector<Run> runs;
    for (const fs::path& folder : folders | std::views::take(MostRuns)) {
        job.throwIfStopped();
        runs.push_back({.folder = folder, .entry = entryOf(folder)});
    }
    return runs;
}

void RecentRuns::present(std::vector<Run> runs)
{
    if (runs == m_runs) {
        return;
    }
    m_runs = std::move(runs);

    const QList<QAction*> actions = m_menu->actions();
    qDeleteAll(actions.first(actions.indexOf(m_separator)));
    std::vector<StoryEntry> entries;
    for (const auto& [folder, entry] : m_runs) {
        const QString text = toQString(entry.notice.title).replace('&', "&&") + '\t' + toQString(entry.notice.detail);
        auto* action = new QAction(theme::icon(entry.notice.severity), text, m_menu);
        connect(action, &QAction::triggered, this, [this, run = folder] { Q_EMIT chosen(run); });
        m_menu->insertAction(m_separator, action);
        entries.insert(entries.begin(), entry);
    }

    m_list->setStory(std::move(entries));
    const int rows = std::min(static_cast<int>(m_runs.size()), RowsInView);
    setVisible(rows > 0);
    m_list->setFixedHeight(rows * m_list->sizeHintForRow(0));
}

void RecentRuns::browse()
{
    auto* dialog = new QFileDialog(window(), tr("Open a run folder"), toQString(runsFolder().string()));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    connect(dialog, &QFileDialog::fileSelected, this,
            [this](const QString& folder) { Q_EMIT chosen(folder.toStdString()); });
    dialog->open();
}

} // namespace headroom
