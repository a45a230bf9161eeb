#include "app/FollowRun.h"

#include "core/Units.h"
#include "runs/EventReader.h"
#include "runs/RunFolder.h"
#include "runs/RunStory.h"
#include "system/Signals.h"

#include <chrono>
#include <future>

using namespace std::chrono_literals;

namespace headroom {
namespace {

/// Puts a run's events into words.
class Narrator {
public:
    explicit Narrator(Console& console)
        : m_console(console)
    {
    }

    void show(const RunEvent& event)
    {
        m_step = event.step;
        std::visit([this](const auto& body) { describe(body); }, event.body);
    }

private:
    void describe(const StartEvent& start)
    {
        m_totalSteps = start.totalSteps;
        m_console.tell(fmt::format(
            "{} {} on {}: {}, {} held out; {} of {}, on {}.",
            start.resumed ? fmt::format("Resuming from step {},", m_step) : "Training", start.modelTitle,
            start.dataTitle, countOf(start.trainExamples, infoOf(start.task).noun), formatCount(start.evalExamples),
            countOf(start.totalSteps, "step"), start.batchSize, start.device));
        const bool onGpu = start.vramBudgetBytes > 0;
        m_console.tell(fmt::format("Forecast: {} of {}, within a budget of {}.",
                                   formatBytes(onGpu ? start.vramForecastBytes : start.ramForecastBytes),
                                   onGpu ? "VRAM" : "RAM",
                                   formatBytes(onGpu ? start.vramBudgetBytes : start.ramBudgetBytes)));
    }

    void describe(const PhaseEvent& phase)
    {
        if (phase.phase == Phase::Evaluate && phase.total > 0) { // the bar is then the evaluation's own
            m_console.showStatus(fmt::format("Evaluating at step {}: {}", m_step, describeEvaluating(phase)),
                                 static_cast<double>(phase.done) / static_cast<double>(phase.total));
        } else if (phase.phase == Phase::Evaluate) {
            showStatus("evaluating");
        } else if (phase.phase == Phase::Save) {
            showStatus("saving");
        }
    }

    void describe(const StepEvent& step)
    {
        showStatus(fmt::format("epoch {:.1f}, {}, {} left", step.epoch,
                               step.loss ? fmt::format("loss {:.4f}", *step.loss) : "skipped",
                               formatDuration(step.secondsLeft)),
                   !std::exchange(m_hasStepped, true) || m_step == m_totalSteps);
    }

    void describe(const EvalEvent& evaluation)
    {
        m_console.tell(
            fmt::format("Step {}: {}{}", m_step, formatScores(evaluation.metrics), evaluation.best ? " (best)" : ""));
    }

    void describe(const Notice& notice) { m_console.tell(notice); }

    void describe(const RecoveryEvent& recovery) { m_console.tell(noticeOf(recovery)); }

    /// The summary covers the rest.
    void describe(const auto& /*body*/) {}

    void showStatus(std::string_view activity, bool milestone = false)
    {
        const double share = static_cast<double>(m_step) / static_cast<double>(std::max<std::int64_t>(m_totalSteps, 1));
        m_console.showStatus(fmt::format("Step {}/{}, {}", m_step, m_totalSteps, activity), share, milestone);
    }

    Console& m_console;
    std::int64_t m_step = 0;
    std::int64_t m_totalSteps = 0;
    bool m_hasStepped = false;
};

std::string describeStep(const ScoredStep& scored)
{
    return fmt::format("step {}{}{}", scored.step, scored.metrics.empty() ? "" : ": ", formatScores(scored.metrics));
}

std::string describePeak(std::int64_t bytes, std::optional<std::int64_t> forecast, std::optional<std::int64_t> budget)
{
    return formatBytes(bytes) +
           (forecast && budget ? fmt::format(" (forecast {}, budget {})", formatBytes(*forecast), formatBytes(*budget))
                               : "");
}

std::string describeRun(const RunSummary& summary)
{
    Fields fields{{"Run", summary.folder.string()},
                  {"Status", fmt::format("{} at step {} of {}, after {}", nameOf(summary.status), summary.steps,
                                         summary.totalSteps, formatDuration(summary.seconds))}};
    if (!summary.message.empty()) {
        fields.emplace_back("Reason", summary.message);
    }
    if (summary.best) {
        fields.emplace_back("Best", describeStep(*summary.best));
    }
    if (summary.last) {
        fields.emplace_back("Last", describeStep(*summary.last));
    }
    fields.emplace_back("Peak RAM", describePeak(summary.peakBytes, summary.predictedPeakBytes, summary.budgetBytes));
    if (summary.peakVramBytes > 0) {
        fields.emplace_back("Peak VRAM",
                            describePeak(summary.peakVramBytes, summary.predictedVramBytes, summary.vramBudgetBytes));
    }
    return formatFields(fields);
}

/// Says what to do next, and gives the exit code.
int conclude(const RunSummary& summary, Console& console)
{
    if (summary.status == RunStatus::Finished) {
        console.tell(fmt::format("To export the model: headroom export {} --to DIR", shellWord(summary.folder)));
        return 0;
    }
    if (summary.status == RunStatus::Stopped) {
        console.tell(fmt::format("To carry on: headroom resume {}", shellWord(summary.folder)));
        return static_cast<int>(summary.outOfMemory ? ErrorKind::OverBudget : ErrorKind::Stopped);
    }
    console.tell(fmt::format("Error: The run failed. {}", summary.message));
    return static_cast<int>(summary.outOfMemory ? ErrorKind::OverBudget : ErrorKind::Failed);
}

} // namespace

void narrateRun(const std::function<void(RunControl&)>& train, const std::filesystem::path& resumed, Console& console)
{
    // Ctrl-C also ends a `tee` that standard error is piped to, and the run must still live to save.
    surviveBrokenPipes();

    std::optional<EventReader> events;
    if (!resumed.empty()) {
        events.emplace(resumed / "events.jsonl").readNew([](const RunEvent&) {}); // earlier stretches have been shown
    }
    std::promise<std::filesystem::path> folderPromise;
    std::future<std::filesystem::path> folder = folderPromise.get_future();
    RunControl control;
    control.onStarted = [&folderPromise](const std::filesystem::path& path) { folderPromise.set_value(path); };
    std::future<void> outcome = std::async(std::launch::async, train, std::ref(control));

    Narrator narrator(console);
    for (bool ended = false; !ended;) {
        ended = outcome.wait_for(100ms) == std::future_status::ready;
        if (!events && folder.wait_for(0s) == std::future_status::ready) {
            const RunFolder run(folder.get());
            console.tell(fmt::format("Run folder: {}", run.path().string()));
            events.emplace(run.eventsFile());
        }
        for (const RunEvent& event : events ? events->readNew() : std::vector<RunEvent>()) {
            narrator.show(event);
        }
    }
    outcome.get();
}

int followRun(const std::function<RunSummary(RunControl&)>& train, const std::filesystem::path& resumed,
              const Arguments& arguments, const Context& context)
{
    RunSummary summary;
    narrateRun([&](RunControl& control) { summary = train(control); }, resumed, context.console);
    context.console.print(arguments.wantsJson() ? toText(toJson(summary), 2) : describeRun(summary));
    return conclude(summary, context.console);
}

} // namespace headroom
