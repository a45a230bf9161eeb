#include "ui/pages/results/ExamplesCard.h"

#include "core/Units.h"
#include "runs/RunStory.h"
#include "runs/Suspects.h"
#include "ui/itemmodels/ReportModels.h"
#include "ui/pages/results/ExampleView.h"
#include "ui/pages/results/NextRunBar.h"
#include "ui/pages/results/ScoreTable.h"
#include "ui/state/Bulky.h"
#include "ui/state/Strings.h"
#include "ui/widgets/ElidedLabel.h"
#include "ui/widgets/EmptyState.h"
#include "ui/widgets/Labels.h"

#include <QHeaderView>
#include <QShortcut>
#include <QStackedLayout>

#include <chrono>
#include <utility>

namespace headroom {
namespace {

constexpr int RowHeight = 26;
constexpr int ClassWidth = 160;
constexpr std::int64_t MostSuspects = 500;

QString describe(const Suspects& suspects, TaskKind task)
{
    const QString among = toQString(countOf(suspects.examples, fmt::format("held-out {}", infoOf(task).noun)));
    const std::vector<VerdictSource>& sources = suspects.list.sources;
    if (suspects.folds == 0) {
        return ExamplesCard::tr("the least believed labels of %1, by %2, which has the lowest loss")
            .arg(among, toQString(checkpointName(sources.front().step)));
    }
    return ExamplesCard::tr("the least believed labels of %1, from %2 of %3 folds, each at its lowest loss")
        .arg(among, QString::number(sources.size()), QString::number(suspects.folds));
}

} // namespace

ExamplesCard::ExamplesCard(RunEdits& edits, QWidget* parent)
    : Card({}, parent)
    , m_model(new VerdictModel(edits, this))
    , m_table(new ScoreTable(m_model, VerdictModel::FigureColumn, RowHeight))
    , m_name(new ElidedLabel({}, TextRole::Note))
    , m_probabilities(new ElidedLabel({}, TextRole::Note, ColorRole::SecondaryText))
    , m_view(new ExampleView)
    , m_message(new EmptyState)
    , m_stack(new QStackedLayout)
{
    m_message->setObjectName("examplesMessage");
    body()->setContentsMargins({});
    body()->addLayout(m_stack);
    m_stack->addWidget(m_message);
    m_stack->addWidget(makeContent(edits));

    m_patience.setSingleShot(true);
    m_patience.setInterval(std::chrono::milliseconds(300));
    m_patience.callOnTimeout(this, [this] {
        setTitle(m_listing.title);
        setSubtitle({});
        m_message->showProgress(tr("Reading the predictions"), {});
        m_stack->setCurrentWidget(m_message);
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ExamplesCard::showChosen);
    connect(m_model, &VerdictModel::dataChanged, this, &ExamplesCard::nameChosen);
    connect(m_view, &ExampleView::stepRequested, this, [this](int examples) {
        m_table->setCurrentIndex(m_model->index(m_table->currentIndex().row() + examples, 0));
    });
    new QShortcut(Qt::Key_Space, m_table, m_view, &ExampleView::togglePlayback, Qt::WidgetShortcut);
}

QWidget* ExamplesCard::makeContent(RunEdits& edits)
{
    m_table->setObjectName("examples");
    m_table->setAccessibleName(tr("Examples"));
    m_name->setObjectName("exampleName");
    setFontWeight(m_name, QFont::DemiBold);
    m_probabilities->setObjectName("exampleProbabilities");
    m_table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    auto* list = new QVBoxLayout;
    list->setContentsMargins(7, 0, 7, 4);
    list->addWidget(m_table);
    auto* heading = new QVBoxLayout;
    heading->setContentsMargins(15, 8, 15, 4);
    heading->setSpacing(2);
    heading->addWidget(m_name);
    heading->addWidget(m_probabilities);

    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(list, 40);
    column->addWidget(makeDivider());
    column->addLayout(heading);
    column->addWidget(m_view, 60);
    column->addWidget(makeDivider());
    column->addWidget(new NextRunBar(edits, *m_model, *m_table));
    return content;
}

void ExamplesCard::showCell(const VerdictSource& source, TaskKind task, int label, int predicted)
{
    const std::vector<std::string>& classes = source.predictions.classes;
    load({.title = describeCell(infoOf(task), toQString(classes.at(label)), toQString(classes.at(predicted))),
          .task = task,
          .showsClasses = false,
          .whenEmpty = tr("Nothing in this cell")},
         [=](const Job& job) {
             const auto list = shareBulky(listCell(source, label, predicted, job));
             return Found{.list = list, .subtitle = toQString(countOf(std::ssize(list->verdicts), infoOf(task).noun))};
         });
}

void ExamplesCard::showMistakes(const VerdictSource& source, TaskKind task)
{
    load({.title = tr("Mistakes"), .task = task, .whenEmpty = tr("No mistakes")}, [=](const Job& job) {
        const auto list = shareBulky(listMistakes(source, job));
        return Found{.list = list,
                     .subtitle = tr("%1 · %2, the most confident first")
                                     .arg(toQString(checkpointName(source.step)),
                                          toQString(countOf(std::ssize(list->verdicts), infoOf(task).noun)))};
    });
}

void ExamplesCard::showSuspects(const std::filesystem::path& run, TaskKind task)
{
    load({.title = tr("Suspects"),
          .task = task,
          .figure = VerdictModel::Figure::LabelProbability,
          .whenEmpty = tr("No suspects")},
         [=](const Job& job) {
             Suspects suspects = findSuspects(run, MostSuspects, job);
             const QString subtitle = describe(suspects, task);
             return Found{.list = shareBulky(std::move(suspects.list)), .subtitle = subtitle};
         });
}

void ExamplesCard::load(Listing listing, std::function<Found(const Job&)> find)
{
    m_listing = std::move(listing);
    m_patience.start();
    m_finder.run(
        std::move(find), [this](const Found& found) { showFound(found); },
        [this](const Error& error) {
            showFound({.list = std::make_shared<VerdictList>()});
            m_message->showMessage("error", tr("They cannot be listed"), toQString(error.what()), ColorRole::Error);
        });
}

void ExamplesCard::showFound(const Found& found)
{
    m_patience.stop();
    setTitle(m_listing.title);
    setSubtitle(found.subtitle);
    m_model->setList(found.list, m_listing.task, m_listing.figure);
    // Fixed widths, since fitting a column to its contents would read them.
    for (const int column : {VerdictModel::LabelColumn, VerdictModel::PredictionColumn, VerdictModel::FigureColumn}) {
        const bool isFigure = column == VerdictModel::FigureColumn;
        const int figureWidth = m_listing.showsClasses ? 100 : 72;
        m_table->setColumnHidden(column, !isFigure && !m_listing.showsClasses);
        m_table->horizontalHeader()->setSectionResizeMode(column, QHeaderView::Fixed);
        m_table->setColumnWidth(column, isFigure ? figureWidth : ClassWidth);
    }
    if (m_model->rowCount() == 0) {
        m_message->showMessage("check-circle", m_listing.whenEmpty, {});
        m_stack->setCurrentWidget(m_message);
        return;
    }
    m_stack->setCurrentIndex(1);
    m_table->setCurrentIndex(m_model->index(0, 0));
    m_table->scrollToTop();
}

void ExamplesCard::showChosen()
{
    if (const int row = m_table->currentIndex().row(); row >= 0) {
        m_probabilities->setText(m_model->probabilitiesAt(row));
        m_view->showExample(m_model->sourceAt(row).examples, m_model->verdictAt(row).row, m_listing.task);
        m_view->setSteps(row > 0, row + 1 < m_model->rowCount());
        nameChosen();
    }
}

void ExamplesCard::nameChosen()
{
    const int row = m_table->currentIndex().row();
    const KnownExample* example = row >= 0 ? m_model->exampleAt(row) : nullptr;
    m_name->setText(example != nullptr ? toQString(example->entry.id) : QString());
}

} // namespace headroom
