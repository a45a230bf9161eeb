#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace headroom {

struct MetricInfo {
    std::string_view name;  ///< as options and JSON spell it
    std::string_view title; ///< "Macro F1"
    bool greaterIsBetter = true;
    bool shownAsPercent = false;
    int decimals = 3;        ///< where it is not a percentage
    bool ranksModels = true; ///< else it only describes the outputs, and has no better or worse
};

std::span<const MetricInfo> metricTable();

/// Takes the Trainer's "eval_" prefix. Throws BadInput that lists the names.
const MetricInfo& metricInfo(std::string_view name);

/// "93.8%", "0.220", or "undefined".
std::string formatScore(std::string_view metric, std::optional<double> value);

} // namespace headroom
