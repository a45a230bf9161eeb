#include "tests/support/QuickEngine.h"

#include "core/Presets.h"
#include "runs/RunWriter.h"

#include <cmath>
#include <thread>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

constexpr std::int64_t TotalSteps = 100;
constexpr std::int64_t SavedStep = 50;

Scores scoresOf(double accuracy)
{
    return {{"accuracy", accuracy}, {"f1", accuracy - 0.01}, {"loss", 2 * (1 - accuracy)}};
}

void logSteps(RunWriter& writer, std::int64_t from, std::int64_t to, double accuracy, double rate)
{
    for (std::int64_t step = from + 1; step <= to; ++step) {
        const double left = std::exp(static_cast<double>(-step) / 25);
        const double noise = 1 + (0.15 * std::sin(static_cast<double>(step * step) * accuracy));
        writer.log(step, StepEvent{.loss = (2 * left + 1 - accuracy) * noise, .learningRate = rate, .secondsLeft = 41});
        if (step % 10 == 0) {
            writer.log(step, MemoryEvent{.ramBytes = (400 + step) << 20});
            writer.log(step, EvalEvent{.metrics = scoresOf(accuracy * (1 - left))});
        }
    }
}

} // namespace

RunOutline QuickEngine::outline(const Options& options, const DataProfile& /*data*/, const Job& /*job*/,
                                Offers /*offers*/) const
{
    return {.options = options};
}

RunSummary QuickEngine::train(const Options& options, RunControl& control, const Job& job)
{
    if (options.integer("seed") == 14) {
        throw Error(ErrorKind::OverBudget, "It does not fit.");
    }
    ++starts;
    return play(*RunWriter::create(newRunPath(options, "quick"), withDefaults(options, "small-cnn")), 0, control, job);
}

RunSummary QuickEngine::resume(const fs::path& run, const Options& /*changes*/, RunControl& control, const Job& job)
{
    const RunFolder folder(run);
    ++resumes;
    return play(*RunWriter::reopen(folder), folder.summary().steps, control, job);
}

RunSummary QuickEngine::play(RunWriter& writer, std::int64_t from, RunControl& control, const Job& job) const
{
    const Options options = writer.folder().options();
    const std::vector<std::string> folds = options.list("eval_fold");
    const double rate = options.number("learning_rate");
    const double accuracy = 0.7 + (folds.empty() ? 0 : 0.02 * std::stod(folds.front())) + (10 * rate);

    RunSummary summary{.folder = writer.folder().path(), .steps = from, .totalSteps = TotalSteps};
    writer.writeSummary(summary);
    writer.log(from, StartEvent{.resumed = from > 0, .totalSteps = TotalSteps, .evalExamples = 8});
    writer.log(from, PhaseEvent{.phase = Phase::Train});
    if (control.onStarted) {
        control.onStarted(summary.folder);
    }
    logSteps(writer, from, SavedStep, accuracy, rate);
    summary.steps = SavedStep;
    summary.best = summary.last = ScoredStep{.step = SavedStep, .metrics = scoresOf(accuracy + 0.05)};
    writer.writeSummary(summary);
    while (holds && !job.stop.stop_requested()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }

    if (job.stop.stop_requested()) {
        summary.status = RunStatus::Stopped;
    } else if (options.integer("seed") == 13) {
        summary.status = RunStatus::Failed;
        summary.message = "Training diverged.";
    } else {
        logSteps(writer, SavedStep, TotalSteps, accuracy, rate);
        summary.status = RunStatus::Finished;
        summary.steps = TotalSteps;
        summary.last = {.step = TotalSteps, .metrics = scoresOf(accuracy)};
    }
    writer.writeSummary(summary);
    writer.log(summary.steps, EndEvent{.status = summary.status, .message = summary.message});
    return summary;
}

Evaluation QuickEngine::evaluate(const Options& /*options*/, const Job& /*job*/)
{
    throw failure("A queue never evaluates.");
}

void QuickEngine::predict(const Options& /*options*/, const PredictionInputs& /*inputs*/,
                          const std::function<void(const Prediction&)>& /*onPrediction*/, const Job& /*job*/)
{
    throw failure("A queue never predicts.");
}

} // namespace headroom::test
