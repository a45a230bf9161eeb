#include "data/tables/TableBody.h"

#include "data/Names.h"
#include "data/tables/ColumnNames.h"

#include <algorithm>
#include <set>

namespace headroom {
namespace {

/// R's write.table gives the column of row names no cell in the header.
bool lacksFirstName(const Grid& grid, std::size_t header)
{
    const std::int32_t cells = grid.rows[header].cells + 1;
    const std::span<const Grid::Row> rows = std::span(grid.rows).subspan(header + 1);
    if (rows.empty() || std::ssize(grid.columns) < cells ||
        std::ranges::count(rows, cells, &Grid::Row::cells) != std::ssize(rows)) {
        return false;
    }
    // Texts with commas that are not in quotes have more cells too.
    const std::vector<std::string>& first = grid.columns.front().values;
    if (grid.holdsTexts) {
        return numberIn(first[header + 1]).has_value();
    }
    // With file names below "file", it is the last name that is missing.
    return !isFileColumnName(first[header]) || numberIn(first[header + 1]).has_value();
}

} // namespace

std::vector<std::string> cellsOf(const Grid& grid, std::size_t row)
{
    std::vector<std::string> cells;
    cells.reserve(grid.columns.size());
    for (const Column& column : grid.columns) {
        cells.push_back(column.values[row]);
    }
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
    return cells;
}

TableBody bodyBelow(Grid& grid, std::optional<std::size_t> header)
{
    TableBody body{.width = grid.columns.size()};
    if (!grid.named && !grid.rows.empty()) {
        body.firstRow = header ? *header + 1 : 0;
        const std::size_t shift = header && lacksFirstName(grid, *header) ? 1 : 0;
        body.width = std::min<std::size_t>(body.width, grid.rows[header.value_or(0)].cells + shift);
        for (std::size_t column = 0; column < grid.columns.size(); ++column) {
            grid.columns[column].name =
                header && column >= shift ? grid.columns[column - shift].values[*header] : std::string();
        }
    }
    std::set<std::string> taken{""};
    for (std::size_t column = 0; column < body.width; ++column) {
        std::string& name = grid.columns[column].name;
        for (std::size_t tries = 0; !taken.insert(looseName(name)).second; ++tries) {
            name = fmt::format("column{}", column + 1 + (tries * body.width));
        }
    }
    return body;
}

std::optional<Problem> checkRowWidth(const Grid& grid, const TableBody& body, std::size_t row)
{
    if (std::ranges::all_of(std::span(grid.columns).subspan(body.width),
                            [row](const Column& column) { return column.values[row].empty(); })) {
        return std::nullopt;
    }
    return Problem{.kind = "malformed_row",
                   .message = fmt::format("Line {} of {} has {} cells for {} columns, so it is left out. Put quotes "
                                          "around a value that holds the separator.",
                                          grid.rows[row].line, grid.name, cellsOf(grid, row).size(), body.width)};
}

} // namespace headroom
