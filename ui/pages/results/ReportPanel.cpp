#include "ui/pages/results/ReportPanel.h"

#include "core/Units.h"
#include "runs/RunStory.h"
#include "ui/itemmodels/ReportModels.h"
#include "ui/pages/results/ConfusionView.h"
#include "ui/pages/results/LabelScoreCard.h"
#include "ui/pages/results/OutputsCard.h"
#include "ui/pages/results/ScoreTable.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/EmptyState.h"
#include "ui/widgets/LegendKey.h"
#include "ui/widgets/PageHeader.h"
#include "ui/widgets/SegmentedControl.h"

#include <QGridLayout>
#include <QStackedLayout>

#include <algorithm>
#include <utility>

namespace headroom {
namespace {

/// With more, the matrix needs the page's whole height.
constexpr int FewClasses = 14;
constexpr int RowHeight = 23;
/// For so long, the last report stays in view while the next is read.
constexpr int PatienceMilliseconds = 300;

} // namespace

ReportPanel::ReportPanel(Draft& /*draft*/, QWidget* parent)
    : QWidget(parent)
    , m_confusionModel(new ConfusionModel(this))
    , m_mistakeModel(new MistakeModel(this))
    , m_classModel(new ClassScoreModel(this))
    , m_confusion(new ConfusionView(m_confusionModel))
    , m_mistakes(new ScoreTable(m_mistakeModel, 2, RowHeight + 5))
    , m_classes(new ScoreTable(m_classModel, 1, RowHeight))
    , m_confusionCard(new Card(tr("Confusion matrix")))
    , m_mistakeCard(new Card(tr("Mistakes")))
    , m_classCard(new Card(tr("Scores by class")))
    , m_labelCard(new LabelScoreCard(RowHeight + 5))
    , m_outputs(new OutputsCard)
    , m_unit(new SegmentedControl({tr("Clips"), tr("Percent")}))
    , m_noMistakes(new EmptyState)
    , m_message(new EmptyState)
    , m_grid(new QGridLayout)
    , m_stack(new QStackedLayout(this))
{
    m_message->setObjectName("reportMessage");
    auto* messageCard = new Card;
    messageCard->body()->addWidget(m_message);
    auto* cards = new QWidget;
    cards->setLayout(m_grid);
    m_grid->setContentsMargins({});
    m_grid->setSpacing(CardSpacing);
    m_stack->addWidget(messageCard);
    m_stack->addWidget(cards);
    m_stack->addWidget(m_labelCard);
    m_stack->addWidget(m_outputs);
    connect(&m_background, &Background::progressed, this, [this](const Progress& progress) {
        if (m_reading.hasExpired(PatienceMilliseconds)) {
            m_message->showProgress(tr("Reading the predictions"), progress);
            m_stack->setCurrentIndex(0);
        }
    });

    arrangeCards(0);
    buildCards();
    linkSelections();
}

void ReportPanel::buildCards()
{
    m_unit->setAccessibleName(tr("What the matrix counts"));
    m_unit->button(1)->setObjectName("inPercent");
    connect(m_unit, &SegmentedControl::currentChanged, this,
            [this](int index) { m_confusionModel->setPercentages(index == 1); });
    m_confusionCard->addHeaderWidget(m_unit);

    // The keys lie in the corner that the two sets of names leave free.
    auto* keys = new QHBoxLayout;
    keys->setSpacing(12);
    keys->addWidget(new LegendKey(LegendKey::Shape::Square, ColorRole::Accent, tr("right"), TextRole::Caption));
    keys->addWidget(new LegendKey(LegendKey::Shape::Square, ColorRole::Error, tr("wrong"), TextRole::Caption));
    auto* corner = new QGridLayout(m_confusion);
    corner->setContentsMargins({});
    corner->setSizeConstraint(QLayout::SetNoConstraint);
    corner->addLayout(keys, 0, 0, Qt::AlignLeft | Qt::AlignBottom);
    m_confusionCard->body()->setContentsMargins(15, 4, 15, 10);
    m_confusionCard->body()->addWidget(m_confusion, 1);

    m_mistakes->setObjectName("mistakes");
    m_mistakes->setAccessibleName(tr("Mistakes, commonest first"));
    m_mistakeCard->body()->setContentsMargins(7, 0, 7, 7);
    m_mistakeCard->body()->addWidget(m_mistakes);
    m_mistakeCard->body()->addWidget(m_noMistakes);

    m_classes->setObjectName("classScores");
    m_classes->setAccessibleName(tr("Scores by class"));
    m_classCard->body()->setContentsMargins(7, 0, 7, 7);
    m_classCard->body()->addWidget(m_classes);
}

void ReportPanel::arrangeCards(int classes)
{
    const bool few = classes <= FewClasses;
    for (Card* card : {m_confusionCard, m_mistakeCard, m_classCard}) {
        m_grid->removeWidget(card);
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    }
    m_grid->addWidget(m_confusionCard, 0, 0, few ? 1 : 2, 1);
    m_grid->addWidget(m_mistakeCard, 0, 1);
    m_grid->addWidget(m_classCard, 1, few ? 0 : 1, 1, few ? 2 : 1);
    m_grid->setColumnStretch(0, 1);
    m_grid->setColumnMinimumWidth(1, few ? 300 : 340);
    m_grid->setRowStretch(0, few ? 57 : 38);
    m_grid->setRowStretch(1, few ? 43 : 62);
    m_classes->setBarColumn(few ? ClassScoreModel::F1Column : -1);
}

void ReportPanel::linkSelections()
{
    QTableView* matrix = m_confusion->table();
    connect(matrix->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& cell) {
        const std::vector<Mistake>& mistakes = m_mistakeModel->report().mistakes;
        const auto found = std::ranges::find_if(mistakes, [&cell](const Mistake& mistake) {
            return mistake.truth == cell.row() && mistake.predicted == cell.column();
        });
        if (found == mistakes.end()) {
            m_mistakes->selectionModel()->clear();
        } else if (const auto row = static_cast<int>(found - mistakes.begin());
                   row != m_mistakes->currentIndex().row()) {
            m_mistakes->selectRow(row);
        }
        if (cell.row() != m_classes->currentIndex().row()) {
            m_classes->selectRow(cell.row());
        }
    });
    connect(m_mistakes->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this, matrix](const QModelIndex& row) {
                if (row.isValid()) {
                    const Mistake& mistake = m_mistakeModel->report().mistakes.at(row.row());
                    matrix->setCurrentIndex(m_confusionModel->index(mistake.truth, mistake.predicted));
                }
            });
    connect(m_classes->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this, matrix](const QModelIndex& row) {
                if (row.row() != matrix->currentIndex().row()) {
                    matrix->setCurrentIndex(m_confusionModel->index(row.row(), row.row()));
                }
            });
}

