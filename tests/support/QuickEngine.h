#pragma once

#include "core/Engine.h"

#include <atomic>

namespace headroom {
class RunWriter;
}

namespace headroom::test {

/// Writes whole runs of 100 steps at once, saving at step 50. The last accuracy is 0.7, plus 0.02 for each of
/// `eval_fold`, plus ten times the learning rate; the best is 0.05 higher. A seed of 13 fails, and 14 is refused.
class QuickEngine : public Engine {
public:
    /// While set, each run waits at step 50, unless it is stopped.
    std::atomic<bool> holds = false;
    std::atomic<int> starts = 0;
    std::atomic<int> resumes = 0;

    EngineInfo info() const override { return {}; }
    RunOutline outline(const Options& options, const DataProfile& data, const Job& job, Offers offers) const override;
    RunSummary train(const Options& options, RunControl& control, const Job& job) override;
    RunSummary resume(const std::filesystem::path& run, const Options& changes, RunControl& control,
                      const Job& job) override;
    Evaluation evaluate(const Options& options, const Job& job) override;
    void predict(const Options& options, const PredictionInputs& inputs,
                 const std::function<void(const Prediction&)>& onPrediction, const Job& job) override;

private:
    RunSummary play(RunWriter& writer, std::int64_t from, RunControl& control, const Job& job) const;
};

} // namespace headroom::test
