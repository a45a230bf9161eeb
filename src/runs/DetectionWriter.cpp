#include "runs/DetectionWriter.h"

#include "audio/Decoder.h"
#include "formats/AtomicWrite.h"
#include "runs/Destination.h"

#include <algorithm>
#include <set>

namespace fs = std::filesystem;

namespace headroom {

RecordingDetections blankDetections(const std::string& file)
{
    const AudioInfo audio = probeAudio(file);
    return {.file = file, .sampleRate = audio.sampleRate, .seconds = audio.seconds()};
}

void addDetections(RecordingDetections& recording, const Prediction& prediction)
{
    const auto [start, end] = prediction.window.value_or(std::pair(0.0, recording.seconds));
    recording.multiLabel = prediction.multiLabel;
    for (const auto& [label, probability] : prediction.detected) {
        recording.add({.start = start, .end = end, .label = label, .probability = probability});
    }
}

DetectionWriter::DetectionWriter(Request request, const Options& options, std::span<const fs::path> inputs)
    : m_request(std::move(request))
    , m_channel(options.optionalInteger("channel").value_or(0))
{
    const std::string& format = m_request.format;
    const fs::path& target = m_request.target;
    if (format != "csv" && format != "raven" && format != "audacity") {
        throw badInput("--format must be one of csv, raven, audacity, not \"{}\".", format);
    }
    if (target.empty()) {
        throw badInput("Detections need --to, the path to write them to.");
    }
    std::error_code absent;
    const bool namesFolder = !target.has_filename() || fs::is_directory(target, absent);
    m_toFolder = format != "csv" && (namesFolder || inputs.size() > 1 || fs::is_directory(inputs.front(), absent));
    if (m_toFolder && !namesFolder && fs::exists(target, absent)) {
        throw badInput("The {} format takes a file for each recording, so --to must be a folder, but {} is a file.",
                       format, target.string());
    }
    if (!m_toFolder && namesFolder) {
        throw badInput("--to must be a file for the csv format, but {} is a folder.", target.string());
    }
    if (!m_toFolder) {
        requireWritable(target);
    } else if (!m_request.overwrite && !isVacant(target)) {
        throw badInput("{} is not empty. Choose another folder, or add --overwrite.", target.string());
    }
}

void DetectionWriter::add(const Prediction& prediction)
{
    if (m_recordings.empty() || m_recordings.back().file != prediction.input) {
        add(blankDetections(prediction.input));
    }
    addDetections(m_recordings.back(), prediction);
}

void DetectionWriter::add(RecordingDetections recording)
{
    m_recordings.push_back(std::move(recording));
}

std::int64_t DetectionWriter::write()
{
    std::ranges::transform(m_recordings, m_recordings.begin(), &RecordingDetections::withoutEdges);
    const fs::path target = resolved(m_request.target);
    makeFolders(m_toFolder ? target : target.parent_path());
    if (m_request.format == "csv") {
        requireWritable(target);
        writeFileAtomically(target, detectionsAsCsv(m_recordings));
    } else {
        const std::vector<fs::path> files = m_toFolder ? fileForEachRecording() : std::vector<fs::path>{target};
        for (std::size_t i = 0; i < std::min(files.size(), m_recordings.size()); ++i) {
            requireWritable(files[i]);
            writeFileAtomically(files[i], textFor(m_recordings[i]));
        }
    }
    std::int64_t count = 0;
    for (const RecordingDetections& recording : m_recordings) {
        count += std::ssize(recording.detections);
    }
    return count;
}

void DetectionWriter::requireWritable(const fs::path& file) const
{
    if (isVacant(file)) {
        return;
    }
    if (hasAudioExtension(file)) {
        throw badInput("{} is a recording, and Headroom never writes over one.", file.string());
    }
    if (!m_request.overwrite) {
        throw badInput("{} exists already. Choose another path, or add --overwrite.", file.string());
    }
}

std::string DetectionWriter::textFor(const RecordingDetections& recording) const
{
    return m_request.format == "raven" ? detectionsAsRavenTable(recording, m_channel)
                                       : detectionsAsAudacityLabels(recording);
}

std::vector<fs::path> DetectionWriter::fileForEachRecording() const
{
    const std::string_view suffix = m_request.format == "raven" ? ".selections.txt" : ".labels.txt";
    std::vector<fs::path> files;
    std::set<std::string> taken;
    for (const RecordingDetections& recording : m_recordings) {
        const std::string stem = fs::path(recording.file).stem().string();
        std::string name = stem;
        for (int number = 2; !taken.insert(name).second; ++number) {
            name = fmt::format("{}-{}", stem, number);
        }
        files.push_back(m_request.target / fmt::format("{}{}", name, suffix));
    }
    return files;
}

} // namespace headroom
