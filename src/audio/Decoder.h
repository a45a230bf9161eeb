#pragma once

#include "audio/Waveform.h"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace headroom {

struct AudioInfo {
    int sampleRate = 0; ///< Hz
    int channels = 0;
    std::int64_t frames = 0; ///< as many as decoding gives; counted where the header cannot be trusted
    bool truncated = false;  ///< the file ends before its header says it does

    double seconds() const { return sampleRate > 0 ? static_cast<double>(frames) / sampleRate : 0; }
};

struct DecodeRequest {
    int sampleRate = 0;         ///< Hz; 0 keeps the file's
    std::optional<int> channel; ///< from 0; nothing averages them all
    double startSeconds = 0;
    std::optional<double> seconds; ///< at most this much
};

/// Whether the name ends as a sound file's does, in any letter case. That includes formats which cannot be decoded, so
/// that they are reported instead of overlooked.
bool hasAudioExtension(const std::filesystem::path& file);

/// Both throw BadInput that names the file and the cause, also if it holds no samples. Safe from any thread.
/// A file that breaks off gives what came before. NaN and infinite samples become silence.
AudioInfo probeAudio(const std::filesystem::path& file);
Waveform decodeAudio(const std::filesystem::path& file, const DecodeRequest& request = {});

/// The same for a sound file's bytes. Messages call it `name`.
AudioInfo probeAudio(std::span<const std::byte> bytes, const std::string& name);
Waveform decodeAudio(std::span<const std::byte> bytes, const std::string& name, const DecodeRequest& request = {});

Waveform resample(const Waveform& waveform, int sampleRate);

} // namespace headroom
