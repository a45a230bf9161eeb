#include "ui/pages/monitor/RunFigures.h"

#include "core/Units.h"
#include "runs/RunStory.h"
#include "ui/state/RunFeed.h"
#include "ui/state/Strings.h"
#include "ui/widgets/KeyFigure.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/ProgressBar.h"

#include <QHBoxLayout>

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

constexpr int StepsShare = 32;

QString count(std::int64_t number)
{
    return toQString(formatCount(number));
}

KeyFigure* makeFigure(const QString& name, const QString& caption)
{
    auto* figure = new KeyFigure(caption);
    figure->setObjectName(name);
    return figure;
}

/// What it is doing, if that has gone on for long enough to be read; else which epoch it is in.
QString activityOf(const RunHistory& history, bool live)
{
    const PhaseEvent& now = history.phase();
    const bool lasting = live && history.phaseHasLasted();
    if (live && now.phase == Phase::Paused) {
        return RunFigures::tr("Paused");
    }
    if (lasting && now.phase == Phase::Evaluate) {
        return RunFigures::tr("Evaluating");
    }
    if (lasting && now.phase == Phase::Save) {
        return RunFigures::tr("Saving");
    }
    const std::int64_t perEpoch = history.start().stepsPerEpoch;
    if (perEpoch <= 0) {
        return {};
    }
    const auto epochOf = [perEpoch](std::int64_t step) {
        return count((std::max<std::int64_t>(step, 1) - 1) / perEpoch + 1);
    };
    return RunFigures::tr("Epoch %1 of %2").arg(epochOf(history.step()), epochOf(history.start().totalSteps));
}

} // namespace

RunFigures::RunFigures(QWidget* parent)
    : Card({}, parent)
    , m_row(new QHBoxLayout)
    , m_step(makeFigure("stepFigure", tr("Step")))
    , m_activity(makeLabel({}, TextRole::Note, ColorRole::SecondaryText))
    , m_progress(new ProgressBar)
    , m_speed(makeFigure("speedFigure", tr("Speed")))
    , m_time(makeFigure("timeFigure", {}))
    , m_best(makeFigure("bestFigure", {}))
    , m_memory(makeFigure("memoryFigure", {}))
{
    m_activity->setObjectName("activity");
    m_activity->setFont(theme::tabular(m_activity->font()));
    m_progress->setAccessibleName(tr("Steps done"));

    auto* bar = new QVBoxLayout;
    bar->setContentsMargins(0, 0, 0, 9);
    bar->addWidget(m_activity, 1, Qt::AlignRight | Qt::AlignTop);
    bar->addWidget(m_progress);
    auto* steps = new QWidget;
    auto* stepRow = new QHBoxLayout(steps);
    stepRow->setContentsMargins({});
    stepRow->setSpacing(16);
    stepRow->addWidget(m_step);
    stepRow->addLayout(bar, 1);

    // Each has a fixed share of the row, so that nothing moves as the numbers change.
    m_row->setSpacing(16);
    for (const auto& [widget, share] : std::initializer_list<std::pair<QWidget*, int>>{
             {steps, StepsShare}, {m_speed, 15}, {m_time, 22}, {m_best, 19}, {m_memory, 21}}) {
        if (widget != steps) {
            m_row->addWidget(makeDivider(Qt::Vertical));
        }
        widget->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        m_row->addWidget(widget, share);
    }
    body()->setContentsMargins(15, 2, 15, 9);
    body()->addLayout(m_row);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void RunFigures::showRun(const RunFeed& feed)
{
    const RunHistory& history = feed.history();
    const std::int64_t total = history.start().totalSteps;
    m_row->setStretch(0, total < 100'000 ? StepsShare : StepsShare * 3 / 2);
    m_step->setValue(count(history.step()), total > 0 ? tr("of %1").arg(count(total)) : QString());
    m_progress->setProgress(history.step(), std::max<std::int64_t>(total, 1));
    m_activity->setText(activityOf(history, feed.isLive()));
    showPace(history, feed.isLive());
    showBest(history);
    showMemory(history, feed.isLive());
}

void RunFigures::showPace(const RunHistory& history, bool live)
{
    const std::optional<StepEvent>& step = history.lastStep();
    if (step) {
        const double speed = step->examplesPerSecond;
        m_speed->setValue(speed < 100 ? QString::number(speed, 'f', speed < 1 ? 2 : 1) : count(std::llround(speed)),
                          tr("%1s/s").arg(toQString(infoOf(history.start().task).noun)));
    } else {
        m_speed->setValue({});
    }

    m_time->setCaption(live ? tr("Time left") : tr("Time taken"));
    if (live) {
        m_time->setValue(step ? toQString(formatDuration(secondsLeftOf(step->secondsLeft, history.phase())))
                              : QString(),
                         tr("%1 elapsed").arg(toQString(formatClock(history.time()))));
    } else {
        m_time->setValue(toQString(formatDuration(history.time())));
    }
}

void RunFigures::showBest(const RunHistory& history)
{
    if (history.start().evalExamples == 0) {
        const Curve& loss = history.smoothedLoss();
        m_best->setCaption(tr("Training loss"));
        m_best->setValue(loss.empty() ? QString() : toQString(formatScore("loss", loss.back().value)));
        return;
    }
    const MetricInfo& metric = history.leadingMetric();
    m_best->setCaption(tr("Best %1").arg(toQString(titleInSentence(metric))));
    if (const std::optional<EvalRecord> best = history.bestEvaluation()) {
        m_best->setValue(toQString(formatScore(metric.name, scoreOf(best->result.metrics, metric.name))),
                         tr("at step %1").arg(count(best->step)));
    } else {
        m_best->setValue({});
    }
}

void RunFigures::showMemory(const RunHistory& history, bool live)
{
    const bool gpu = history.usesGpu();
    const QString kind = gpu ? "VRAM" : "RAM";
    m_memory->setCaption(live ? tr("%1 headroom").arg(kind) : tr("Peak %1").arg(kind));
    const std::optional<MemoryEvent>& now = history.lastMemory();
    if (!now) {
        m_memory->setValue({});
        return;
    }
    const std::int64_t budget = gpu ? history.start().vramBudgetBytes : history.start().ramBudgetBytes;
    const std::int64_t peak = gpu ? history.peakVramBytes() : history.peakRamBytes();
    m_memory->setValue(toQString(formatBytes(live ? std::max<std::int64_t>(budget - peak, 0) : peak)),
                       budget > 0 ? tr("of %1").arg(toQString(formatBytes(budget))) : QString());
}

} // namespace headroom
