#pragma once

#include "core/Engine.h"
#include "formats/Detections.h"

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace headroom {

/// What a model made of one input.
struct TrialResult {
    Prediction prediction;                            ///< with only the likeliest few of its scores
    std::shared_ptr<const RecordingDetections> found; ///< in place of scores, for a recording that was searched

    bool wasRead() const { return prediction.error.empty(); }
    /// Also true of a recording that broke off.
    bool hasFindings() const { return wasRead() || found; }
    /// The likeliest class, or with several labels an example, those that reach their thresholds.
    std::span<const std::pair<std::string, double>> verdict() const;
};

/// What a trial settles before its first prediction.
struct TrialSetup {
    std::optional<double> hopSeconds; ///< if recordings are searched
    std::optional<int> channel;       ///< that the model hears
    std::vector<std::string> classes; ///< of a mask's values
};

/// Gathers predictions on the engine's thread, for another to take now and then. A recording's windows are folded into
/// its detections as they come, and none is kept.
class TrialLog {
public:
    struct News {
        std::size_t first = 0; ///< the place of `results` among all. A recording that has grown comes again.
        std::vector<TrialResult> results;
        std::optional<TrialSetup> setup;
        std::optional<Progress> progress; ///< nothing until the engine has begun
        std::vector<Notice> notices;
    };

    void begin(TrialSetup setup);
    void add(const Prediction& prediction);
    void report(const Progress& progress);
    void notify(const Notice& notice);

    /// What has happened since the last call, and the latest progress.
    News take();

private:
    void addWindow(const Prediction& prediction);
    /// These two need the lock.
    TrialResult& lastResult();
    void publishRecording();

    std::mutex m_mutex;
    News m_news;
    std::optional<RecordingDetections> m_recording; ///< the last result's, while windows may follow
    bool m_grown = false;
};

} // namespace headroom
