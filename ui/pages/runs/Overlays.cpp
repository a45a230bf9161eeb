#include "ui/pages/runs/Overlays.h"

#include "runs/RunStory.h"
#include "ui/state/Strings.h"

#include <QObject>

#include <algorithm>

namespace headroom {
namespace {

PanelScale scaleOf(const MetricInfo& metric)
{
    if (metric.name == "loss") {
        return PanelScale::Logarithmic;
    }
    if (!metric.ranksModels) {
        return PanelScale::PowerOfTen;
    }
    if (!metric.greaterIsBetter) {
        return PanelScale::ErrorRate;
    }
    return metric.name == "bleu" || metric.name == "chrf" ? PanelScale::Points : PanelScale::Percent;
}

CurveOverlay scoreOverlay(const MetricInfo& metric)
{
    return {.name = "eval_" + toQString(metric.name),
            .title = QObject::tr("Validation %1").arg(toQString(titleInSentence(metric))),
            .quantity = toQString(metric.title),
            .scale = scaleOf(metric),
            .stroke = Stroke::Beaded,
            .curve = [&metric](const RunHistory& run) -> const Curve& { return run.score(metric.name); },
            .format = [&metric](double value) { return toQString(formatScore(metric.name, value)); }};
}

CurveOverlay memoryOverlay(const QString& kind, const MemoryCurves& (RunHistory::*memory)() const)
{
    return {.name = kind.toLower() + "_bytes",
            .title = kind,
            .quantity = kind,
            .scale = PanelScale::Bytes,
            .curve = [memory](const RunHistory& run) -> const Curve& { return (run.*memory)().total(); },
            .format = asMebibytes};
}

} // namespace

std::vector<CurveOverlay> overlaysOf(std::span<const RunHistory* const> runs)
{
    std::vector<CurveOverlay> overlays{{.name = "loss",
                                        .title = QObject::tr("Training loss"),
                                        .quantity = QObject::tr("Loss"),
                                        .scale = PanelScale::Logarithmic,
                                        .curve = &RunHistory::smoothedLoss,
                                        .raw = &RunHistory::loss,
                                        .format = [](double loss) { return toQString(formatScore("loss", loss)); }}};
    const auto offer = [&](CurveOverlay overlay) {
        if (std::ranges::any_of(runs, [&](const RunHistory* run) { return !overlay.curve(*run).empty(); })) {
            overlays.push_back(std::move(overlay));
        }
    };
    for (const MetricInfo& metric : metricTable()) {
        offer(scoreOverlay(metric));
    }
    offer({.name = "learning_rate",
           .title = QObject::tr("Learning rate"),
           .quantity = QObject::tr("Rate"),
           .scale = PanelScale::PowerOfTen,
           .curve = &RunHistory::learningRate,
           .format = [](double rate) { return QString::number(rate, 'g', 3); }});
    offer(memoryOverlay("RAM", &RunHistory::ram));
    offer(memoryOverlay("VRAM", &RunHistory::vram));
    return overlays;
}

RunPanelPlan planOverlay(const CurveOverlay& overlay, std::span<const RunHistory* const> runs, const QStringList& names)
{
    RunPanelPlan plan{.title = overlay.quantity,
                      .quantity = overlay.quantity,
                      .scale = overlay.scale,
                      .share = [](const RunHistory&) { return 1.0; }};
    std::vector<RunSeries> behind;
    for (std::size_t at = 0; at < runs.size(); ++at) {
        const auto ofThisRun = [run = runs[at]](const auto& curve) {
            return [run, curve](const RunHistory&) -> const Curve& { return curve(*run); };
        };
        plan.series.push_back({.name = QString("run%1").arg(at),
                               .title = names.at(static_cast<qsizetype>(at)),
                               .stroke = overlay.stroke,
                               .color = OverlayColors.at(at),
                               .curve = ofThisRun(overlay.curve),
                               .format = overlay.format});
        if (overlay.raw) {
            behind.push_back({.name = QString("raw%1").arg(at),
                              .stroke = Stroke::Faint,
                              .color = OverlayColors.at(at),
                              .curve = ofThisRun(overlay.raw),
                              .isListed = [](const RunHistory&) { return false; }});
        }
    }
    plan.series.insert(plan.series.begin(), behind.begin(), behind.end());
    return plan;
}

} // namespace headroom
