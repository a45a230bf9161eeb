#pragma once

#include "core/Engine.h"
#include "core/Options.h"
#include "formats/Detections.h"

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace headroom {

/// With no detections yet. Throws BadInput if the file cannot be read.
RecordingDetections blankDetections(const std::string& file);
/// A prediction with no window spans the whole recording.
void addDetections(RecordingDetections& recording, const Prediction& prediction);

/// Gathers detections from predictions, and writes them where `predict --to` or the window says.
class DetectionWriter {
public:
    struct Request {
        std::string format; ///< "csv", "raven" or "audacity"
        std::filesystem::path target;
        bool overwrite = false;
    };

    /// Throws BadInput for a format or a target that would be refused later, so that no work is wasted.
    DetectionWriter(Request request, const Options& options, std::span<const std::filesystem::path> inputs);

    void add(const Prediction& prediction);
    void add(RecordingDetections recording);

    /// Returns how many detections there were.
    std::int64_t write();

private:
    void requireWritable(const std::filesystem::path& file) const;
    std::string textFor(const RecordingDetections& recording) const;
    std::vector<std::filesystem::path> fileForEachRecording() const;

    Request m_request;
    bool m_toFolder = false; ///< Raven and Audacity take a file for each recording
    std::int64_t m_channel;
    std::vector<RecordingDetections> m_recordings;
};

} // namespace headroom
