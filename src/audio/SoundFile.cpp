#include "audio/SoundFile.h"

#include "audio/JoinedDecoder.h"
#include "audio/Resampler.h"
#include "audio/SndfileDecoder.h"
#include "audio/SoundHeaders.h"
#include "core/Error.h"
#include "formats/GitLfs.h"
#include "system/File.h"
#include "system/Module.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace fs = std::filesystem;

namespace headroom {
namespace {

ByteRange bytesOf(const fs::path& path)
{
    // Before it is opened, which would block if it were a pipe.
    std::error_code error;
    const auto size = static_cast<std::int64_t>(fs::file_size(path, error));
    if (error) {
        throw badInput("{} cannot be read: {}.", path.string(), error.message());
    }
    return {.size = size,
            .readAt = [file = std::make_shared<File>(path, File::Mode::Read)](
                          std::int64_t offset, std::span<std::byte> into) { file->readAt(offset, into); }};
}

bool isLfsPointer(const ByteRange& bytes)
{
    if (bytes.size > LargestGitLfsPointer) {
        return false;
    }
    std::string text(bytes.size, '\0');
    bytes.readAt(0, std::as_writable_bytes(std::span(text)));
    return text.starts_with(GitLfsPointerStart);
}

Error refusal(const std::string& name, const ByteRange& bytes, const std::string& reason)
{
    constexpr std::array<std::string_view, 4> Headerless{".pcm", ".PCM", ".raw", ".RAW"};
    if (std::ranges::any_of(Headerless, [&](std::string_view extension) { return name.ends_with(extension); })) {
        return badInput("{} is headerless PCM: nothing in it gives its sample rate, channels or sample type. Convert "
                        "it to WAV with those that it was recorded with.",
                        name);
    }
    if (endsEarly(bytes)) {
        return badInput("{} is cut short, and what is left cannot be decoded. Copy or download it again.", name);
    }
    return badInput("{} cannot be decoded ({}). If it plays elsewhere, convert it to 16-bit WAV or FLAC.", name,
                    reason);
}

std::unique_ptr<SoundDecoder> openDecoder(const ByteRange& bytes, std::string& reason)
{
    if (std::unique_ptr<SoundDecoder> decoder = openWithSndfile(bytes, reason)) {
        return decoder;
    }
    static const auto& ffmpeg = loadModule<FfmpegModule>("ffmpeg");
    return ffmpeg.open(bytes, reason);
}

/// A float file can hold anything. The bound admits samples at an integer's scale, and keeps their power finite.
float sanitized(float sample)
{
    constexpr float Bound = 0x1p31F;
    return std::isfinite(sample) ? std::clamp(sample, -Bound, Bound) : 0.0F;
}

} // namespace

SoundFile::SoundFile(const fs::path& path)
    : m_name(path.string())
    , m_bytes(bytesOf(path))
{
    open();
}

SoundFile::SoundFile(std::span<const std::byte> bytes, std::string name)
    : m_name(std::move(name))
    , m_bytes{.size = std::ssize(bytes), .readAt = [bytes](std::int64_t offset, std::span<std::byte> into) {
                  std::ranges::copy(bytes.subspan(offset, into.size()), into.begin());
              }}
{
    open();
}

std::span<const float> SoundFile::read(std::optional<int> channel)
{
    const int width = channels();
    if (channel && (*channel < 0 || *channel >= width)) {
        throw badInput("{} has no channel {}: it has {}, counted from 0.", m_name, *channel, width);
    }
    if (width == 1) {
        return readChannels();
    }
    const std::span<float> chunk = m_decoder->read();
    const std::int64_t frames = std::ssize(chunk) / width;
    const int first = channel.value_or(0);
    const int count = channel ? 1 : width;
    for (std::int64_t frame = 0; frame < frames; ++frame) {
        float sum = 0;
        for (const float sample : chunk.subspan((frame * width) + first, count)) {
            sum += sanitized(sample);
        }
        chunk[frame] = sum / static_cast<float>(count);
    }
    return chunk.first(frames);
}

std::span<const float> SoundFile::readChannels()
{
    const std::span<float> chunk = m_decoder->read();
    std::ranges::transform(chunk, chunk.begin(), sanitized);
    return chunk;
}

AudioInfo SoundFile::measure()
{
    const std::int64_t frames = countFrames();
    return {.sampleRate = sampleRate(),
            .channels = channels(),
            .frames = frames,
            .truncated = frames < m_decoder->statedFrames() || endsEarly(m_bytes)};
}

void SoundFile::open()
{
    if (m_bytes.size == 0) {
        throw badInput("{} is an empty file.", m_name);
    }
    if (isLfsPointer(m_bytes)) {
        throw badInput("{} is a Git LFS pointer, not the sound itself. Fetch it with `git lfs pull`.", m_name);
    }
    std::string reason;
    const std::vector<ByteRange> parts = joinedParts(withFinishedHeader(m_bytes));
    m_decoder = parts.size() == 1 ? openDecoder(parts.front(), reason) : openJoined(parts, openDecoder, reason);
    m_bytes = parts.back();
    if (!m_decoder) {
        throw refusal(m_name, m_bytes, reason);
    }
    if (!isUsableSampleRate(sampleRate())) {
        throw badInput("{} claims a sample rate of {} Hz; expected {} to {}.", m_name, sampleRate(), MinSampleRate,
                       MaxSampleRate);
    }
}

} // namespace headroom
