#pragma once

#include "ui/plots/RunSeries.h"

#include <array>
#include <span>

namespace headroom {

/// One for each run of a comparison, which holds no more runs than can be told apart.
inline constexpr std::array OverlayColors{
    ColorRole::Accent, ColorRole::Activations, ColorRole::Optimizer, ColorRole::Data,    ColorRole::Gradients,
    ColorRole::Error,  ColorRole::Weights,     ColorRole::Text,      ColorRole::Warning, ColorRole::Runtime};

/// Something that runs can be compared by.
struct CurveOverlay {
    QString name; ///< as the curves' CSV has it
    QString title;
    QString quantity;
    PanelScale scale = PanelScale::Percent;
    Stroke stroke = Stroke::Solid;
    std::function<const Curve&(const RunHistory&)> curve;
    std::function<const Curve&(const RunHistory&)> raw; ///< if set, drawn faintly behind the curve
    std::function<QString(double)> format;
};

/// The training loss first, and then all else that any of `runs` has.
std::vector<CurveOverlay> overlaysOf(std::span<const RunHistory* const> runs);

/// A line for each run, named "run0", "run1"... The runs must outlive the plan.
RunPanelPlan planOverlay(const CurveOverlay& overlay, std::span<const RunHistory* const> runs,
                         const QStringList& names);

} // namespace headroom
