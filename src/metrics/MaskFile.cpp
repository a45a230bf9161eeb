#include "metrics/MaskFile.h"

#include "image/ImageFile.h"
#include "image/Palette.h"
#include "image/Resize.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace headroom {
namespace {

using Magic = std::array<char, 8>;

constexpr Magic MasksMagic = {'H', 'R', 'M', 'A', 'S', 'K', 'S', '\n'};
constexpr std::int32_t Version = 1;
constexpr std::int32_t MostClasses = std::numeric_limits<PixelLabel>::max() + 1;
constexpr double NoScore = std::numeric_limits<double>::quiet_NaN();

struct Header {
    Magic magic = MasksMagic;
    std::int32_t version = Version;
    std::int32_t classes = 0;
};

struct RecordStart {
    std::int64_t row = 0;
    ImageSize size;
    double meanIou = 0;
    double accuracy = 0;
    std::int64_t idBytes = 0;
    std::int64_t truthBytes = 0;
    std::int64_t predictedBytes = 0;
};

struct Footer {
    std::int64_t records = 0;
    std::int64_t cells = 0;
    Magic magic = MasksMagic;
};

template <typename Value>
constexpr std::int64_t BytesOf = sizeof(Value);

template <typename Value>
void appendValue(File& file, const Value& value)
{
    file.append(std::as_bytes(std::span(&value, 1)));
}

template <typename Value>
std::vector<Value> valuesAt(const File& file, std::int64_t offset, std::int64_t count)
{
    std::vector<Value> values(count);
    file.readAt(offset, std::as_writable_bytes(std::span(values)));
    return values;
}

std::optional<double> definedScore(double score)
{
    return std::isnan(score) ? std::nullopt : std::optional(score);
}

} // namespace

MaskWriter::MaskWriter(const std::filesystem::path& file, int classes)
    : m_file(file, File::Mode::Replace)
    , m_colours(classColours(classes))
{
    appendValue(m_file, Header{.classes = classes});
}

void MaskWriter::add(const ScoredImage& image, const Mask& truth, const Mask& predicted)
{
    const ImageSize stored = fittedWithin(image.size, StoredMaskSide);
    const std::string truthPng = encodeMask(resized(truth, stored), m_colours);
    const std::string predictedPng = encodeMask(resized(predicted, stored), m_colours);
    appendValue(m_file, RecordStart{.row = image.row,
                                    .size = image.size,
                                    .meanIou = image.meanIou.value_or(NoScore),
                                    .accuracy = image.accuracy.value_or(NoScore),
                                    .idBytes = std::ssize(image.id),
                                    .truthBytes = std::ssize(truthPng),
                                    .predictedBytes = std::ssize(predictedPng)});
    for (const std::string* part : {&image.id, &truthPng, &predictedPng}) {
        m_file.append(std::as_bytes(std::span(*part)));
    }
    ++m_records;
}

void MaskWriter::add(const MaskReader& part)
{
    constexpr std::int64_t Block = std::int64_t{1} << 20;
    for (std::int64_t offset = BytesOf<Header>; offset < part.m_recordsEnd; offset += Block) {
        m_file.append(valuesAt<std::byte>(part.m_file, offset, std::min(Block, part.m_recordsEnd - offset)));
    }
    m_records += part.size();
}

void MaskWriter::finish(const ConfusionMatrix& matrix)
{
    Footer footer{.records = m_records};
    std::vector<PixelCell> row;
    for (int truth = 0; truth < matrix.classes(); ++truth) {
        row.clear();
        std::int64_t rest = matrix.scoresOf(truth).support;
        for (int predicted = 0; rest > 0; ++predicted) {
            if (const std::int64_t pixels = matrix.count(truth, predicted); pixels > 0) {
                row.push_back({.truth = truth, .predicted = predicted, .pixels = pixels});
                rest -= pixels;
            }
        }
        m_file.append(std::as_bytes(std::span(row)));
        footer.cells += std::ssize(row);
    }
    appendValue(m_file, footer);
    m_file.sync();
}

/// A record's start, and the offsets of what follows it.
struct MaskReader::Record {
    RecordStart start;
    std::int64_t id = 0;
    std::int64_t truth = 0;
    std::int64_t predicted = 0;
    std::int64_t end = 0;
};

