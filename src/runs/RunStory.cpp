#include "runs/RunStory.h"

#include "core/Units.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <optional>
#include <utility>

namespace headroom {
namespace {

class Narrator {
public:
    explicit Narrator(const RunHistory& history)
        : m_run(history.start())
        , m_metric(history.leadingMetric())
    {
    }

    std::vector<StoryEntry> tell(const std::vector<RunEvent>& milestones) &&
    {
        for (const RunEvent& event : milestones) {
            std::visit([&](const auto& body) { word(event, body); }, event.body);
        }
        return std::move(m_story);
    }

private:
    void say(const RunEvent& event, Severity severity, std::string title, std::string detail)
    {
        m_story.push_back({.time = event.time,
                           .notice = {.severity = severity, .title = std::move(title), .detail = std::move(detail)}});
        m_evaluatedStep.reset();
    }

    void word(const RunEvent& event, const StartEvent& start)
    {
        if (start.resumed) {
            say(event, Severity::Info, "Resumed",
                fmt::format("From step {} of {}.", formatCount(event.step), formatCount(start.totalSteps)));
            return;
        }
        say(event, Severity::Info, "Started",
            fmt::format("{} over {}, on the {}.", countOf(start.totalSteps, "step"),
                        countOf(start.trainExamples, infoOf(start.task).noun),
                        start.device.starts_with("cuda") ? "GPU" : "CPU"));
    }

    void word(const RunEvent& event, const EvalEvent& result)
    {
        const std::optional<double> score = scoreOf(result.metrics, m_metric.name);
        if (!score) {
            say(event, Severity::Warning, "No score",
                fmt::format("{}. {} is undefined here.", standing(event, result), m_metric.title));
        } else if (event.step == 0) {
            say(event, Severity::Info, "Before training: " + scoreText(*score), "The score to beat.");
        } else if (result.best) {
            say(event, Severity::Good, "New best: " + scoreText(*score), standing(event, result) + ".");
            m_story.back().newBest = true;
        } else {
            const std::string best = m_best ? fmt::format(" The best is still {}.", scoreText(*m_best)) : "";
            say(event, Severity::Info, "No gain: " + scoreText(*score), standing(event, result) + "." + best);
        }
        if (result.best) {
            m_best = score;
        }
        m_evaluatedStep = event.step;
    }

    void word(const RunEvent& event, const CheckpointEvent& checkpoint)
    {
        if (m_evaluatedStep == event.step) {
            StoryEntry& entry = m_story.back();
            entry.notice.detail +=
                fmt::format("{}Saved as {}.", entry.newBest ? '\n' : ' ', checkpointName(event.step));
            m_evaluatedStep.reset();
            return;
        }
        say(event, Severity::Info, "Saved " + checkpointName(event.step),
            fmt::format("A checkpoint of {}.", formatBytes(checkpoint.bytes)));
    }

    void word(const RunEvent& event, const Notice& notice) { say(event, notice.severity, notice.title, notice.detail); }

    void word(const RunEvent& event, const RecoveryEvent& recovery) { word(event, noticeOf(recovery)); }

    void word(const RunEvent& event, const EndEvent& end)
    {
        std::string detail = end.message;
        if (detail.empty()) {
            detail = fmt::format("After {}, in {}.", countOf(event.step, "step"), formatDuration(event.time));
        }
        if (end.status == RunStatus::Finished) {
            say(event, Severity::Good, "Finished", detail);
        } else if (end.status == RunStatus::Stopped) {
            say(event, Severity::Info, "Stopped", detail);
        } else {
            say(event, Severity::Error, "Failed", detail);
        }
    }

    /// Steps, phases and memory are no milestones.
    template <typename Routine>
    void word(const RunEvent& /*event*/, const Routine& /*body*/)
    {
    }

    /// A percentage of right answers speaks for itself; "0.220", an overlap and an error rate need their names.
    std::string scoreText(double score) const
    {
        const std::string text = formatScore(m_metric.name, score);
        return m_metric.shownAsPercent && m_metric.greaterIsBetter && !infoOf(m_run.task).segments
                   ? text
                   : fmt::format("{} {}", titleInSentence(m_metric), text);
    }

    /// "Epoch 8, 75 of 80 right".
    std::string standing(const RunEvent& event, const EvalEvent& result) const
    {
        const bool endsEpoch = event.step > 0 && m_run.stepsPerEpoch > 0 && event.step % m_run.stepsPerEpoch == 0;
        std::string text =
            endsEpoch ? "Epoch " + formatCount(event.step / m_run.stepsPerEpoch) : "Step " + formatCount(event.step);
        const std::optional<double> accuracy = scoreOf(result.metrics, "accuracy");
        if (accuracy && infoOf(m_run.task).segments) {
            text += fmt::format(", {} of pixels right", formatScore("accuracy", accuracy));
        } else if (accuracy && m_run.evalExamples > 0) {
            // Clips that proved unreadable were not scored, and the count is then no whole number.
            const double right = *accuracy * static_cast<double>(m_run.evalExamples);
            if (std::abs(right - std::round(right)) < 1e-3) {
                text +=
                    fmt::format(", {} of {} right", formatCount(std::llround(right)), formatCount(m_run.evalExamples));
            }
        }
        if (const double cutOff = scoreOf(result.metrics, "hit_limit").value_or(0); cutOff > 0) {
            text += fmt::format(", {} cut off", countOf(std::llround(cutOff), "output"));
        }
        return text;
    }

    StartEvent m_run;
    MetricInfo m_metric;
    std::vector<StoryEntry> m_story;
    std::optional<double> m_best;
    std::optional<std::int64_t> m_evaluatedStep; ///< set while the last entry is an evaluation
};

} // namespace

std::vector<StoryEntry> storyOf(const RunHistory& history)
{
    return Narrator(history).tell(history.milestones());
}

std::string titleInSentence(const MetricInfo& metric)
{
    std::string title(metric.title);
    if (title.size() > 1 && std::islower(static_cast<unsigned char>(title[1])) != 0) {
        title[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(title[0])));
    }
    return title;
}

std::string titleOf(RunStatus status)
{
    std::string title(nameOf(status));
    title.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(title.front())));
    return title;
}

std::string checkpointName(std::int64_t step)
{
    return fmt::format("step-{}", step);
}

std::string describeEvaluating(const PhaseEvent& phase)
{
    const std::string done = fmt::format("{} of {}", formatCount(phase.done), formatCount(phase.total));
    return phase.secondsLeft ? fmt::format("{}, {} left", done, formatDuration(*phase.secondsLeft)) : done;
}

double secondsLeftOf(double atLastStep, const PhaseEvent& phase)
{
    return std::max(atLastStep, phase.secondsLeft.value_or(0));
}

std::string formatClock(double seconds)
{
    const std::int64_t whole = std::llround(std::max(seconds, 0.0));
    if (whole < 3600) {
        return fmt::format("{}:{:02}", whole / 60, whole % 60);
    }
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

} // namespace headroom
