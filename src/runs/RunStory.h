#pragma once

#include "core/Job.h"
#include "runs/RunHistory.h"

#include <cstdint>
#include <string>
#include <vector>

namespace headroom {

struct StoryEntry {
    double time = 0;
    Notice notice;
    bool newBest = false;

    bool operator==(const StoryEntry&) const = default;
};

/// What happened in a run, in plain words, oldest first. A checkpoint joins the evaluation of its step.
std::vector<StoryEntry> storyOf(const RunHistory& history);

/// "accuracy" and "macro F1", but "ROC AUC".
std::string titleInSentence(const MetricInfo& metric);

/// "Finished".
std::string titleOf(RunStatus status);

/// "step-80".
std::string checkpointName(std::int64_t step);

/// How far an evaluation of known size has come: "120 of 640, 41 s left".
std::string describeEvaluating(const PhaseEvent& phase);

/// A run's time left is told at each step, so an evaluation that began since may know better.
double secondsLeftOf(double atLastStep, const PhaseEvent& phase);

/// "0:07", "4:05", "1:02:03".
std::string formatClock(double seconds);

} // namespace headroom
