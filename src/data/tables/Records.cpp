#include "data/tables/Records.h"

#include "data/tables/TableText.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

namespace headroom {
namespace {

constexpr std::size_t SniffedBytes = std::size_t{64} * 1024;

class Parser {
public:
    Parser(std::string_view text, char separator, bool quotes = true)
        : m_rest(text)
        , m_separator(separator)
        , m_quotes(quotes)
    {
    }

    std::optional<Record> next()
    {
        while (!m_rest.empty()) {
            Record record{.line = m_line};
            for (bool more = true; more; more = takeSeparator()) {
                std::string cell = takeCell();
                if (record.cells.size() < MostColumns + (cell.empty() ? 0 : 1)) {
                    record.cells.push_back(std::move(cell));
                }
            }
            if (!std::ranges::all_of(record.cells, [](const std::string& cell) { return cell.empty(); })) {
                return record;
            }
        }
        return std::nullopt;
    }

    /// Cells so far that open a quote and do not close it.
    std::int64_t strayQuotes() const { return m_strayQuotes; }

private:
    std::string_view take(std::size_t count)
    {
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(taken.size());
        m_line += std::ranges::count(taken, '\n');
        return taken;
    }

    /// False at the end of a row.
    bool takeSeparator() { return take(1).starts_with(m_separator); }

    std::string takeCell()
    {
        take(m_rest.find_first_not_of(' '));
        const std::optional<std::size_t> close = closingQuote();
        std::string cell;
        if (close) {
            const std::string_view inside = take(*close + 1).substr(1, *close - 1);
            for (std::size_t place = 0; place < inside.size(); place += inside[place] == '"' ? 2 : 1) {
                cell.push_back(inside[place]);
            }
        } else if (m_rest.starts_with('"')) {
            ++m_strayQuotes;
        }
        const auto ends = [this](char letter) { return letter == m_separator || letter == '\n'; };
        const std::string_view rest = take(std::ranges::find_if(m_rest, ends) - m_rest.begin());
        return std::string(withoutSpaces(close ? std::string_view(cell.append(rest)) : rest));
    }

    /// Nothing unless the next cell is properly quoted.
    std::optional<std::size_t> closingQuote() const
    {
        if (!m_quotes || !m_rest.starts_with('"')) {
            return std::nullopt;
        }
        std::size_t close = m_rest.find('"', 1);
        while (close != std::string_view::npos && m_rest.substr(close).starts_with("\"\"")) {
            close = m_rest.find('"', close + 2);
        }
        if (close == std::string_view::npos) {
            return std::nullopt;
        }
        const std::size_t after = m_rest.find_first_not_of(m_separator == ' ' ? "" : " ", close + 1);
        // Tab-separated files are often written with no quoting, so two stray quotes must not swallow the rows between.
        const std::string_view inside = m_rest.substr(0, close);
        const bool swallowsRows = m_separator == '\t' && inside.find('\t', inside.find('\n')) != std::string_view::npos;
        const bool closes = after == std::string_view::npos || m_rest[after] == m_separator || m_rest[after] == '\n';
        return closes && !swallowsRows ? std::optional(close) : std::nullopt;
    }

    std::string_view m_rest;
    char m_separator;
    bool m_quotes;
    std::int64_t m_line = 1;
    std::int64_t m_strayQuotes = 0;
};

/// The one that gives the most rows of one width and breaks the fewest quotes. The comma loses ties, since it also
/// turns up in text and numbers.
char separatorOf(std::string_view text)
{
    // As R's write.table has it by default: "file" "label".
    if (const std::string_view line = text.substr(0, text.find('\n'));
        line.starts_with('"') && line.find("\" \"") != std::string_view::npos &&
        line.find_first_of("\t;|,") == std::string_view::npos) {
        return ' ';
    }
    return std::ranges::max({'\t', ';', '|', ','}, {}, [&](char separator) {
        Parser parser(text.substr(0, SniffedBytes), separator);
        std::map<std::size_t, std::int64_t> rowsOfWidth;
        std::int64_t rows = 0;
        while (const std::optional<Record> record = parser.next()) {
            if (record->cells.size() > 1) {
                rows = std::max(rows, ++rowsOfWidth[record->cells.size()]);
            }
        }
        return std::tuple(rows > 0, rows - parser.strayQuotes(), rows == 0 && separator == ',');
    });
}

/// Takes off Excel's way to state it. The line's end stays, so that the rest keep their numbers.
char takeSeparator(std::string_view& text)
{
    if (!text.starts_with("sep=") || text.find('\n') != 5) {
        return separatorOf(text);
    }
    const char stated = text[4];
    text.remove_prefix(5);
    return stated;
}

bool hasStrayQuotes(std::string_view text, char separator)
{
    Parser parser(text.find('"') == std::string_view::npos ? "" : text, separator);
    while (parser.strayQuotes() == 0) {
        if (!parser.next()) {
            return parser.strayQuotes() > 0;
        }
    }
    return true;
}

void passOn(Parser parser, const std::function<void(Record&)>& use)
{
    while (std::optional<Record> record = parser.next()) {
        use(*record);
    }
}

std::vector<Record> recordsOf(std::string_view text)
{
    std::vector<Record> records;
    forEachRecord(text, [&](Record& record) { records.push_back(std::move(record)); });
    return records;
}

} // namespace

void forEachRecord(std::string_view text, const std::function<void(Record&)>& use)
{
    const char separator = takeSeparator(text);
    passOn(Parser(text, separator), use);
}

void forEachTextRecord(std::string_view text, const std::function<void(Record&)>& use)
{
    const char separator = takeSeparator(text);
    passOn(Parser(text, separator, separator != '\t' || !hasStrayQuotes(text, separator)), use);
}

bool hasColumns(std::string_view text)
{
    std::map<std::size_t, std::int64_t> rowsOfWidth;
    std::int64_t rows = 0;
    forEachTextRecord(text.substr(0, SniffedBytes), [&](const Record& record) {
        ++rowsOfWidth[record.cells.size()];
        ++rows;
    });
    return std::ranges::any_of(rowsOfWidth,
                               [&](const auto& width) { return width.first > 1 && width.second * 5 >= rows * 4; });
}

std::vector<Record> parseRecords(std::string_view bytes)
{
    return recordsOf(plainText(std::string(bytes)));
}

std::vector<Record> readRecords(const std::filesystem::path& file)
{
    return recordsOf(readTableText(file));
}

} // namespace headroom
