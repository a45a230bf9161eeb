#pragma once

#include "audio/Decoder.h"
#include "data/parquet/RowFinder.h"

#include <cstdint>
#include <filesystem>
#include <string>

namespace headroom {

/// One row's sound or picture: its bytes, or the file that holds them. Throws BadInput that names the row if it is at
/// fault.
class RowSound {
public:
    /// Fetches the file that a remote row names. `content` is what messages call it.
    RowSound(const Entry& entry, const SoundGroup& group, const UnpackedGroup& unpacked, const Job& job,
             std::string_view content = "sound");

    AudioInfo probe() const;
    Waveform decode(const DecodeRequest& request) const;
    std::string bytes() &&;
    /// Never 0.
    std::uint64_t digest() const;

private:
    template <typename Work>
    auto withFile(const Work& work) const;

    std::string m_name;
    std::string_view m_content;
    std::string m_bytes;
    std::filesystem::path m_file; ///< empty if the bytes are here
};

} // namespace headroom
