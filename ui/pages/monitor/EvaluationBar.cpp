#include "ui/pages/monitor/EvaluationBar.h"

#include "runs/RunStory.h"
#include "ui/state/RunFeed.h"
#include "ui/state/Strings.h"
#include "ui/widgets/ElidedLabel.h"
#include "ui/widgets/ProgressBar.h"

#include <QHBoxLayout>

namespace headroom {

EvaluationBar::EvaluationBar(QWidget* parent)
    : QWidget(parent)
    , m_bar(new ProgressBar)
    , m_text(new ElidedLabel({}, TextRole::Note))
{
    m_bar->setObjectName("evaluationProgress");
    m_bar->setAccessibleName(tr("Examples evaluated"));
    m_bar->setFixedWidth(120);
    m_text->setObjectName("evaluationText");
    m_text->setFont(theme::tabular(m_text->font()));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 8, 0);
    row->setSpacing(8);
    row->addWidget(m_bar);
    row->addWidget(m_text);
}

void EvaluationBar::showRun(const RunFeed& feed)
{
    const PhaseEvent& now = feed.history().phase();
    setVisible(feed.isLive() && now.phase == Phase::Evaluate && now.total > 0 && feed.history().phaseHasLasted());
    m_bar->setProgress(now.done, std::max<std::int64_t>(now.total, 1));
    m_text->setText(toQString(describeEvaluating(now)));
}

} // namespace headroom
