#include "ui/pages/results/LabelScoreCard.h"

#include "core/Units.h"
#include "ui/itemmodels/ReportModels.h"
#include "ui/pages/results/ScoreTable.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Labels.h"

#include <utility>

namespace headroom {

LabelScoreCard::LabelScoreCard(int rowHeight, QWidget* parent)
    : Card(tr("Scores by class"), parent)
    , m_model(new LabelScoreModel(this))
    , m_caveat(
          makeParagraph(tr("Each threshold gives its class's best F1 on these same examples, so precision, recall and "
                           "F1 flatter the model. Average precision depends on no threshold."),
                        TextRole::Note, ColorRole::SecondaryText))
{
    constexpr int FigureWidth = 84;
    auto* table = new ScoreTable(m_model, 1, rowHeight);
    table->setObjectName("labelScores");
    table->setAccessibleName(tr("Scores by class"));
    table->setBarColumn(LabelScoreModel::AveragePrecisionColumn, FigureWidth);
    m_caveat->setObjectName("thresholdCaveat");
    m_caveat->setContentsMargins(8, 0, 8, 4);
    body()->setContentsMargins(7, 0, 7, 7);
    body()->addWidget(m_caveat);
    body()->addWidget(table, 1);
}

void LabelScoreCard::showReport(const QString& checkpoint, CheckpointReport report, TaskKind task)
{
    const MultiLabelReport labels = report.labels.value_or(MultiLabelReport());
    setSubtitle(tr("%1 · every label right in %2 of %3")
                    .arg(checkpoint, toQString(formatCount(labels.whollyRight)),
                         toQString(countOf(labels.examples, infoOf(task).noun))));
    m_caveat->setVisible(report.thresholdsTuned);
    m_model->setReport(std::make_shared<const CheckpointReport>(std::move(report)), task);
}

} // namespace headroom
