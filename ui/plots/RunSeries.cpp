#include "ui/plots/RunSeries.h"

#include "core/Units.h"
#include "metrics/TaskMetrics.h"
#include "ui/pages/data/Wording.h"
#include "ui/state/Strings.h"

#include <QObject>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <utility>

namespace headroom {
namespace {

std::function<QString(double)> asScore(std::string_view metric)
{
    return [metric](double value) { return QString::fromStdString(formatScore(metric, value)); };
}

QString asCount(double value)
{
    return QString::fromStdString(formatCount(std::llround(value)));
}

QString asRate(double rate)
{
    return rate == 0 ? QStringLiteral("0") : QString::number(rate, 'e', 2).replace("e-0", "e-").replace('-', u'−');
}

RunPanelPlan lossPanel()
{
    return {
        .title = QObject::tr("Loss"),
        .quantity = QObject::tr("Loss"),
        .scale = PanelScale::Logarithmic,
        .share = [](const RunHistory&) { return 3.0; },
        .series = {{.name = "loss",
                    .title = QObject::tr("Train, raw"),
                    .stroke = Stroke::Faint,
                    .curve = &RunHistory::loss,
                    .format = asScore("loss")},
                   {.name = "smoothedLoss",
                    .title = QObject::tr("Train, smoothed"),
                    .curve = &RunHistory::smoothedLoss,
                    .format = asScore("loss")},
                   {.name = "validationLoss",
                    .title = QObject::tr("Validation"),
                    .stroke = Stroke::Beaded,
                    .color = ColorRole::Text,
                    .curve = [](const RunHistory& run) -> const Curve& { return run.score("loss"); },
                    .format = asScore("loss"),
                    .metric = "loss",
                    .alwaysListed = false},
                   {.name = "skipped",
                    .title = QObject::tr("Skipped steps"),
                    .stroke = Stroke::Crosses,
                    .color = ColorRole::Error,
                    .curve = &RunHistory::skippedSteps,
                    .format = asCount,
                    .alwaysListed = false}},
    };
}

/// The panel's two `usual` metrics are always drawn. Any other joins them only when it picks the best checkpoint.
RunSeries scoreSeries(const MetricInfo& metric, const std::array<std::string_view, 2>& usual)
{
    const std::string_view name = metric.name;
    const bool isUsual = std::ranges::count(usual, name) > 0;
    RunSeries series{
        .name = QString::fromUtf8(name),
        .title = QString::fromUtf8(metric.title),
        .stroke = Stroke::Beaded,
        .color = isUsual ? ColorRole::Text : ColorRole::Warning,
        .curve = [name, isUsual](const RunHistory& run) -> const Curve& {
            return run.score(isUsual || run.leadingMetric().name == name ? name : std::string_view());
        },
        .format = asScore(name),
        .metric = name,
        .alwaysListed = isUsual,
    };
    if (name == usual.back()) {
        series.stroke = Stroke::Dashed;
        series.color = ColorRole::Accent;
    }
    return series;
}

/// For runs of any task that has the same metrics as `task`.
RunPanelPlan scorePanel(TaskKind task, const std::array<std::string_view, 2>& usual, PanelScale scale)
{
    const bool ofErrors = scale == PanelScale::ErrorRate;
    RunPanelPlan plan{
        .title = ofErrors ? QObject::tr("Validation errors") : QObject::tr("Validation scores"),
        .quantity = ofErrors ? QObject::tr("Errors") : QObject::tr("Score"),
        .scale = scale,
        .share =
            [task](const RunHistory& run) {
                const bool suits = std::ranges::equal(metricsOf(task), metricsOf(run.start().task));
                return run.start().evalExamples > 0 && suits ? 2.2 : 0.0;
            },
    };
    for (const MetricInfo& metric : metricTable()) {
        if (metric.name != "loss" && canRank(metric.name, task)) {
            plan.series.push_back(scoreSeries(metric, usual));
        }
    }
    return plan;
}

RunPanelPlan maskPanel()
{
    RunPanelPlan plan = scorePanel(TaskKind::ImageSegmentation, {"mean_iou", "accuracy"}, PanelScale::Percent);
    // The table has accuracy first, under a classifier's title.
    std::ranges::rotate(plan.series, std::ranges::find(plan.series, "mean_iou", &RunSeries::metric));
    RunSeries& accuracy = *std::ranges::find(plan.series, "accuracy", &RunSeries::metric);
    accuracy.name = "pixelAccuracy";
    accuracy.title = QObject::tr("Pixel accuracy");
    return plan;
}

RunPanelPlan ratePanel()
{
    return {
        .title = QObject::tr("Learning rate"),
        .quantity = QObject::tr("Rate"),
        .scale = PanelScale::PowerOfTen,
        .share = [](const RunHistory&) { return 1.2; },
        .series = {{.name = "learningRate",
                    .title = QObject::tr("Scheduled"),
                    .curve = &RunHistory::learningRate,
                    .format = asRate}},
    };
}

using MemoryOf = const MemoryCurves& (RunHistory::*)() const;

RunSeries ownerSeries(const QString& kind, MemoryOf memory, Owner owner)
{
    const auto stackedTo = [memory](Owner top) {
        return [memory, top](const RunHistory& run) -> const Curve& { return (run.*memory)().stackedTo(top); };
    };
    const QString name = toQString(nameOf(owner));
    RunSeries series{.name = owner == AllOwners.back() ? kind.toLower() : kind.toLower() + '-' + name,
                     .title = capitalized(name),
                     .stroke = Stroke::Area,
                     .color = theme::colorRole(owner),
                     .curve = stackedTo(owner),
                     .format = asMebibytes,
                     .isListed = [memory, owner](const RunHistory& run) { return (run.*memory)().shows(owner); }};
    if (owner != AllOwners.front()) {
        series.floor = stackedTo(static_cast<Owner>(static_cast<int>(owner) - 1));
    }
    return series;
}

RunPanelPlan memoryPanel(const QString& kind, MemoryOf memory, std::function<double(const RunHistory&)> share)
{
    RunPanelPlan plan{
        .title = kind,
        .quantity = kind,
        .scale = PanelScale::Bytes,
        .share = std::move(share),
        .series = {{.name = kind.toLower() + "-budget",
                    .title = QObject::tr("Budget"),
                    .stroke = Stroke::Rule,
                    .color = ColorRole::Text,
                    .curve = [memory](const RunHistory& run) -> const Curve& { return (run.*memory)().budget(); },
                    .format = asMebibytes,
                    .alwaysListed = false},
                   {.name = kind.toLower() + "-forecast",
                    .title = QObject::tr("Forecast"),
                    .stroke = Stroke::Guide,
                    .color = ColorRole::SecondaryText,
                    .curve = [memory](const RunHistory& run) -> const Curve& { return (run.*memory)().forecast(); },
                    .format = asMebibytes,
                    .alwaysListed = false}},
        .total = [memory](const RunHistory& run) -> const Curve& { return (run.*memory)().total(); },
    };
    for (const Owner owner : std::views::reverse(AllOwners)) {
        plan.series.push_back(ownerSeries(kind, memory, owner));
    }
    // They are marked on the memory of the device that trains.
    plan.series.push_back({.name = kind.toLower() + "-recoveries",
                           .title = QObject::tr("Recoveries"),
                           .stroke = Stroke::Crosses,
                           .color = ColorRole::Error,
                           .curve = [onGpu = memory == &RunHistory::vram](const RunHistory& run) -> const Curve& {
                               return onGpu == run.usesGpu() ? run.recoveries() : run.score({});
                           },
                           .format = asCount,
                           .alwaysListed = false});
    return plan;
}

} // namespace

QString asMebibytes(double bytes)
{
    return QObject::tr("%1 MiB").arg(asCount(bytes / (1 << 20)));
}

std::vector<RunPanelPlan> runPanelPlans()
{
    return {
        lossPanel(),
        scorePanel(TaskKind::AudioClassification, {"accuracy", "f1"}, PanelScale::Percent),
        scorePanel(TaskKind::TextToText, {"bleu", "chrf"}, PanelScale::Points),
        scorePanel(TaskKind::SpeechRecognition, {"wer", "cer"}, PanelScale::ErrorRate),
        maskPanel(),
        ratePanel(),
        memoryPanel("VRAM", &RunHistory::vram, [](const RunHistory& run) { return run.usesGpu() ? 3.6 : 0.0; }),
        memoryPanel("RAM", &RunHistory::ram, [](const RunHistory& run) { return run.usesGpu() ? 1.6 : 4.4; }),
    };
}

} // namespace headroom
