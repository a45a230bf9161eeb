#include "data/texts/TextFile.h"

#include "core/Error.h"
#include "formats/AtomicWrite.h"
#include "system/Folders.h"

#include <array>
#include <bit>

namespace fs = std::filesystem;

namespace headroom {
namespace {

static_assert(std::endian::native == std::endian::little);

using Sizes = std::array<std::uint32_t, 2>;

constexpr std::size_t PendingBytes = std::size_t{256} * 1024;

class TextFile final : public TextStore {
public:
    explicit TextFile(File file)
        : m_file(std::move(file))
        , m_size(m_file.size())
    {
    }

    Texts at(std::int64_t place) const override
    {
        Sizes sizes{};
        const std::int64_t start = place + std::int64_t{sizeof sizes};
        requireWithin(place, start);
        m_file.readAt(place, std::as_writable_bytes(std::span(sizes)));
        requireWithin(start, start + sizes[0] + sizes[1]);
        return {.input = read(start, sizes[0]), .target = read(start + sizes[0], sizes[1])};
    }

private:
    void requireWithin(std::int64_t from, std::int64_t to) const
    {
        if (from < 0 || to > m_size) {
            throw badInput("{} is damaged: it has no text at byte {}.", m_file.path().string(), from);
        }
    }

    std::string read(std::int64_t start, std::size_t size) const
    {
        std::string text(size, '\0');
        m_file.readAt(start, std::as_writable_bytes(std::span(text)));
        return text;
    }

    File m_file;
    std::int64_t m_size;
};

/// The system's temporary folder is the last resort, as it may be held in memory.
File namelessFile()
{
    try {
        createFolder(cacheFolder());
        return File::temporary(cacheFolder());
    } catch (const Error&) {
        return File::temporary(environmentVariable("TMPDIR").value_or("/tmp"));
    }
}

} // namespace

TextFileWriter::TextFileWriter()
    : m_file(namelessFile())
{
}

TextFileWriter::TextFileWriter(File file)
    : m_file(std::move(file))
{
}

std::int64_t TextFileWriter::add(const Texts& texts)
{
    const std::int64_t place = bytes();
    const Sizes sizes{static_cast<std::uint32_t>(texts.input.size()), static_cast<std::uint32_t>(texts.target.size())};
    const auto header = std::bit_cast<std::array<char, sizeof sizes>>(sizes);
    m_pending.append(header.data(), header.size()).append(texts.input).append(texts.target);
    if (m_pending.size() >= PendingBytes) {
        flush();
    }
    return place;
}

std::shared_ptr<const TextStore> TextFileWriter::intoStore() &&
{
    flush();
    return std::make_shared<TextFile>(std::move(m_file));
}

void TextFileWriter::sync()
{
    flush();
    m_file.sync();
}

void TextFileWriter::flush()
{
    m_file.append(std::as_bytes(std::span(m_pending)));
    m_written += std::ssize(m_pending);
    m_pending.clear();
}

std::shared_ptr<const TextStore> openTextFile(const fs::path& file, std::int64_t bytes)
{
    File input(file, File::Mode::Read);
    if (input.size() != bytes) {
        throw badInput("{} is damaged: expected {} bytes, found {}.", file.string(), bytes, input.size());
    }
    return std::make_shared<TextFile>(std::move(input));
}

} // namespace headroom
