#include "metrics/OutputReader.h"

#include "core/Error.h"
#include "core/Json.h"
#include "core/Units.h"
#include "core/WholeNumbers.h"

#include <algorithm>

namespace headroom {
namespace {

constexpr std::int64_t BlockBytes = 1 << 18;
constexpr std::int64_t LongestHeader = 4096;
/// So that a file with no line breaks is never held whole.
constexpr std::int64_t LongestLine = 1 << 26;

Error damaged(const File& file, std::int64_t offset, std::string_view fault)
{
    return badInput("The outputs in {} are damaged: the line at byte {} {}. `headroom evaluate` can still score the "
                    "checkpoint.",
                    file.path().string(), formatCount(offset), fault);
}

} // namespace

OutputReader::OutputReader(const std::filesystem::path& file)
    : m_file(file, File::Mode::Read)
    , m_bytes(m_file.size())
{
    const std::string start = read({.bytes = LongestHeader});
    const std::size_t end = start.find('\n');
    const Json header = end == std::string::npos ? Json() : Json::parse(start.substr(0, end), nullptr, false);
    const Json version = memberOr(header, "outputs", Json());
    if (!version.is_number_integer()) {
        throw badInput("{} should hold a model's outputs, but does not start as such a file does.", file.string());
    }
    if (version != OutputFileVersion) {
        throw badInput("The outputs in {} are of version {}, and this release of Headroom reads {}. Open the run with "
                       "the release that wrote it.",
                       file.string(), toText(version), OutputFileVersion);
    }
    m_normalized = memberOr(header, "normalized", Json()) == true;
    m_headerBytes = static_cast<std::int64_t>(end) + 1;
}

void OutputReader::forEach(const std::function<void(const WrittenOutput&, Place)>& visit) const
{
    std::string pending; // the file from `offset` on, as far as it has been read
    for (std::int64_t offset = m_headerBytes; offset < m_bytes;) {
        if (offset + std::ssize(pending) == m_bytes || std::ssize(pending) > LongestLine) {
            throw damaged(m_file, offset, "does not end");
        }
        pending += read({.offset = offset + std::ssize(pending), .bytes = BlockBytes});
        std::string_view rest = pending;
        for (std::size_t end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
            const Place place{.offset = offset, .bytes = static_cast<std::int64_t>(end)};
            visit(parse(rest.substr(0, end), offset), place);
            offset += place.bytes + 1;
            rest.remove_prefix(end + 1);
        }
        pending.erase(0, pending.size() - rest.size());
    }
}

WrittenOutput OutputReader::at(Place place) const
{
    return parse(read(place), place.offset);
}

std::string OutputReader::read(Place place) const
{
    std::string text(static_cast<std::size_t>(std::min(place.bytes, m_bytes - place.offset)), '\0');
    m_file.readAt(place.offset, std::as_writable_bytes(std::span(text)));
    return text;
}

WrittenOutput OutputReader::parse(std::string_view line, std::int64_t offset) const
{
    try {
        const Json record = parseJson(line, {});
        return {.row = wholeNumber(record.at("row")),
                .id = record.at("id").get<std::string>(),
                .input = record.at("input").get<std::string>(),
                .reference = record.at("reference").get<std::string>(),
                .output = record.at("output").get<std::string>(),
                .hitLimit = record.at("hit_limit").get<bool>()};
    } catch (const Json::exception&) {
        throw damaged(m_file, offset, "is not an output");
    } catch (const Error&) {
        throw damaged(m_file, offset, "is not JSON");
    }
}

} // namespace headroom
