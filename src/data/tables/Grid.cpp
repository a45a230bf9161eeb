#include "data/tables/Grid.h"

#include "core/Units.h"
#include "data/FileTree.h"
#include "data/Names.h"
#include "data/tables/JsonTable.h"
#include "data/tables/Records.h"
#include "data/tables/TableText.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom {
namespace {

// Common Voice's English has some millions of rows, of 13 columns.
constexpr std::size_t MostRows = 5'000'000;
constexpr std::size_t MostCells = 50'000'000;

void requireRoom(const std::string& name, std::size_t rows, std::size_t columns)
{
    const auto require = [&](std::size_t count, std::size_t most, std::string_view things, std::string_view remedy) {
        if (count > most) {
            throw badInput("{} has more than {} {}, which is the most for a table. {}.", name,
                           formatCount(static_cast<std::int64_t>(most)), things, remedy);
        }
    };
    require(rows, MostRows, "rows", "Split it");
    require(columns, MostColumns, "columns", "Drop those that are not needed");
    require(rows * columns, MostCells, "cells", "Split it, or drop the columns that are not needed");
}

void addRecords(Grid& grid, std::string_view text)
{
    const auto lines = static_cast<std::size_t>(std::ranges::count(text, '\n'));
    requireRoom(grid.name, lines, 1);
    (grid.holdsTexts ? forEachTextRecord : forEachRecord)(text, [&](Record& record) {
        grid.addRow(record.line);
        grid.rows.back().cells = static_cast<std::int32_t>(record.cells.size());
        for (std::size_t column = 0; column < record.cells.size(); ++column) {
            if (record.cells[column].empty()) {
                continue;
            }
            if (column >= grid.columns.size()) {
                requireRoom(grid.name, lines, column + 1);
            }
            grid.cell(grid.rows.size() - 1, column) = std::move(record.cells[column]);
        }
    });
}

void addLines(Grid& grid, std::string_view text)
{
    grid.named = true;
    grid.columns.push_back({.name = "text"});
    std::int64_t number = 0;
    for (const std::string_view line : linesOf(text)) {
        if (++number; !line.empty()) {
            grid.addRow(number);
            grid.columns.front().values.emplace_back(line);
        }
    }
}

} // namespace

void Grid::addRow(std::int64_t line)
{
    requireRoom(name, rows.size() + 1, columns.size());
    rows.push_back({.line = static_cast<std::int32_t>(line)});
}

std::string& Grid::cell(std::size_t row, std::size_t column)
{
    if (column >= columns.size()) {
        requireRoom(name, rows.size(), column + 1);
        columns.resize(column + 1);
    }
    std::vector<std::string>& values = columns[column].values;
    values.resize(std::max(values.size(), row + 1));
    return values[row];
}

void Grid::finish()
{
    for (Column& column : columns) {
        column.values.resize(rows.size());
    }
}

bool isJsonTable(const fs::path& file)
{
    const std::string extension = caseless(file.extension().string());
    return extension == ".json" || extension == ".jsonl" || extension == ".ndjson";
}

Grid readGrid(const fs::path& root, const std::string& name)
{
    Grid grid{.name = name};
    const std::string text = readTableText(root / name);
    if (isJsonTable(name)) {
        addJsonRows(grid, text);
    } else {
        addRecords(grid, text);
    }
    grid.finish();
    return grid;
}

Grid readTextGrid(const fs::path& root, const std::string& name)
{
    Grid grid{.name = name, .holdsTexts = true};
    std::vector<Problem> problems; // the grid's own are its broken lines, which are counted
    const std::string text = readWrittenText(root, name, problems);
    if (isJsonTable(name)) {
        addJsonRows(grid, text);
    } else if (hasTableExtension(name) || hasColumns(text)) {
        addRecords(grid, text);
    } else {
        addLines(grid, text);
    }
    grid.finish();
    grid.problems.insert(grid.problems.end(), problems.begin(), problems.end());
    return grid;
}

} // namespace headroom
