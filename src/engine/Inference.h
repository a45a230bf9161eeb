#pragma once

#include "core/Engine.h"
#include "engine/forecast/Forecaster.h"

namespace headroom {

using PredictionReporter = std::function<void(const Prediction&)>;

/// Engine::evaluate and Engine::predict, on the worker thread.
Evaluation evaluateModel(const Options& options, Forecaster& forecaster, const Site& site, const Job& job);
void predictWithModel(const Options& options, const PredictionInputs& inputs, const PredictionReporter& report,
                      Forecaster& forecaster, const Site& site, const Job& job);

} // namespace headroom
