#pragma once

#include "runs/RunHistory.h"
#include "ui/theme/Theme.h"

#include <QString>

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace headroom {

enum class Stroke : std::uint8_t {
    Faint,
    Solid,
    Dashed,
    Beaded,  ///< a line with a dot at each point
    Rule,    ///< a thin line, such as a limit
    Guide,   ///< likewise, and dashed
    Area,    ///< filled down to zero, over the areas before it; each value holds since the point before it
    Crosses, ///< marks along the top, whatever the values
};

/// One curve of a run, and how it is shown.
struct RunSeries {
    QString name; ///< the graph's
    QString title;
    Stroke stroke = Stroke::Solid;
    ColorRole color = ColorRole::Accent;
    std::function<const Curve&(const RunHistory&)> curve;
    /// If set, the curve is stacked on this one, and the legend gives the difference.
    std::function<const Curve&(const RunHistory&)> floor;
    std::function<QString(double)> format;
    std::string_view metric;  ///< if it is a validation metric, which may bear the ring of the best
    bool alwaysListed = true; ///< else it joins the legend with its first point
    std::function<bool(const RunHistory&)> isListed; ///< if set, it decides instead
};

enum class PanelScale : std::uint8_t {
    Logarithmic,
    Percent,   ///< of fractions, always from 0 to 1
    ErrorRate, ///< likewise, but up to the highest in view, which may be far below 1 or above it
    Points,    ///< out of 100, up to the highest in view
    PowerOfTen,
    Bytes,
};

/// One of the plots that lie above each other on the Monitor page.
struct RunPanelPlan {
    QString title;
    QString quantity; ///< the axis's label, less the unit
    PanelScale scale = PanelScale::Percent;
    /// Its share of the height; 0 leaves it out of this run.
    std::function<double(const RunHistory&)> share;
    std::vector<RunSeries> series;
    /// If set, bytes for the legend to give beside the title.
    std::function<const Curve&(const RunHistory&)> total;
};

/// "1,360 MiB".
QString asMebibytes(double bytes);

/// From the top down.
std::vector<RunPanelPlan> runPanelPlans();

} // namespace headroom
