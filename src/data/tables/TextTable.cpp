#include "data/tables/TextTable.h"

#include "data/Names.h"
#include "data/tables/ColumnNames.h"
#include "data/tables/SoundTable.h"
#include "data/tables/TableBody.h"
#include "data/texts/ColumnKinds.h"
#include "data/texts/Direction.h"

#include <algorithm>

namespace headroom {
namespace {

constexpr std::size_t MostRowsAboveHeader = 10;

bool isKnownName(const std::string& cell, const Options& options)
{
    const auto isIn = [&](const char* option) {
        return (',' + caseless(options.text(option)) + ',').find(',' + caseless(cell) + ',') != std::string::npos;
    };
    return !cell.empty() && !numberIn(cell) &&
           (isFamiliarColumnName(cell) || isAmong(cell, InputColumnNames) || isAmong(cell, TargetColumnNames) ||
            isAmong(cell, TextLabelColumnNames) || isSideName(cell) || isIn("input_column") || isIn("label_column"));
}

bool couldBeName(const std::string& cell)
{
    constexpr std::size_t MostWords = 4;
    constexpr std::size_t MostBytes = 64;
    return cell.size() <= MostBytes && nameParts(cell).size() <= MostWords &&
           (cell.empty() || std::string_view(".!?").find(cell.back()) == std::string_view::npos);
}

/// Whether the cells below are plainly of another kind: numbers, a few values that repeat, or much longer.
bool standsOut(const Column& column, std::size_t row)
{
    const Column below{.values = {column.values.begin() + static_cast<std::ptrdiff_t>(row) + 1,
                                  column.values.begin() + std::min(std::ssize(column.values), std::ptrdiff_t{1'000})}};
    const double words = meanWords(below);
    const bool recurs = std::ranges::find(below.values, column.values[row]) != below.values.end();
    return !recurs && !column.values[row].empty() && !numberIn(column.values[row]) &&
           (looksLikeClasses(below) || (words == 0 && !distinctNames(below.values).empty()) ||
            (words > 0 && words >= 3 * static_cast<double>(nameParts(column.values[row]).size())));
}

bool isHeader(const Grid& grid, std::size_t row, const Options& options)
{
    const std::vector<std::string> cells = cellsOf(grid, row);
    const auto known = std::ranges::count_if(cells, [&](const auto& cell) { return isKnownName(cell, options); });
    const auto recurs = [&](const Column& column) {
        const auto below = std::span(column.values).subspan(row + 1);
        return !column.values[row].empty() && std::ranges::count(below, column.values[row]) > (known > 0 ? 1 : 0);
    };
    // pandas numbers the columns that have no names.
    if (cells == std::vector<std::string>{"0", "1"} || cells == std::vector<std::string>{"", "0", "1"}) {
        return true;
    }
    if (known > 1 || known == std::ssize(cells)) {
        return std::ranges::all_of(cells, [](const std::string& cell) { return cell.size() <= 200; });
    }
    return std::ranges::all_of(cells, couldBeName) && std::ranges::none_of(grid.columns, recurs) &&
           (known > 0 || std::ranges::any_of(grid.columns, [&](const Column& each) { return standsOut(each, row); }));
}

/// Rows of one cell above it are a title.
std::optional<std::size_t> headerOf(const Grid& grid, const Options& options)
{
    const std::size_t rows = std::min(grid.rows.size(), MostRowsAboveHeader);
    for (std::size_t row = 0; row < rows; ++row) {
        if (cellsOf(grid, row).size() > 1) {
            if (isHeader(grid, row, options)) {
                return row;
            }
            break;
        }
    }
    const bool isLoneName = rows > 0 && cellsOf(grid, 0).size() == 1 && isKnownName(cellsOf(grid, 0).front(), options);
    return isLoneName ? std::optional<std::size_t>(0) : std::nullopt;
}

} // namespace

TextTable readTextTable(const std::filesystem::path& root, const std::string& name, const Options& options)
{
    Grid grid = readTextGrid(root, name);
    const TableBody body = bodyBelow(grid, grid.named ? std::nullopt : headerOf(grid, options));
    TextTable table{.problems = std::move(grid.problems)};
    const bool goesByNumber = caseless(name).ends_with(".json");
    std::vector<bool> kept(grid.rows.size());
    for (std::size_t row = body.firstRow; row < grid.rows.size() && body.width > 0; ++row) {
        const std::int64_t place = goesByNumber ? static_cast<std::int64_t>(row) + 1 : grid.rows[row].line;
        if (std::optional<Problem> problem = checkRowWidth(grid, body, row)) {
            problem->item = lineId(name, place);
            table.problems.push_back(std::move(*problem));
        } else {
            kept[row] = true;
            table.places.push_back(place);
        }
    }
    if (table.places.empty()) {
        table.problems.push_back(
            {.kind = "table_ignored", .item = name, .message = fmt::format("{} has no rows of data.", name)});
        return table;
    }
    table.columns = std::move(grid.columns);
    table.columns.resize(body.width);
    for (Column& column : table.columns) {
        keepRows(column.values, kept);
    }
    return table;
}

} // namespace headroom
