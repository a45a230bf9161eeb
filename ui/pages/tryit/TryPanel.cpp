#include "ui/pages/tryit/TryPanel.h"

#include "runs/RunStory.h"
#include "ui/pages/results/ScoreTable.h"
#include "ui/pages/tryit/FileDrop.h"
#include "ui/pages/tryit/SearchBar.h"
#include "ui/pages/tryit/TrialDetail.h"
#include "ui/pages/tryit/TrialModel.h"
#include "ui/pages/tryit/TrialSaver.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/EmptyState.h"
#include "ui/widgets/PageHeader.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QLineEdit>
#include <QShortcut>

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr int RowHeight = 26;
constexpr int LeastDetailHeight = 300;

QPushButton* makeSmallButton(const char* objectName, const QString& text, const QString& icon = {})
{
    QPushButton* button = makeButton(text, icon);
    button->setObjectName(objectName);
    button->setProperty("compact", true);
    return button;
}

QString invitationFor(const TaskInfo& task)
{
    if (task.reads()) {
        return TryPanel::tr("Type above, or drop text files here or on a checkpoint. Each line is one input.");
    }
    if (task.segments) {
        return TryPanel::tr("Drop PNG or JPEG images, or a folder of them, here or on a checkpoint.");
    }
    const QString drop = TryPanel::tr("Drop sound files, or a folder of them, here or on a checkpoint.");
    return task.classifies ? drop + TryPanel::tr(" A long recording gets a timeline of detections.") : drop;
}

} // namespace

TryPanel::TryPanel(Engine& engine, std::unique_ptr<AudioOutput> output, QWidget* parent)
    : QWidget(parent)
    , m_feed(engine)
    , m_model(new TrialModel(this))
    , m_banner(new Banner)
    , m_card(new Card(tr("Try it")))
    , m_again(makeLinkButton({}))
    , m_save(makeSmallButton("trySave", tr("Save"), "download"))
    , m_saver(new TrialSaver(m_feed, *m_model, this))
    , m_text(new QLineEdit)
    , m_search(new SearchBar)
    , m_table(new ScoreTable(m_model, 2, RowHeight))
    , m_placeholder(new EmptyState)
    , m_detail(new TrialDetail(std::move(output)))
{
    setObjectName("tryPanel");
    m_banner->setObjectName("tryBanner");
    m_banner->setClosable(true);
    buildCard();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(CardSpacing);
    column->addWidget(m_banner);
    column->addWidget(m_card);
    column->addWidget(m_detail, 1);

    connectControls();
    connectFeed();
    acceptFileDrops(this, [this](const std::vector<fs::path>& paths, QPoint /*point*/) { tryFiles(paths); });
    clear();
}

void TryPanel::buildCard()
{
    QPushButton* files = makeSmallButton("tryFiles", tr("Choose files…"));
    QPushButton* folder = makeSmallButton("tryFolder", tr("Folder…"), "folder");
    connect(files, &QPushButton::clicked, this, [this] { pick(false); });
    connect(folder, &QPushButton::clicked, this, [this] { pick(true); });
    m_again->setObjectName("tryAgain");
    m_save->setMenu(m_saver);
    m_card->setObjectName("tryCard");
    for (QPushButton* button : {m_again, files, folder, m_save}) {
        m_card->addHeaderWidget(button);
    }

    m_text->setObjectName("tryText");
    m_text->setAccessibleName(tr("Text to try"));
    m_text->setPlaceholderText(tr("Type a text, and press Enter"));
    m_table->setObjectName("tryResults");
    m_table->setAccessibleName(tr("Results"));
    m_placeholder->setObjectName("tryPlaceholder");
    m_placeholder->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Expanding);
    auto* controls = new QVBoxLayout;
    controls->setContentsMargins(8, 0, 8, 0);
    controls->addWidget(m_text);
    controls->addWidget(m_search);
    m_card->body()->setContentsMargins(7, 0, 7, 7);
    m_card->body()->setSpacing(4);
    m_card->body()->addLayout(controls);
    m_card->body()->addWidget(m_table);
    m_card->body()->addWidget(m_placeholder, 1);
}

