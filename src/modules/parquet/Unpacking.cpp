#include "modules/parquet/Unpacking.h"

#include "core/Error.h"
#include "modules/parquet/Decompression.h"
#include "modules/parquet/PageFormat.h"

#include <algorithm>
#include <bit>

namespace headroom {
namespace {

/// A dictionary page, read only as far as the rows have referred to it.
struct Dictionary {
    std::unique_ptr<FileStream> file;
    std::unique_ptr<SliceStream> stored;
    std::unique_ptr<ByteStream> values;
    std::int64_t size = 0;
    std::vector<ValueExtent> extents;
};

class Unpacker {
public:
    Unpacker(const ByteRange& file, const ColumnChunk& chunk, const ByteSink& sink, std::vector<ValueExtent>& extents)
        : m_file(file)
        , m_chunk(chunk)
        , m_sink(sink)
        , m_extents(extents)
        , m_pages(std::make_unique<FileStream>(file, chunk.start, chunk.end))
    {
    }

    void run(std::int64_t rows)
    {
        while (std::ssize(m_extents) < rows) {
            const ShardPageHeader header = readPageHeader(*m_pages);
            const std::int64_t end = m_pages->position() + header.storedBytes;
            if (header.type == ShardPageHeader::Type::Dictionary) {
                setDictionaryAside(header, end);
                continue;
            }
            if (header.type != ShardPageHeader::Type::Other) {
                readDataPage(header, std::min(header.values, rows - std::ssize(m_extents)));
            }
            m_pages->seek(end);
        }
    }

private:
    void setDictionaryAside(const ShardPageHeader& header, std::int64_t end)
    {
        if (m_dictionary.file) {
            throw badInput("a column has two dictionaries");
        }
        // Each value takes memory, and a codec packs billions of empty ones into a few bytes. Real ones all differ.
        if (header.values > m_file.size) {
            throw badInput("a dictionary claims more values than the file has bytes");
        }
        m_dictionary.file = std::exchange(m_pages, std::make_unique<FileStream>(m_file, end, m_chunk.end));
        m_dictionary.file->endAt(end);
        m_dictionary.stored = std::make_unique<SliceStream>(*m_dictionary.file, header.storedBytes);
        m_dictionary.values = decompressed(*m_dictionary.stored, m_chunk.codec);
        m_dictionary.size = header.values;
    }

    void readDataPage(const ShardPageHeader& header, std::int64_t rows)
    {
        SliceStream stored(*m_pages, header.storedBytes);
        const auto body = decompressed(stored, header.isCompressed ? m_chunk.codec : arrow::Compression::UNCOMPRESSED);
        const std::vector<std::uint32_t> levels =
            header.type == ShardPageHeader::Type::DataV2
                ? readLevels(stored, header.levelBytes, rows)
                : readLevels(*body, m_chunk.presentLevel == 0 ? 0 : body->littleEndian(4), rows);
        const std::int64_t present = std::ranges::count(levels, m_chunk.presentLevel);

        std::vector<std::uint32_t> places;
        if (header.usesDictionary && present > 0) {
            const int width = body->byte();
            places = readRuns(*body, width, present);
        }
        auto place = places.begin();
        for (const std::uint32_t level : levels) {
            if (level != m_chunk.presentLevel) {
                m_extents.emplace_back();
            } else {
                m_extents.push_back(header.usesDictionary ? dictionaryValue(*place++) : copyValue(*body));
            }
        }
    }

    std::vector<std::uint32_t> readLevels(ByteStream& stream, std::uint64_t bytes, std::int64_t rows) const
    {
        SliceStream runs(stream, bytes);
        std::vector<std::uint32_t> levels = m_chunk.presentLevel == 0
                                                ? std::vector<std::uint32_t>(rows)
                                                : readRuns(runs, std::bit_width(m_chunk.presentLevel), rows);
        runs.finish();
        return levels;
    }

    ValueExtent dictionaryValue(std::int64_t place)
    {
        if (place >= m_dictionary.size) {
            throw badInput("a row refers to a value that its dictionary lacks");
        }
        while (std::ssize(m_dictionary.extents) <= place) {
            m_dictionary.extents.push_back(copyValue(*m_dictionary.values));
        }
        return m_dictionary.extents[place];
    }

    ValueExtent copyValue(ByteStream& values)
    {
        const ValueExtent extent{.offset = m_unpacked, .size = static_cast<std::int64_t>(values.littleEndian(4))};
        if (extent.size > m_chunk.unpackedBytes - m_unpacked) {
            throw badInput("a value is larger than its column");
        }
        for (std::uint64_t left = extent.size; left > 0;) {
            const auto piece = values.next(left);
            m_sink(piece);
            left -= piece.size();
        }
        m_unpacked += extent.size;
        return extent;
    }

    const ByteRange& m_file;
    const ColumnChunk& m_chunk;
    const ByteSink& m_sink;
    std::vector<ValueExtent>& m_extents;
    std::unique_ptr<FileStream> m_pages;
    Dictionary m_dictionary;
    std::int64_t m_unpacked = 0;
};

} // namespace

void unpackChunk(const ByteRange& file, const ColumnChunk& chunk, std::int64_t rows, const ByteSink& sink,
                 std::vector<ValueExtent>& extents)
{
    Unpacker(file, chunk, sink, extents).run(rows);
}

} // namespace headroom
