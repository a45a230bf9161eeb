#include "ui/pages/results/ClassScoreCard.h"

#include "core/Units.h"
#include "ui/itemmodels/ClassScoreModel.h"
#include "ui/pages/results/ScoreTable.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Labels.h"

#include <utility>

namespace headroom {
namespace {

constexpr int RowHeight = 24;

} // namespace

ClassScoreCard::ClassScoreCard(const QString& name, QWidget* parent)
    : Card({}, parent)
    , m_model(new ClassScoreModel(this))
    , m_sorted(new SortedScores(m_model))
    , m_table(new ScoreTable(m_sorted, 1, RowHeight))
    , m_caveat(
          makeParagraph(tr("Each threshold gives its class's best F1 on these same examples, so precision, recall and "
                           "F1 flatter the model. Average precision depends on no threshold."),
                        TextRole::Note, ColorRole::SecondaryText))
{
    m_table->setObjectName(name);
    m_table->setAccessibleName(tr("Scores by class"));
    m_table->offerSorting();
    m_caveat->setObjectName("thresholdCaveat");
    m_caveat->setContentsMargins(8, 0, 8, 0);
    body()->setContentsMargins(7, 0, 7, 7);
    body()->addWidget(m_caveat);
    body()->addWidget(m_table, 1);
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ClassScoreCard::choiceChanged);
}

void ClassScoreCard::showReport(const QString& checkpoint, std::shared_ptr<const CheckpointReport> report,
                                TaskKind task)
{
    const TaskInfo& info = infoOf(task);
    setTitle(info.segments ? tr("IoU by class") : tr("Scores by class"));
    if (const std::optional<MultiLabelReport>& labels = report->labels) {
        setSubtitle(tr("%1 · every label right in %2 of %3")
                        .arg(checkpoint, toQString(formatCount(labels->whollyRight)),
                             toQString(countOf(labels->examples, info.noun))));
    } else {
        setSubtitle(checkpoint);
    }
    m_caveat->setVisible(report->predictions.thresholdsTuned);
    const int chosen = report->classes == m_model->report().classes ? chosenRow() : -1;
    const int figureWidth = report->labels ? 84 : 100;
    m_model->setReport(std::move(report), task);
    m_table->setBarColumn(m_model->leadingColumn(), info.segments ? 120 : figureWidth);
    chooseRow(chosen >= 0 ? chosen : m_sorted->mapToSource(m_sorted->index(0, 0)).row());
}

int ClassScoreCard::chosenRow() const
{
    return m_sorted->mapToSource(m_table->currentIndex()).row();
}

void ClassScoreCard::chooseRow(int row)
{
    m_table->setCurrentIndex(m_sorted->mapFromSource(m_model->index(row, 0)));
}

} // namespace headroom
