#include "ui/pages/results/ResultsPage.h"

#include "core/Units.h"
#include "runs/RunStory.h"
#include "ui/itemmodels/CheckpointModel.h"
#include "ui/pages/RunPlaceholder.h"
#include "ui/pages/results/ExportBanner.h"
#include "ui/pages/results/ReportPanel.h"
#include "ui/pages/results/ScoreCard.h"
#include "ui/pages/results/ScoreTable.h"
#include "ui/pages/tryit/FileDrop.h"
#include "ui/pages/tryit/TryPanel.h"
#include "ui/plots/ValidationPlot.h"
#include "ui/state/RunFeed.h"
#include "ui/state/Speakers.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/LegendKey.h"
#include "ui/widgets/PageHeader.h"
#include "ui/widgets/SegmentedControl.h"

#include <QScopedValueRollback>
#include <QStackedLayout>
#include <QStackedWidget>

#include <algorithm>

namespace headroom {
namespace {

constexpr int SideWidth = 352;

/// In the order of the stack.
enum class View : std::uint8_t { NoRun, NoCheckpoint, Content };
/// Beside the checkpoints, in the order of their segments.
enum class Side : std::uint8_t { Report, Try };

/// "Finished in 4 min 46 s · peak RAM 1.4 GiB · 80 validation clips".
QString describe(const RunFeed& feed)
{
    const RunHistory& history = feed.history();
    const RunStatus status = feed.summary().status;
    QStringList parts;
    if (status == RunStatus::Finished) {
        parts.append(ResultsPage::tr("Finished in %1").arg(toQString(formatDuration(history.time()))));
    } else {
        parts.append(ResultsPage::tr("%1 at step %2 of %3")
                         .arg(toQString(titleOf(status)), toQString(formatCount(history.step())),
                              toQString(formatCount(history.start().totalSteps))));
    }
    if (history.lastMemory()) {
        parts.append(history.usesGpu()
                         ? ResultsPage::tr("peak VRAM %1").arg(toQString(formatBytes(history.peakVramBytes())))
                         : ResultsPage::tr("peak RAM %1").arg(toQString(formatBytes(history.peakRamBytes()))));
    }
    if (history.start().evalExamples > 0) {
        parts.append(toQString(
            countOf(history.start().evalExamples, fmt::format("validation {}", infoOf(history.start().task).noun))));
    }
    return parts.join(QStringLiteral(u" · "));
}

} // namespace

ResultsPage::ResultsPage(RunFeed& feed, Draft& draft, Engine& engine, QWidget* parent)
    : QWidget(parent)
    , m_feed(feed)
    , m_header(new PageHeader)
    , m_side(new SegmentedControl({tr("Validation"), tr("Try it")}))
    , m_openFolder(makeButton(tr("Open run folder"), "folder"))
    , m_export(makePrimaryButton({}, "upload"))
    , m_exportBanner(new ExportBanner)
    , m_stack(new QStackedLayout)
    , m_noCheckpoint(new EmptyState)
    , m_model(new CheckpointModel(this))
    , m_checkpoints(new ScoreTable(m_model, 1, 30))
    , m_checkpointCard(new Card(tr("Checkpoints")))
    , m_scores(new ScoreCard)
    , m_plot(new ValidationPlot)
    , m_plotCard(new Card)
    , m_report(new ReportPanel(draft))
    , m_try(new TryPanel(engine, std::make_unique<Speakers>()))
    , m_pacer(this, [this] { showRun(); })
{
    m_openFolder->setObjectName("openRunFolder");
    m_export->setObjectName("export");
    m_side->button(static_cast<int>(Side::Report))->setObjectName("showValidation");
    m_side->button(static_cast<int>(Side::Try))->setObjectName("showTryIt");
    m_header->addWidget(m_side);
    m_header->addWidget(m_openFolder);
    m_header->addWidget(m_export);

    auto* placeholder = new RunPlaceholder(feed, "results", tr("No results yet"),
                                           tr("A run's checkpoints appear here, to compare and to export."));
    QVBoxLayout* column = makePageLayout(this);
    column->addWidget(m_header);
    column->addWidget(m_exportBanner);
    column->addLayout(m_stack, 1);
    m_stack->addWidget(placeholder);
    m_stack->addWidget(m_noCheckpoint);
    m_stack->addWidget(makeContent());
    acceptDropsOnCheckpoints();

    connect(placeholder, &RunPlaceholder::configureRequested, this, &ResultsPage::configureRequested);
    connect(m_openFolder, &QPushButton::clicked, this, [this] { showFolder(m_feed.folder()); });
    connect(m_export, &QPushButton::clicked, this,
            [this] { m_exportBanner->ask(*chosen(), m_feed.name(), m_feed.history().start().task); });
    connect(m_exportBanner, &ExportBanner::busyChanged, this,
            [this] { m_export->setDisabled(m_exportBanner->isBusy()); });
    connect(m_checkpoints->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this] {
        if (!m_choosing && chosen() != nullptr) {
            m_picked = chosen()->step;
            showChoice();
        }
    });
    connect(&feed, &RunFeed::opened, this, [this] {
        // Nothing may be known by its folder alone, since a new run can take that of one that was deleted.
        const QScopedValueRollback choosing(m_choosing, true);
        m_model->setCheckpoints({}, std::nullopt, {}, {});
        m_scores->forgetRun();
        m_picked.reset();
        m_reported.clear();
        m_report->clear();
        m_try->clear();
        m_side->setCurrentIndex(static_cast<int>(Side::Report));
        m_exportBanner->setVisible(m_exportBanner->isBusy());
    });
    connect(&feed, &RunFeed::changed, this, [this] { m_feed.isLive() ? m_pacer.request() : m_pacer.hurry(); });
    m_report->clear();
    m_pacer.request();
}

