#include "data/tables/TableText.h"

#include "core/Error.h"
#include "core/Units.h"
#include "data/Names.h"
#include "formats/GitLfs.h"
#include "system/File.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <utility>
#include <vector>

namespace headroom {
namespace {

constexpr std::int64_t LargestTableBytes = std::int64_t{1} << 30U;
constexpr const char* Legacy = "windows-1252";
constexpr std::string_view ByteOrderMark = "\xEF\xBB\xBF";

/// ICU works on a copy in UTF-16, so it is given a little at a time. No accent belongs to what is before a comma or a
/// line end.
std::vector<std::string_view> piecesOf(std::string_view text)
{
    constexpr std::size_t PieceBytes = std::size_t{64} * 1024;
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        pieces.push_back(text.substr(0, text.find_first_of(",\r\n", PieceBytes)));
        text.remove_prefix(pieces.back().size());
    }
    return pieces;
}

/// The one that its first bytes give away; null if they do not.
const char* markedEncodingOf(const std::string& bytes)
{
    UErrorCode status = U_ZERO_ERROR;
    const std::string_view start = std::string_view(bytes).substr(0, 4);
    const char* marked =
        ucnv_detectUnicodeSignature(bytes.data(), static_cast<std::int32_t>(start.size()), nullptr, &status);
    if (marked != nullptr && std::string_view(marked) != "UTF-7") {
        return marked;
    }
    if (start.size() == 4 && std::ranges::count(start, '\0') == 2) {
        return start.front() == '\0' ? "UTF-16BE" : "UTF-16LE";
    }
    return nullptr;
}

/// Also drops a byte order mark. `encoding` is null for UTF-8.
void decode(std::string& bytes, const char* encoding)
{
    if (encoding != nullptr && std::string_view(encoding) != "UTF-8") {
        const icu::UnicodeString decoded(bytes.data(), static_cast<std::int32_t>(bytes.size()), encoding);
        bytes.clear();
        decoded.toUTF8String(bytes);
    }
    bytes.erase(0, bytes.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0);
}

bool isAllUtf8(std::string_view bytes)
{
    return std::ranges::all_of(piecesOf(bytes), isUtf8);
}

bool isBinary(const std::string& bytes)
{
    return markedEncodingOf(bytes) == nullptr && std::ranges::count(bytes, '\0') * 1'000 > std::ssize(bytes);
}

void compose(std::string& text)
{
    if (std::ranges::all_of(piecesOf(text), [](std::string_view piece) { return composed(piece) == piece; })) {
        return;
    }
    std::string result;
    result.reserve(text.size());
    for (const std::string_view piece : piecesOf(text)) {
        result += composed(piece);
    }
    text = std::move(result);
}

void unifyLineEnds(std::string& text)
{
    std::size_t kept = 0;
    char previous = 0;
    for (const char byte : text) {
        if (byte != '\0' && (byte != '\n' || previous != '\r')) {
            text[kept++] = byte == '\r' ? '\n' : byte;
        }
        previous = byte;
    }
    text.resize(kept);
}

std::string readBytes(const std::filesystem::path& file)
{
    const File input(file, File::Mode::Read);
    if (input.size() > LargestTableBytes) {
        throw badInput(
            "{} holds {}. Expected a table of at most {}: split it, or drop the columns that are not needed.",
            file.string(), formatBytes(input.size()), formatBytes(LargestTableBytes));
    }
    if (isGitLfsPointer(file)) {
        throw badInput("{} is a Git LFS pointer, not the table itself. Fetch it with git lfs pull.", file.string());
    }
    std::string bytes(static_cast<std::size_t>(input.size()), '\0');
    input.readAt(0, std::as_writable_bytes(std::span(bytes)));
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0")) {
        throw badInput("{} is a workbook or a zip archive, not text. Save it as CSV.", file.string());
    }
    return bytes;
}

/// Among line feeds, a lone carriage return is no line end, and would put aligned files out of step.
void blankLoneReturns(std::string& text)
{
    for (std::size_t place = 0; (place = text.find('\r', place)) != std::string::npos; ++place) {
        text[place] = place + 1 < text.size() && text[place + 1] != '\n' ? ' ' : '\r';
    }
}

Problem notUtf8(const std::string& name, std::string_view text)
{
    const std::vector<std::string_view> lines = linesOf(text);
    const auto first = std::ranges::find_if_not(lines, isUtf8) - lines.begin() + 1;
    return {.kind = "not_utf8",
            .item = name,
            .message =
                fmt::format("{} has bytes that are not UTF-8 in {}, first in line {}. They are read as "
                            "Windows-1252; if that garbles them, save the file as UTF-8.",
                            name, countOf(std::ssize(lines) - std::ranges::count_if(lines, isUtf8), "line"), first)};
}

} // namespace

std::string plainText(std::string bytes)
{
    const char* marked = markedEncodingOf(bytes);
    decode(bytes, marked != nullptr || isAllUtf8(bytes) ? marked : Legacy);
    compose(bytes);
    unifyLineEnds(bytes);
    return bytes;
}

std::string readTableText(const std::filesystem::path& file)
{
    return plainText(readBytes(file));
}

std::string readWrittenText(const std::filesystem::path& root, const std::string& name, std::vector<Problem>& problems)
{
    std::string text = readBytes(root / name);
    if (isBinary(text)) {
        throw badInput("{} is not text. If it is compressed, unpack it first.", (root / name).string());
    }
    decode(text, markedEncodingOf(text));
    if (text.find('\n') != std::string::npos) {
        blankLoneReturns(text);
    }
    unifyLineEnds(text);
    if (isAllUtf8(text)) {
        return text;
    }
    problems.push_back(notUtf8(name, text));
    return repairedUtf8(text);
}

std::string repairedUtf8(std::string_view bytes)
{
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const int ones = std::countl_one(static_cast<unsigned char>(bytes.front()));
        const std::string_view character = bytes.substr(0, std::max(ones, 1));
        const bool isWhole = isUtf8(character);
        if (isWhole) {
            text += character;
        } else {
            icu::UnicodeString(&bytes.front(), 1, Legacy).toUTF8String(text);
        }
        bytes.remove_prefix(isWhole ? character.size() : 1);
    }
    return text;
}

std::string startOf(const std::filesystem::path& file)
{
    std::string start(std::size_t{16} * 1024, '\0');
    std::ifstream input(file, std::ios::binary);
    start.resize(static_cast<std::size_t>(input.read(start.data(), std::ssize(start)).gcount()));
    return start;
}

bool looksLikeText(const std::filesystem::path& file)
{
    return !isBinary(startOf(file));
}

std::vector<std::string_view> linesOf(std::string_view text)
{
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        lines.push_back(withoutSpaces(text.substr(0, end)));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

std::string_view withoutSpaces(std::string_view text)
{
    constexpr std::string_view Spaces = " \t\n";
    constexpr std::string_view NoBreakSpace = "\xC2\xA0";
    while (!text.empty() && (Spaces.find(text.front()) != std::string_view::npos || text.starts_with(NoBreakSpace))) {
        text.remove_prefix(text.starts_with(NoBreakSpace) ? NoBreakSpace.size() : 1);
    }
    while (!text.empty() && (Spaces.find(text.back()) != std::string_view::npos || text.ends_with(NoBreakSpace))) {
        text.remove_suffix(text.ends_with(NoBreakSpace) ? NoBreakSpace.size() : 1);
    }
    return text;
}

} // namespace headroom
