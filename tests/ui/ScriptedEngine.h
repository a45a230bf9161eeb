#pragma once

#include "core/Engine.h"

#include <atomic>

namespace headroom::test {

/// An engine whose runs go on until they are stopped, so that a test decides when each thing happens.
/// It refuses a model named "refused" in outline(), and one named "broken" in train().
class ScriptedEngine : public Engine {
public:
    /// Set to hold train() in a download, which only a stop ends.
    std::atomic<bool> stallsAtStart = false;
    /// Set to hold a stopped run in its save, until it is cleared.
    std::atomic<bool> stallsAtSave = false;
    std::atomic<RunControl*> control = nullptr;

    EngineInfo info() const override { return {.threads = 2}; }
    RunOutline outline(const Options& options, const DataProfile& data, const Job& job, Offers offers) const override;
    RunSummary train(const Options& options, RunControl& runControl, const Job& job) override;
    RunSummary resume(const std::filesystem::path& run, const Options& changes, RunControl& runControl,
                      const Job& job) override;
    Evaluation evaluate(const Options& options, const Job& job) override;
    void predict(const Options& options, const PredictionInputs& inputs,
                 const std::function<void(const Prediction&)>& onPrediction, const Job& job) override;
};

} // namespace headroom::test
