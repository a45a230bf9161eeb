#include "formats/Detections.h"

#include "formats/Cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace headroom {
namespace {

constexpr double Rounding = 1e-4; // seconds

bool isEdgeOf(const Detection& edge, const Detection& call)
{
    const double length = edge.end - edge.start;
    const double shared = std::min(edge.end, call.end) - std::max(edge.start, call.start);
    // One that lies wholly under another is a short sound within a long one.
    return call.end - call.start > length + Rounding && shared > (length / 2) - Rounding && shared < length - Rounding;
}

/// Neither Raven nor Audacity has a way to quote a tab or a line break.
std::string tabCell(std::string text)
{
    std::ranges::replace_if(text, [](char c) { return c == '\t' || c == '\r' || c == '\n'; }, ' ');
    return text;
}

} // namespace

void RecordingDetections::add(const Detection& window)
{
    auto newestFirst = detections | std::views::reverse;
    const auto earlier = std::ranges::find(newestFirst, window.label, &Detection::label);
    if (earlier == newestFirst.end() || window.start > earlier->end + Rounding) {
        detections.push_back(window);
        return;
    }
    earlier->end = std::max(earlier->end, window.end);
    earlier->probability = std::max(earlier->probability, window.probability);
}

RecordingDetections RecordingDetections::withoutEdges() const
{
    RecordingDetections kept = *this;
    if (multiLabel) {
        return kept;
    }
    std::vector<bool> isEdge(detections.size());
    for (std::size_t one = 0; one < detections.size(); ++one) {
        for (std::size_t later = one + 1; later < detections.size() && detections[later].start < detections[one].end;
             ++later) {
            isEdge[one] = isEdge[one] || isEdgeOf(detections[one], detections[later]);
            isEdge[later] = isEdge[later] || isEdgeOf(detections[later], detections[one]);
        }
    }
    kept.detections.clear();
    for (std::size_t index = 0; index < detections.size(); ++index) {
        if (!isEdge[index]) {
            kept.detections.push_back(detections[index]);
        }
    }
    return kept;
}

std::vector<LabelCount> countByLabel(std::span<const Detection> detections)
{
    std::map<std::string_view, std::int64_t> byName;
    for (const Detection& detection : detections) {
        ++byName[detection.label];
    }
    std::vector<LabelCount> counts;
    counts.reserve(byName.size());
    for (const auto& [label, count] : byName) {
        counts.push_back({.label = std::string(label), .count = count});
    }
    std::ranges::stable_sort(counts, std::greater(), &LabelCount::count);
    return counts;
}

std::string detectionsAsCsv(std::span<const RecordingDetections> recordings)
{
    std::string table = "file,start,end,label,probability\n";
    for (const RecordingDetections& recording : recordings) {
        for (const Detection& detection : recording.detections) {
            table += fmt::format("{},{:.3f},{:.3f},{},{:.4f}\n", csvCell(recording.file), detection.start,
                                 detection.end, csvCell(detection.label), detection.probability);
        }
    }
    return table;
}

std::string detectionsAsRavenTable(const RecordingDetections& recording, std::int64_t channel)
{
    std::string table = "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tHigh Freq (Hz)\t"
                        "Annotation\tScore\n";
    std::int64_t selection = 0;
    for (const Detection& detection : recording.detections) {
        table += fmt::format("{}\tSpectrogram 1\t{}\t{:.3f}\t{:.3f}\t0\t{}\t{}\t{:.4f}\n", ++selection, channel + 1,
                             detection.start, detection.end, recording.sampleRate / 2,
                             tabCell(asInertText(detection.label)), detection.probability);
    }
    return table;
}

std::string detectionsAsAudacityLabels(const RecordingDetections& recording)
{
    std::string labels;
    for (const Detection& detection : recording.detections) {
        labels += fmt::format("{:.6f}\t{:.6f}\t{}\n", detection.start, detection.end, tabCell(detection.label));
    }
    return labels;
}

} // namespace headroom