void TryPanel::connectControls()
{
    connect(m_text, &QLineEdit::returnPressed, this, [this] {
        if (!m_text->text().trimmed().isEmpty()) {
            m_text->selectAll();
            start({.texts = {m_text->text().toStdString()}}, std::nullopt);
        }
    });
    connect(m_search, &SearchBar::edited, this, &TryPanel::tryAgain);
    connect(m_again, &QPushButton::clicked, this, &TryPanel::tryAgain);
    connect(m_banner, &Banner::actionTriggered, &m_feed, &TrialFeed::cancel);
    connect(m_saver, &TrialSaver::finished, m_banner, &Banner::showMessage);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &TryPanel::showCurrent);
    connect(m_detail, &TrialDetail::stepRequested, this,
            [this](int inputs) { m_table->selectRow(m_table->currentIndex().row() + inputs); });
    new QShortcut(Qt::Key_Space, m_table, m_detail, &TrialDetail::togglePlayback, Qt::WidgetShortcut);
}

void TryPanel::connectFeed()
{
    connect(&m_feed, &TrialFeed::settled, this, [this] {
        const std::optional<double> hop = m_feed.setup().hopSeconds;
        m_search->showHop(hop);
        m_model->setSearching(hop.has_value());
        m_table->setBarColumn(m_model->columnCount() > TrialModel::ProbabilityColumn ? TrialModel::ProbabilityColumn
                                                                                     : -1);
    });
    connect(&m_feed, &TrialFeed::arrived, this, &TryPanel::takeResults);
    connect(&m_feed, &TrialFeed::progressed, this, &TryPanel::showProgress);
    connect(&m_feed, &TrialFeed::ended, this, &TryPanel::showEnd);
}

void TryPanel::setCheckpoint(const Checkpoint& checkpoint, TaskKind task)
{
    if (!m_checkpoint || m_checkpoint->folder != checkpoint.folder || m_task != task) {
        m_checkpoint = checkpoint;
        m_task = task;
        showState();
    }
}

void TryPanel::tryFiles(const std::vector<fs::path>& paths)
{
    // Once there are results, the bar shows what suited those, and says nothing of these.
    const bool insists = m_search->searches() && !m_feed.request();
    m_detail->clear();
    m_detail->hide();
    start({.paths = paths}, insists ? std::optional(true) : std::nullopt);
}

bool TryPanel::hasResults() const
{
    return m_model->rowCount() > 0;
}

void TryPanel::clear()
{
    m_feed.clear();
    m_checkpoint.reset();
    m_model->reset(m_task, {});
    m_detail->clear();
    m_detail->hide();
    m_search->reset();
    m_banner->hide();
    showState();
}

void TryPanel::resizeEvent(QResizeEvent* event)
{
    QWidget::resizeEvent(event);
    showState();
}

void TryPanel::pick(bool folder)
{
    auto* dialog = new QFileDialog(this, folder ? tr("Choose a folder to try") : tr("Choose files to try"));
    dialog->setObjectName("tryDialog");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFiles);
    dialog->setOption(QFileDialog::ShowDirsOnly, folder);
    connect(dialog, &QFileDialog::filesSelected, this, [this](const QStringList& names) {
        std::vector<fs::path> paths;
        for (const QString& name : names) {
            paths.emplace_back(name.toStdString());
        }
        tryFiles(paths);
    });
    dialog->open();
}

void TryPanel::start(PredictionInputs inputs, std::optional<bool> searches)
{
    if (!m_checkpoint || (inputs.paths.empty() && inputs.texts.empty())) {
        return;
    }
    m_model->reset(m_task, inputs.paths);
    m_detail->clearFindings();
    m_banner->hide();
    m_feed.start({.checkpoint = *m_checkpoint,
                  .task = m_task,
                  .inputs = std::move(inputs),
                  .searches = searches,
                  .hopSeconds = m_search->hopSeconds(),
                  .threshold = m_search->threshold()});
    showState();
}

void TryPanel::tryAgain()
{
    if (const std::optional<TrialRequest>& last = m_feed.request()) {
        start(last->inputs, m_search->searches());
    }
}

