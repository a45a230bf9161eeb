#include "ui/pages/data/DataPage.h"

#include "core/DataSources.h"
#include "ui/pages/data/ClassesCard.h"
#include "ui/pages/data/ClipBrowser.h"
#include "ui/pages/data/ClipCard.h"
#include "ui/pages/data/DataDialogs.h"
#include "ui/pages/data/FolderPairing.h"
#include "ui/pages/data/ImageCard.h"
#include "ui/pages/data/LayoutCard.h"
#include "ui/pages/data/ProblemsCard.h"
#include "ui/pages/data/SourcesDialog.h"
#include "ui/pages/data/SplitsCard.h"
#include "ui/pages/data/TextCard.h"
#include "ui/pages/data/TokensCard.h"
#include "ui/pages/data/Wording.h"
#include "ui/state/Draft.h"
#include "ui/state/Speakers.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Buttons.h"
#include "ui/widgets/EmptyState.h"
#include "ui/widgets/PageHeader.h"

#include <QMenu>
#include <QShortcut>
#include <QStackedWidget>

namespace headroom {
namespace {

QVBoxLayout* makeColumn(QWidget* holder)
{
    auto* column = new QVBoxLayout(holder);
    column->setContentsMargins({});
    column->setSpacing(CardSpacing);
    return column;
}

} // namespace

DataPage::DataPage(Draft& draft, QWidget* parent)
    : QWidget(parent)
    , m_draft(draft)
    , m_header(new PageHeader)
    , m_open(makeButton(tr("Open…"), "folder"))
    , m_hub(makeButton(tr("From the Hub…"), "download"))
    , m_sources(makeButton(tr("Sources…"), "sources"))
    , m_configure(makePrimaryButton(tr("Configure a run"), "arrow-right"))
    , m_banner(new Banner)
    , m_editBanner(new Banner)
    , m_forms(new QStackedWidget)
    , m_welcome(new EmptyState)
    , m_cancel(makeButton(tr("Cancel")))
    , m_splits(new SplitsCard)
    , m_classes(new ClassesCard)
    , m_problems(new ProblemsCard(draft))
    , m_browser(new ClipBrowser(draft))
    , m_clip(new ClipCard(draft, std::make_unique<Speakers>()))
    , m_text(new TextCard(draft))
    , m_image(new ImageCard(draft))
    , m_tokens(new TokensCard(draft))
{
    fillHeader();
    m_banner->setObjectName("dataBanner");
    m_editBanner->setObjectName("editBanner");
    m_editBanner->setClosable(true);
    m_forms->addWidget(makeWelcome());
    m_forms->addWidget(makeWorkspace());

    QVBoxLayout* column = makePageLayout(this);
    column->addWidget(m_header);
    column->addWidget(m_banner);
    column->addWidget(m_editBanner);
    column->addWidget(m_forms, 1);

    connectCards();
    m_patience.setSingleShot(true);
    m_patience.setInterval(std::chrono::milliseconds(600));
    connect(&m_patience, &QTimer::timeout, this, [this] { showProgress(m_progress); });
    connect(m_banner, &Banner::actionTriggered, this, [this] {
        if (m_draft.dataState() == Draft::DataState::Failed && !m_dataset) {
            editSources(false);
        } else {
            m_draft.cancelLoading();
        }
    });
    connect(&draft, &Draft::dataChanged, this, &DataPage::showDraft);
    connect(&draft, &Draft::dataProgress, this, &DataPage::showProgress);
    connect(&draft, &Draft::editsTroubled, this, [this](const QString& title, const QString& detail) {
        m_editBanner->showMessage(Severity::Warning, title, detail);
    });
    new QShortcut(QKeySequence::Undo, this, &draft, &Draft::undoEdit);
    showDataset();
    showDraft();
}

void DataPage::fillHeader()
{
    m_header->setObjectName("dataHeader");
    m_open->setObjectName("openData");
    m_configure->setObjectName("configureRun");
    m_hub->setObjectName("openHub");
    m_sources->setObjectName("editSources");
    m_sources->setToolTip(tr("Add more data, or give each source its own label and number of examples"));
    m_header->addWidget(m_open);
    m_header->addWidget(m_hub);
    m_header->addWidget(m_sources);
    m_header->addWidget(m_configure);

    auto* menu = new QMenu(this);
    menu->addAction(tr("A folder of recordings, texts or images…"), this, [this] { browse(false); });
    menu->addAction(tr("Tables, Parquet or text files…"), this, [this] { browse(true); });
    menu->addSeparator();
    menu->addAction(tr("The demo, of synthetic sounds"), this, [this] { m_draft.openData("demo"); });
    connect(m_open, &QPushButton::clicked, this,
            [this, menu] { menu->popup(m_open->mapToGlobal(QPoint(0, m_open->height() + 2))); });
    connect(m_hub, &QPushButton::clicked, this, [this] { editSources(true); });
    connect(m_sources, &QPushButton::clicked, this, [this] { editSources(false); });
    connect(m_configure, &QPushButton::clicked, this, &DataPage::configureRequested);
}

QWidget* DataPage::makeWelcome()
{
    QPushButton* folder = makePrimaryButton(tr("Open a folder…"), "folder");
    QPushButton* table = makeButton(tr("Open a table or text…"), "list");
    QPushButton* hub = makeButton(tr("From the Hub…"), "download");
    QPushButton* demo = makeButton(tr("Try the demo"), "play");
    folder->setObjectName("openFolder");
    table->setObjectName("openTable");
    hub->setObjectName("openHub");
    demo->setObjectName("openDemo");
    m_cancel->setObjectName("cancelLoading");
    m_welcome->setObjectName("dataWelcome");
    m_waysIn = {folder, table, hub, demo};
    for (QPushButton* button : {folder, table, hub, demo, m_cancel}) {
        m_welcome->addButton(button);
    }
    connect(folder, &QPushButton::clicked, this, [this] { browse(false); });
    connect(table, &QPushButton::clicked, this, [this] { browse(true); });
    connect(hub, &QPushButton::clicked, this, [this] { editSources(true); });
    connect(demo, &QPushButton::clicked, this, [this] { m_draft.openData("demo"); });
    connect(m_cancel, &QPushButton::clicked, &m_draft, &Draft::cancelLoading);

    auto* card = new Card;
    card->body()->addWidget(m_welcome);
    auto* welcome = new QWidget;
    QVBoxLayout* column = makeColumn(welcome);
    column->addWidget(new FolderPairing(m_draft));
    column->addWidget(card, 1);
    return welcome;
}

QWidget* DataPage::makeWorkspace()
{
    auto* summary = new QWidget;
    summary->setFixedWidth(260);
    m_left = makeColumn(summary);
    m_left->addWidget(m_splits);
    m_left->addWidget(m_classes);
    m_left->addWidget(m_problems, 1);
    auto* example = new QWidget;
    m_right = makeColumn(example);
    m_right->addWidget(m_clip, 1);
    m_right->addWidget(m_text, 1);
    m_right->addWidget(m_image, 1);

    // Cards enter the layout in the order that Tab should visit them.
    auto* workspace = new QWidget;
    m_grid = new QGridLayout(workspace);
    m_grid->setContentsMargins({});
    m_grid->setSpacing(CardSpacing);
    m_grid->addWidget(summary, 0, 0, 2, 1);
    m_grid->addWidget(m_browser, 0, 1);
    m_grid->addWidget(example, 0, 2);
    m_grid->addWidget(new LayoutCard(m_draft), 1, 1, 1, 2);
    m_grid->setRowStretch(0, 1);
    return workspace;
}

void DataPage::connectCards()
{
    connect(m_classes, &ClassesCard::classChosen, m_browser, &ClipBrowser::showClass);
    connect(m_problems, &ProblemsCard::problemChosen, m_browser, &ClipBrowser::showProblem);
    connect(m_problems, &ProblemsCard::choiceChanged, m_browser, &ClipBrowser::updateProblem);
    connect(m_browser, &ClipBrowser::classClosed, m_classes, &ClassesCard::clearChoice);
    connect(m_browser, &ClipBrowser::problemClosed, m_problems, &ProblemsCard::clearChoice);
    connect(m_browser, &ClipBrowser::entryChosen, this, &DataPage::showEntry);
    connect(m_browser, &ClipBrowser::playRequested, m_clip, &ClipCard::togglePlayback);
    connect(m_browser, &ClipBrowser::placeChanged, this, [this] {
        m_clip->setSteps(m_browser->canStep(-1), m_browser->canStep(1));
        m_image->setSteps(m_browser->canStep(-1), m_browser->canStep(1));
    });
    connect(m_image, &ImageCard::stepRequested, m_browser, &ClipBrowser::step);
    connect(m_clip, &ClipCard::stepRequested, m_browser, &ClipBrowser::step);
}

void DataPage::browse(bool forFiles)
{
    pickData(this, forFiles, [this](const QStringList& paths) {
        Json sources = Json::array();
        for (const QString& path : paths) {
            sources.push_back(path.toStdString());
        }
        try {
            m_draft.openSources(sources);
        } catch (const Error& error) {
            m_editBanner->showMessage(Severity::Error, tr("Those could not be opened"), toQString(error.what()));
        }
    });
}

void DataPage::editSources(bool fromHub)
{
    auto* dialog = new SourcesDialog(sourceObjects(fromHub ? Json() : m_draft.options().value("data")), this);
    connect(dialog, &SourcesDialog::sourcesChosen, &m_draft, fromHub ? &Draft::openSources : &Draft::changeSources);
    dialog->open();
}

void DataPage::showDraft()
{
    const Draft::DataState state = m_draft.dataState();
    const std::shared_ptr<const Dataset> shown = m_draft.dataset() ? m_draft.dataset() : m_draft.preview();
    if (m_dataset != m_draft.dataset()) {
        m_dataset = m_draft.dataset();
        showDataset();
    }
    const bool leavesWelcome = shown && m_welcome->isAncestorOf(window()->focusWidget());
    m_forms->setCurrentIndex(shown ? 1 : 0);
    if (leavesWelcome) {
        m_browser->focusClips();
    }
    m_header->setTitle(shown ? toQString(shown->title) : tr("Data"));
    for (QPushButton* button : {m_open, m_hub, m_sources, m_configure}) {
        button->setVisible(shown != nullptr);
    }
    m_configure->setEnabled(state != Draft::DataState::Failed);
    m_patience.stop();
    m_banner->hide();

    if (!m_draft.preview()) {
        m_progress = {};
    }
    if (!shown) {
        m_clip->clear();
        m_text->clear();
        m_image->clear();
        m_editBanner->hide();
        showWelcome();
    } else if (!m_dataset) {
        showProgress(m_progress);
    } else if (state == Draft::DataState::Loading) {
        m_patience.start();
    }
    if (state == Draft::DataState::Failed) {
        showFailure();
    }
}

void DataPage::showFailure()
{
    m_banner->setAction(m_dataset ? tr("Undo") : tr("Change the source…"));
    m_banner->showMessage(Severity::Error,
                          m_dataset ? tr("That change does not fit the data: put it right, or undo it")
                                    : tr("That could not be opened: put it right, or open something else"),
                          m_draft.dataError());
}

void DataPage::showDataset()
{
    m_header->setSubtitle(m_dataset ? datasetFacts(*m_dataset, m_draft.summary()) : QString());
    m_splits->setDataset(m_dataset.get(), m_draft.summary());
    m_classes->setDataset(m_dataset.get(), m_draft.summary());
    arrangeFor(infoOf(m_dataset ? m_dataset->task : TaskKind::AudioClassification));
}

void DataPage::arrangeFor(const TaskInfo& task)
{
    // Beside a clip there is no room for the tokens, which then take the classes' place.
    if (QVBoxLayout* column = task.hears ? m_left : m_right; column->indexOf(m_tokens) < 0) {
        column->insertWidget(task.hears ? 2 : column->count(), m_tokens);
    }
    m_tokens->setVisible(task.hasTexts());
    m_classes->setVisible(task.hasClasses());
    m_clip->setVisible(task.hears);
    m_text->setVisible(task.reads());
    m_image->setVisible(task.segments);
    m_grid->setColumnStretch(1, task.reads() ? 11 : 9);
    m_grid->setColumnStretch(2, task.reads() ? 9 : 11);
}

void DataPage::showEntry(const std::shared_ptr<const Dataset>& dataset, std::int64_t entry)
{
    const auto showIn = [&](auto* card, bool suits) {
        if (suits) {
            card->showEntry(dataset, entry);
        } else {
            card->clear();
        }
    };
    const TaskInfo& task = infoOf(dataset->task);
    showIn(m_clip, task.hears);
    showIn(m_text, task.reads());
    showIn(m_image, task.segments);
}

void DataPage::showWelcome()
{
    const bool loading = m_draft.dataState() == Draft::DataState::Loading;
    for (QPushButton* button : std::as_const(m_waysIn)) {
        button->setVisible(!loading);
    }
    m_cancel->setVisible(loading);
    if (loading) {
        showProgress({});
        return;
    }
    m_welcome->showMessage(
        "data", tr("Drop recordings, texts or images here"),
        tr("Recordings take their labels or transcripts from folders, file names, a table, or Raven and Audacity "
           "annotations. Texts come as a table, or as two files whose lines match, such as train.en and train.de. "
           "Images come with masks of the same names, as in images/a.jpg and masks/a.png. "
           "Your files are never changed.\n\n"
           "Nothing at hand? The demo's sounds are synthetic, and need no download."));
}

void DataPage::showProgress(const Progress& progress)
{
    m_progress = progress;
    if (m_draft.preview()) {
        m_banner->setAction(tr("Cancel"));
        m_banner->showProgress(tr("These are the first clips; the rest are on their way"), progress);
    } else if (!m_dataset) {
        m_welcome->showProgress(tr("Opening the data"), progress);
    } else if (!m_patience.isActive()) {
        m_banner->setAction(tr("Cancel"));
        m_banner->showProgress(tr("Reading the data again"), progress);
    }
}

} // namespace headroom
