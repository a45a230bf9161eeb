#include "ui/pages/data/TokensCard.h"

#include "ui/itemmodels/ClipOrder.h"
#include "ui/pages/data/TokenChart.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"
#include "ui/widgets/IconLabel.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/ProgressBar.h"

#include <QGridLayout>
#include <QStackedWidget>

namespace headroom {

TokensCard::TokensCard(const Draft& draft, QWidget* parent)
    : Card(tr("Tokens"), parent)
    , m_draft(draft)
    , m_inputs(new TokenChart)
    , m_targets(new TokenChart)
    , m_standIn(makeParagraph(tr("The model's own tokenizer could not be had, so each byte counts as a token."),
                              TextRole::Note, ColorRole::Warning))
    , m_warning(new IconLabel(theme::icon(Severity::Warning)))
    , m_message(makeParagraph({}, TextRole::Note, ColorRole::SecondaryText))
    , m_progress(new ProgressBar)
    , m_forms(new QStackedWidget)
{
    setObjectName("tokens");
    m_standIn->setObjectName("standInNote");
    m_forms->addWidget(makeCharts());
    m_forms->addWidget(makeWaiting());
    m_forms->setFixedHeight(m_inputs->maximumHeight());
    body()->setContentsMargins(15, 0, 15, 8);
    body()->setSpacing(4);
    body()->addWidget(m_forms);
    body()->addWidget(m_standIn);
    connect(&draft, &Draft::outlineChanged, this, &TokensCard::showDraft);
    showDraft();
}

QWidget* TokensCard::makeCharts()
{
    m_inputs->setObjectName("inputTokens");
    m_targets->setObjectName("targetTokens");
    auto* charts = new QWidget;
    auto* row = new QHBoxLayout(charts);
    row->setContentsMargins({});
    row->setSpacing(24);
    row->addWidget(m_inputs, 1);
    row->addWidget(m_targets, 1);
    return charts;
}

QWidget* TokensCard::makeWaiting()
{
    m_message->setObjectName("tokensMessage");
    m_message->setAlignment(Qt::AlignTop);
    m_message->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    m_progress->setObjectName("tokensProgress");
    m_progress->setProgress(0, 0);
    auto* waiting = new QWidget;
    auto* grid = new QGridLayout(waiting);
    grid->setContentsMargins(0, 4, 0, 0);
    grid->setSpacing(8);
    grid->addWidget(m_progress, 0, 1);
    grid->addWidget(m_warning, 1, 0, Qt::AlignTop);
    grid->addWidget(m_message, 1, 1);
    grid->setColumnStretch(1, 1);
    grid->setRowStretch(1, 1);
    return waiting;
}

void TokensCard::showDraft()
{
    const std::optional<RunOutline>& outline = m_draft.outline();
    const bool isCounted = outline && m_draft.dataset() && outline->task == m_draft.dataset()->task;
    m_forms->setCurrentIndex(isCounted ? 0 : 1);
    m_standIn->setVisible(isCounted && outline->text.isStandIn);
    if (isCounted) {
        showOutline(*outline);
        return;
    }
    const QString refusal = outline ? QString() : m_draft.refusal();
    setSubtitle(refusal.isEmpty() ? tr("still to be counted") : tr("cannot be counted"));
    m_progress->setVisible(refusal.isEmpty());
    m_warning->setVisible(!refusal.isEmpty());
    m_message->setText(refusal.isEmpty() ? tr("Fetching the model's tokenizer, and counting with it.") : refusal);
    m_message->setToolTip(plainToolTip(refusal));
}

void TokensCard::showOutline(const RunOutline& outline)
{
    const TaskInfo& task = infoOf(outline.task);
    setSubtitle((outline.text.isStandIn ? tr("a stand-in for %1") : tr("by %1")).arg(toQString(outline.modelTitle)));
    m_inputs->setVisible(!task.hears);
    m_inputs->setLengths(inputTitle(task.kind) + u's', outline.inputTokens, false);
    m_targets->setVisible(!task.classifies);
    m_targets->setLengths(targetTitle(task.kind) + u's', outline.targetTokens, task.hears);
}

} // namespace headroom