MaskReader::MaskReader(const std::filesystem::path& file)
    : m_file(file, File::Mode::Read)
{
    const std::int64_t bytes = m_file.size();
    const Header header = bytes >= BytesOf<Header> ? valuesAt<Header>(m_file, 0, 1).front() : Header{.magic = {}};
    if (header.magic != MasksMagic) {
        throw badInput("{} is not a file of Headroom's masks.", file.string());
    }
    if (header.version != Version) {
        throw badInput("{} holds masks in format {}, and this version of Headroom reads format {}.", file.string(),
                       header.version, Version);
    }
    const std::int64_t body = bytes - BytesOf<Header> - BytesOf<Footer>;
    if (body < 0 || header.classes < 1 || header.classes > MostClasses) {
        throw damaged();
    }
    const Footer footer = valuesAt<Footer>(m_file, bytes - BytesOf<Footer>, 1).front();
    if (footer.magic != MasksMagic || footer.cells < 0 || footer.cells > body / BytesOf<PixelCell> ||
        footer.records < 0 || footer.records > body / BytesOf<RecordStart>) {
        throw damaged();
    }
    m_classes = header.classes;
    m_records = footer.records;
    m_cells = footer.cells;
    m_recordsEnd = BytesOf<Header> + body - m_cells * BytesOf<PixelCell>;
}

void MaskReader::forEach(const std::function<void(ScoredImage)>& visit) const
{
    std::int64_t offset = BytesOf<Header>;
    for (std::int64_t index = 0; index < m_records; ++index) {
        const Record record = recordAt(offset);
        const std::vector<char> id = valuesAt<char>(m_file, record.id, record.start.idBytes);
        visit({.row = record.start.row,
               .id = std::string(id.begin(), id.end()),
               .size = record.start.size,
               .meanIou = definedScore(record.start.meanIou),
               .accuracy = definedScore(record.start.accuracy),
               .offset = offset});
        offset = record.end;
    }
    if (offset != m_recordsEnd) {
        throw damaged();
    }
}

StoredMasks MaskReader::masksOf(const ScoredImage& image) const
{
    const Record record = recordAt(image.offset);
    const ImageSize size = fittedWithin(record.start.size, StoredMaskSide);
    return {.truth = maskAt(record.truth, record.start.truthBytes, size),
            .predicted = maskAt(record.predicted, record.start.predictedBytes, size)};
}

std::vector<PixelCell> MaskReader::cells() const
{
    std::vector<PixelCell> all = valuesAt<PixelCell>(m_file, m_recordsEnd, m_cells);
    std::int64_t room = std::numeric_limits<std::int64_t>::max() / 2; // scores add a row's sum to a column's
    for (const PixelCell& cell : all) {
        if (std::min(cell.truth, cell.predicted) < 0 || std::max(cell.truth, cell.predicted) >= m_classes ||
            cell.pixels < 1 || cell.pixels > room) {
            throw damaged();
        }
        room -= cell.pixels;
    }
    return all;
}

MaskReader::Record MaskReader::recordAt(std::int64_t offset) const
{
    std::int64_t next = offset;
    const auto take = [&](std::int64_t bytes) {
        if (bytes < 0 || bytes > m_recordsEnd - next) {
            throw damaged();
        }
        next += bytes;
        return next - bytes;
    };
    const RecordStart start = valuesAt<RecordStart>(m_file, take(BytesOf<RecordStart>), 1).front();
    const auto isWild = [](double score) { return score < 0 || score > 1; };
    if (start.row < 0 || std::min(start.size.width, start.size.height) < 1 || isWild(start.meanIou) ||
        isWild(start.accuracy)) {
        throw damaged();
    }
    return {.start = start,
            .id = take(start.idBytes),
            .truth = take(start.truthBytes),
            .predicted = take(start.predictedBytes),
            .end = next};
}

Mask MaskReader::maskAt(std::int64_t offset, std::int64_t bytes, ImageSize size) const
{
    const std::vector<std::byte> png = valuesAt<std::byte>(m_file, offset, bytes);
    RawMask raw;
    try {
        raw = decodeMask(png, {});
    } catch (const Error&) {
        throw damaged(); // its advice is for a user's own files
    }
    const std::uint32_t ignored = raw.palette.empty() ? 0xFFFF : 0xFF;
    const auto isStray = [&](std::uint32_t value) {
        return value != ignored && std::cmp_greater_equal(value, m_classes);
    };
    if (raw.size != size || std::ranges::any_of(raw.values, isStray)) {
        throw damaged();
    }
    Mask mask{.size = size, .labels = std::vector<PixelLabel>(raw.values.size())};
    std::ranges::transform(raw.values, mask.labels.begin(), [ignored](std::uint32_t value) {
        return value == ignored ? IgnoredPixel : static_cast<PixelLabel>(value);
    });
    return mask;
}

Error MaskReader::damaged() const
{
    return badInput("The masks in {} are incomplete or damaged.", m_file.path().string());
}

} // namespace headroom
