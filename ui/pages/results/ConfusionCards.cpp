#include "ui/pages/results/ConfusionCards.h"

#include "core/Units.h"
#include "ui/itemmodels/ReportModels.h"
#include "ui/pages/results/ConfusionView.h"
#include "ui/pages/results/ScoreTable.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Card.h"
#include "ui/widgets/LegendKey.h"
#include "ui/widgets/PageHeader.h"
#include "ui/widgets/SegmentedControl.h"

#include <QGridLayout>

#include <algorithm>

namespace headroom {
namespace {

constexpr int RowHeight = 26;

} // namespace

ConfusionCards::ConfusionCards(Qt::Orientation orientation, QWidget* parent)
    : QWidget(parent)
    , m_confusionModel(new ConfusionModel(this))
    , m_mistakeModel(new MistakeModel(this))
    , m_confusion(new ConfusionView(m_confusionModel))
    , m_mistakes(new ScoreTable(m_mistakeModel, 2, RowHeight))
    , m_confusionCard(new Card(tr("Confusion matrix")))
    , m_mistakeCard(new Card(tr("Commonest mistakes")))
    , m_unit(new SegmentedControl({tr("Clips"), tr("Percent")}))
{
    buildMatrixCard();
    m_mistakes->setObjectName("mistakes");
    m_mistakes->setAccessibleName(tr("Mistakes, commonest first"));
    m_mistakeCard->body()->setContentsMargins(7, 0, 7, 7);
    m_mistakeCard->body()->addWidget(m_mistakes);

    const bool stacks = orientation == Qt::Vertical;
    auto* box = new QBoxLayout(stacks ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight, this);
    box->setContentsMargins({});
    box->setSpacing(CardSpacing);
    box->addWidget(m_confusionCard, stacks ? 72 : 63);
    box->addWidget(m_mistakeCard, stacks ? 28 : 37);
    for (Card* card : {m_confusionCard, m_mistakeCard}) {
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    }
    linkSelections();
}

void ConfusionCards::buildMatrixCard()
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
}

void ConfusionCards::linkSelections()
{
    connect(m_confusion->table()->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& cell) {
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
                Q_EMIT choiceChanged();
            });
    connect(m_mistakes->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& row) {
                if (row.isValid()) {
                    const Mistake& mistake = m_mistakeModel->report().mistakes.at(row.row());
                    choose(mistake.truth, mistake.predicted);
                }
            });
}

void ConfusionCards::showReport(const std::shared_ptr<const CheckpointReport>& report, TaskKind task)
{
    const ConfusionMatrix& matrix = report->matrix;
    const bool ofPixels = infoOf(task).segments;
    m_unit->button(0)->setText(examplesHeading(infoOf(task)));
    m_unit->setVisible(!ofPixels); // their counts would not fit a cell
    // Even one clip in a thousand must be seen, but a few pixels are no finding.
    m_confusion->setLeastDepth(ofPixels ? 0.07F : 0.24F);
    if (ofPixels) {
        m_unit->setCurrentIndex(1);
    }
    m_confusionCard->setSubtitle(
        ofPixels
            ? tr("percent of each class's pixels")
            : tr("%1 of %2 right").arg(toQString(formatCount(report->right)), toQString(formatCount(matrix.total()))));
    m_mistakeCard->setVisible(!report->mistakes.empty());

    Mistake cell{.truth = chosenCell().row(), .predicted = chosenCell().column()};
    if (report->classes != m_confusionModel->report().classes || matrix.count(cell.truth, cell.predicted) == 0) {
        cell = report->mistakes.empty() ? Mistake() : report->mistakes.front();
    }
    m_confusionModel->setReport(report, task);
    m_mistakeModel->setReport(report, task);
    choose(cell.truth, cell.predicted);
}

QModelIndex ConfusionCards::chosenCell() const
{
    return m_confusion->table()->currentIndex();
}

void ConfusionCards::choose(int truth, int predicted)
{
    m_confusion->table()->setCurrentIndex(m_confusionModel->index(truth, predicted));
}

} // namespace headroom
