#include "audio/JoinedDecoder.h"

#include <algorithm>

namespace headroom {
namespace {

class JoinedDecoder final : public SoundDecoder {
public:
    explicit JoinedDecoder(DecoderOpener opener)
        : m_open(opener)
    {
    }

    bool open(const std::vector<ByteRange>& parts, std::string& reason)
    {
        for (const ByteRange& part : parts) {
            const std::unique_ptr<SoundDecoder> decoder = m_open(part, reason);
            if (!decoder) {
                m_damaged = true;
                continue;
            }
            if (!m_parts.empty() && !matches(*decoder)) {
                reason = "It is several files joined, whose sample rates or channels differ";
                return false;
            }
            m_sampleRate = decoder->sampleRate();
            m_channels = decoder->channels();
            m_parts.push_back(part);
            m_starts.push_back(m_starts.back() + decoder->countFrames());
        }
        enter(0);
        return !m_parts.empty();
    }

    int sampleRate() const override { return m_sampleRate; }
    int channels() const override { return m_channels; }
    std::int64_t statedFrames() const override { return 0; }
    bool isDamaged() const override { return m_damaged || (m_decoder && m_decoder->isDamaged()); }
    std::int64_t countFrames() override { return m_starts.back(); }

    std::span<float> read() override
    {
        for (; m_decoder; enter(m_part + 1)) {
            if (const std::span<float> chunk = m_decoder->read(); !chunk.empty()) {
                return chunk;
            }
        }
        return {};
    }

    void seek(std::int64_t frame) override
    {
        enter(static_cast<std::size_t>(std::ranges::upper_bound(m_starts, frame) - m_starts.begin() - 1));
        if (m_decoder) {
            m_decoder->seek(frame - m_starts[m_part]);
        }
    }

private:
    bool matches(const SoundDecoder& part) const
    {
        return part.sampleRate() == m_sampleRate && part.channels() == m_channels;
    }

    /// If the file has changed meanwhile, the sound ends here.
    void enter(std::size_t part)
    {
        m_damaged = isDamaged();
        m_part = part;
        std::string ignored;
        m_decoder = part < m_parts.size() ? m_open(m_parts[part], ignored) : nullptr;
        if (m_decoder && !matches(*m_decoder)) {
            m_decoder.reset();
        }
    }

    DecoderOpener m_open;
    std::vector<ByteRange> m_parts;
    std::vector<std::int64_t> m_starts{0}; ///< each part's first frame, and then the end
    int m_sampleRate = 0;
    int m_channels = 0;
    std::size_t m_part = 0;
    std::unique_ptr<SoundDecoder> m_decoder; ///< of m_part; null at the end
    bool m_damaged = false;
};

} // namespace

std::unique_ptr<SoundDecoder> openJoined(const std::vector<ByteRange>& parts, DecoderOpener open, std::string& reason)
{
    auto decoder = std::make_unique<JoinedDecoder>(open);
    return decoder->open(parts, reason) ? std::move(decoder) : nullptr;
}

} // namespace headroom
