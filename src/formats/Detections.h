#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace headroom {

/// A stretch of a recording in which one class was heard.
struct Detection {
    double start = 0; ///< seconds
    double end = 0;
    std::string label;
    double probability = 0; ///< the highest of its windows

    bool operator==(const Detection&) const = default;
};

struct RecordingDetections {
    std::string file;
    int sampleRate = 0; ///< Hz
    double seconds = 0;
    bool multiLabel = false;
    std::vector<Detection> detections;

    /// Joins `window` to a detection of its label that it overlaps or touches. Windows come by rising start.
    void add(const Detection& window);
    /// A window that holds only the start or the end of a call is often taken for another class. So unless a window may
    /// have several labels, this drops a detection that lies half or more under one end of a longer one.
    RecordingDetections withoutEdges() const;
};

struct LabelCount {
    std::string label;
    std::int64_t count = 0;
};

/// The commonest first.
std::vector<LabelCount> countByLabel(std::span<const Detection> detections);

/// One table for any number of recordings. No cell can be taken for a formula by a spreadsheet.
std::string detectionsAsCsv(std::span<const RecordingDetections> recordings);
/// A Raven selection table, whose boxes span all of the recording's frequencies. `channel` counts from 0.
std::string detectionsAsRavenTable(const RecordingDetections& recording, std::int64_t channel);
std::string detectionsAsAudacityLabels(const RecordingDetections& recording);

} // namespace headroom