void ReportPanel::clear()
{
    m_background.cancel();
    m_message->showProgress(tr("Reading the predictions"), {});
    m_stack->setCurrentIndex(0);
}

template <typename Read, typename Show>
void ReportPanel::load(const QString& name, const StartEvent& run, Read read, const Show& show)
{
    const auto onRead = [this, name, run, show](auto report) {
        if (report) {
            show(std::move(*report));
            return;
        }
        if (run.evalExamples > 0) {
            m_message->showMessage("results", tr("%1 was not evaluated").arg(name),
                                   tr("It was saved between evaluations. It can be exported like any other."));
        } else {
            m_message->showMessage("results", tr("This run had no evaluation"),
                                   tr("All of its %1s went into training, so there are no scores. Its checkpoints "
                                      "can still be exported.")
                                       .arg(toQString(infoOf(run.task).noun)));
        }
        m_stack->setCurrentIndex(0);
    };
    m_reading.start();
    m_background.run(std::move(read), onRead, [this, name](const Error& error) {
        m_message->showMessage("error", tr("The predictions of %1 cannot be read").arg(name), toQString(error.what()),
                               ColorRole::Error);
        m_stack->setCurrentIndex(0);
    });
}

void ReportPanel::showCheckpoint(const Checkpoint& checkpoint, const StartEvent& run)
{
    const QString name = toQString(checkpointName(checkpoint.step));
    const TaskKind task = run.task;
    if (infoOf(task).classifies) {
        load(
            name, run, [checkpoint](const Job&) { return readCheckpointReport(checkpoint); },
            [this, name, task](CheckpointReport report) { showReport(name, std::move(report), task); });
    } else {
        load(
            name, run, [checkpoint, task](const Job& job) { return readOutputReport(checkpoint, task, job); },
            [this, name](OutputReport report) {
                m_outputs->showReport(name, std::move(report));
                m_stack->setCurrentWidget(m_outputs);
            });
    }
}

void ReportPanel::showReport(const QString& name, CheckpointReport report, TaskKind task)
{
    if (report.labels) {
        m_labelCard->showReport(name, std::move(report), task);
        m_stack->setCurrentWidget(m_labelCard);
        return;
    }
    m_stack->setCurrentIndex(1);
    m_classCard->setSubtitle(name);
    m_unit->button(0)->setText(examplesHeading(infoOf(task)));
    m_noMistakes->showMessage("check-circle", tr("No mistakes"),
                              tr("Every validation %1 got its own class.").arg(toQString(infoOf(task).noun)));
    const std::int64_t total = report.matrix.total();
    m_confusionCard->setSubtitle(
        tr("%1 of %2 right").arg(toQString(formatCount(report.right)), toQString(formatCount(total))));
    m_mistakeCard->setSubtitle(report.mistakes.empty() ? QString() : tr("commonest first"));
    m_mistakes->setVisible(!report.mistakes.empty());
    m_noMistakes->setVisible(report.mistakes.empty());
    arrangeCards(report.matrix.classes());

    const auto shared = std::make_shared<const CheckpointReport>(std::move(report));
    m_confusionModel->setReport(shared, task);
    m_mistakeModel->setReport(shared, task);
    m_classModel->setReport(shared, task);
    // Beside a tall matrix, the names need the room.
    m_classes->setColumnHidden(ClassScoreModel::ExamplesColumn, shared->matrix.classes() > FewClasses);
}

} // namespace headroom
