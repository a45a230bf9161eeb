#include "ui/pages/results/ClassesView.h"

#include "metrics/Metric.h"
#include "ui/itemmodels/ClassScoreModel.h"
#include "ui/pages/results/ClassScoreCard.h"
#include "ui/plots/ClassCurvePlot.h"
#include "ui/state/Strings.h"
#include "ui/widgets/PageHeader.h"

#include <QGridLayout>

namespace headroom {
namespace {

Card* cardFor(ClassCurvePlot* plot, const QString& name, const QString& title)
{
    plot->setObjectName(name);
    plot->setMinimumSize(120, 100);
    plot->setAccessibleName(title);
    auto* card = new Card(title);
    card->body()->setContentsMargins(9, 0, 9, 4);
    card->body()->addWidget(plot);
    return card;
}

} // namespace

ClassesView::ClassesView(QWidget* parent)
    : QWidget(parent)
    , m_table(new ClassScoreCard("classScores"))
    , m_roc(new ClassCurvePlot(ClassCurvePlot::Kind::Roc))
    , m_precision(new ClassCurvePlot(ClassCurvePlot::Kind::PrecisionRecall))
    , m_rocCard(cardFor(m_roc, "rocCurve", tr("ROC")))
    , m_precisionCard(cardFor(m_precision, "precisionCurve", tr("Precision–recall")))
{
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(CardSpacing);
    grid->addWidget(m_table, 0, 0, 1, 2);
    grid->addWidget(m_rocCard, 1, 0);
    grid->addWidget(m_precisionCard, 1, 1);
    grid->setRowStretch(0, 61);
    grid->setRowStretch(1, 39);
    for (Card* card : {static_cast<Card*>(m_table), m_rocCard, m_precisionCard}) {
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    }
    connect(m_table, &ClassScoreCard::choiceChanged, this, &ClassesView::showCurves);
}

void ClassesView::showCurves()
{
    const ClassScoreModel& scores = m_table->scores();
    const int row = m_table->chosenRow();
    if (row < 0) {
        return;
    }
    const auto show = [&](Card* card, ClassCurvePlot* plot, ClassScoreModel::Figure area) {
        const QString facts = tr("area %1 · %2")
                                  .arg(toQString(formatScore("roc_auc", scores.valueOf(row, area))),
                                       scores.index(row, 0).data().toString());
        card->setSubtitle(facts);
        plot->setAccessibleDescription(facts);
        plot->showCurves(scores.report().curves, row);
    };
    show(m_rocCard, m_roc, ClassScoreModel::Figure::RocAuc);
    show(m_precisionCard, m_precision, ClassScoreModel::Figure::AveragePrecision);
}

} // namespace headroom