void TryPanel::takeResults(std::size_t first, const std::vector<TrialResult>& results)
{
    m_model->setResults(first, results);
    const auto readable = std::ranges::find_if(results, &TrialResult::wasRead);
    if (const int current = m_table->currentIndex().row(); current < 0 && readable != results.end()) {
        m_table->setCurrentIndex(m_model->index(static_cast<int>(first + (readable - results.begin())), 0));
    } else if (std::cmp_equal(current, first)) { // a recording that has grown
        showCurrent();
    }
    showState();
}

void TryPanel::showProgress(const std::optional<Progress>& progress)
{
    m_banner->setAction(tr("Cancel"));
    if (progress) {
        m_banner->showProgress(tr("Trying %1").arg(triedName()), *progress);
    } else {
        const QString reason = tr("One model runs at a time, so this waits for any run that is training");
        m_banner->showProgress(tr("Waiting to try %1").arg(triedName()), {.activity = reason.toStdString()});
    }
}

void TryPanel::showEnd(const std::optional<Error>& error)
{
    m_banner->setAction({});
    const std::vector<Notice>& notices = m_feed.notices();
    if (error && error->kind() == ErrorKind::Stopped) {
        m_banner->showMessage(Severity::Info, tr("Cancelled"),
                              m_model->rowCount() > 0 ? tr("The results stop where it did.") : QString());
    } else if (error) {
        m_banner->showMessage(Severity::Error, tr("%1 could not be tried").arg(triedName()), toQString(error->what()));
    } else if (const auto worst = std::ranges::max_element(notices, {}, &Notice::severity); worst != notices.end()) {
        m_banner->showMessage(worst->severity, toQString(worst->title), toQString(worst->detail));
    } else {
        m_banner->hide();
    }
    if (m_model->rowCount() == 0) {
        m_detail->clear();
        m_detail->hide();
    } else if (!m_table->currentIndex().isValid()) {
        m_table->setCurrentIndex(m_model->index(0, 0));
    }
    m_saver->offerFormats();
    showState();
}

void TryPanel::showCurrent()
{
    const int row = m_table->currentIndex().row();
    if (row < 0) {
        return;
    }
    const TrialResult& result = m_model->results()[row];
    const TaskInfo& task = infoOf(m_task);
    if (result.hasFindings()) {
        m_detail->showResult(result, m_task, m_feed.setup());
    } else {
        m_detail->showFailure(tr("This cannot be read"), m_model->reasonOf(result));
    }
    const QString texts = task.writes() ? tr("Input and output") : tr("Input");
    m_detail->setTitle(task.reads() && result.wasRead() ? texts : m_model->nameOf(result));
    m_detail->show();
    showState();
}

void TryPanel::showState()
{
    const TaskInfo& task = infoOf(m_task);
    const std::optional<TrialRequest>& request = m_feed.request();
    const QString chosen = m_checkpoint ? toQString(checkpointName(m_checkpoint->step)) : QString();
    const int rows = m_model->rowCount();
    const bool listed = !m_detail->isHidden();
    m_card->setSubtitle(rows > 0 ? triedName() + u" · " + m_model->summary() : chosen);
    m_again->setText(tr("Try %1 instead").arg(chosen));
    m_again->setVisible(request && triedName() != chosen);
    m_save->setEnabled(!m_feed.isBusy() && std::ranges::any_of(m_model->results(), &TrialResult::hasFindings));
    m_text->setVisible(task.reads());
    m_search->setVisible(m_task == TaskKind::AudioClassification);
    m_table->setVisible(listed);
    m_placeholder->setVisible(!listed);
    m_placeholder->showMessage("upload",
                               m_feed.isBusy() ? tr("Results appear here") : tr("Try %1 on something new").arg(chosen),
                               invitationFor(task));

    // A short list leaves its room to the input in view.
    const int shown = std::clamp(rows, 1, std::max((height() - LeastDetailHeight) / (3 * RowHeight), 3));
    m_table->setFixedHeight(m_table->horizontalHeader()->sizeHint().height() + (shown * RowHeight) + 2);
    m_detail->setSteps(m_table->currentIndex().row() > 0, m_table->currentIndex().row() + 1 < rows);
}

QString TryPanel::triedName() const
{
    const std::optional<TrialRequest>& request = m_feed.request();
    return request ? toQString(checkpointName(request->checkpoint.step)) : QString();
}

} // namespace headroom