bool ResultsPage::isTrying() const
{
    return m_try->isBusy();
}

bool ResultsPage::holdsTrial() const
{
    return m_try->isBusy() || m_try->hasResults();
}

QWidget* ResultsPage::makeContent()
{
    m_checkpoints->setObjectName("checkpoints");
    m_checkpoints->setAccessibleName(tr("Checkpoints"));
    m_checkpointCard->body()->setContentsMargins(7, 0, 7, 7);
    m_checkpointCard->body()->addWidget(m_checkpoints);

    m_plotCard->addHeaderWidget(
        new LegendKey(LegendKey::Shape::Disc, ColorRole::Accent, tr("kept"), TextRole::Caption));
    m_plotCard->addHeaderWidget(
        new LegendKey(LegendKey::Shape::Ring, ColorRole::Accent, tr("deleted"), TextRole::Caption));
    m_plotCard->body()->setContentsMargins(9, 0, 9, 4);
    m_plotCard->body()->addWidget(m_plot);

    auto* side = new QVBoxLayout;
    side->addWidget(m_checkpointCard, 40);
    side->addWidget(m_scores);
    side->addWidget(m_plotCard, 60);
    m_scores->setFixedWidth(SideWidth);
    for (Card* card : {m_checkpointCard, m_plotCard}) {
        card->setFixedWidth(SideWidth);
        card->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
    }

    auto* beside = new QStackedWidget;
    beside->addWidget(m_report);
    beside->addWidget(m_try);
    connect(m_side, &SegmentedControl::currentChanged, beside, &QStackedWidget::setCurrentIndex);

    auto* content = new QWidget;
    auto* row = new QHBoxLayout(content);
    row->setContentsMargins({});
    row->setSpacing(CardSpacing);
    row->addLayout(side);
    row->addWidget(beside, 1);
    return content;
}

void ResultsPage::acceptDropsOnCheckpoints()
{
    acceptFileDrops(m_checkpoints->viewport(), [this](const std::vector<std::filesystem::path>& paths, QPoint point) {
        if (const QModelIndex row = m_checkpoints->indexAt(point); row.isValid()) {
            m_checkpoints->setCurrentIndex(row);
        }
        m_side->setCurrentIndex(static_cast<int>(Side::Try));
        m_try->tryFiles(paths);
    });
}

void ResultsPage::showRun()
{
    const bool ready = m_feed.state() == RunFeed::State::Ready;
    const bool saved = !m_feed.checkpoints().empty();
    m_header->setTitle(ready ? m_feed.title() : tr("Results"));
    m_header->setSubtitle(ready ? describe(m_feed) : QString());
    if (std::exchange(m_shownRevision, m_feed.revision()) == m_feed.revision()) {
        return;
    }
    m_openFolder->setVisible(ready);
    m_side->setVisible(saved);
    m_export->setVisible(saved);
    const View whenReady = saved ? View::Content : View::NoCheckpoint;
    m_stack->setCurrentIndex(static_cast<int>(ready ? whenReady : View::NoRun));

    if (saved) {
        showCheckpoints();
    } else if (m_feed.isLive()) {
        m_noCheckpoint->showMessage("results", tr("No checkpoint yet"),
                                    tr("Results appear when the run saves its first."));
    } else {
        m_noCheckpoint->showMessage(
            "results", tr("This run has no checkpoint"),
            tr("So there is nothing to score or export. The Monitor page shows how far it came."));
    }
}

void ResultsPage::showCheckpoints()
{
    const RunHistory& history = m_feed.history();
    m_checkpointCard->setSubtitle(tr("%1 each").arg(toQString(formatBytes(m_feed.checkpoints().back().bytes))));
    m_plotCard->setTitle(tr("Validation %1").arg(toQString(titleInSentence(history.leadingMetric()))));
    m_plotCard->setVisible(!history.evaluations().empty());
    m_scores->setVisible(!history.evaluations().empty());

    const QScopedValueRollback choosing(m_choosing, true);
    m_model->setCheckpoints(m_feed.checkpoints(), m_feed.bestStep(), history.start().task,
                            history.leadingMetric().name);
    int row = m_model->rowOf(m_picked);
    if (row < 0) {
        row = std::max(m_model->rowOf(m_feed.finalStep()), 0);
    }
    if (row != m_checkpoints->currentIndex().row()) {
        m_checkpoints->setCurrentIndex(m_model->index(row, 0));
    }
    showChoice();
}

void ResultsPage::showChoice()
{
    const Checkpoint& checkpoint = *chosen();
    m_export->setText(tr("Export %1…").arg(toQString(checkpointName(checkpoint.step))));
    m_scores->showCheckpoint(checkpoint, m_feed.history().start().task);
    m_plot->showRun(m_feed.history(), m_feed.checkpoints(), checkpoint.step);
    m_try->setCheckpoint(checkpoint, m_feed.history().start().task);
    if (checkpoint.folder != m_reported) {
        m_reported = checkpoint.folder;
        m_report->showCheckpoint(checkpoint, m_feed.history().start());
    }
}

const Checkpoint* ResultsPage::chosen() const
{
    const QModelIndex current = m_checkpoints->currentIndex();
    return current.isValid() ? &m_model->checkpointAt(current.row()) : nullptr;
}

} // namespace headroom
