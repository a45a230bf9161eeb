#include "data/tables/SoundTable.h"

#include "data/Names.h"
#include "data/SplitNames.h"
#include "data/tables/ColumnNames.h"
#include "data/tables/FileColumn.h"

#include <algorithm>
#include <optional>
#include <set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::size_t MostRowsAboveData = 50;

/// Of the rows above the first that names a file, the one most like a header.
std::optional<std::size_t> headerOf(const Grid& grid, const SoundFinder& finder, const TablePlace& place)
{
    const auto namesFile = [&](const std::string& cell) {
        return hasAudioExtension(cell) || (!isFamiliarColumnName(cell) && !finder.find(cell, place).empty());
    };
    std::optional<std::size_t> header;
    std::pair<std::ptrdiff_t, std::ptrdiff_t> best;
    for (std::size_t row = 0; row < std::min(grid.rows.size(), MostRowsAboveData); ++row) {
        const std::vector<std::string> cells = cellsOf(grid, row);
        if (std::ranges::any_of(cells, namesFile)) {
            break;
        }
        const std::pair likeness(std::ranges::count_if(cells, isFamiliarColumnName),
                                 std::ssize(cells) - std::ranges::count(cells, std::string()));
        if (!header || likeness > best) {
            header = row;
            best = likeness;
        }
    }
    return header;
}

/// Adds the row's file, or else a problem, and says which.
bool addFile(SoundTable& table, const Grid& grid, const TableBody& body, std::size_t row, const Column& input,
             const SoundFinder& finder)
{
    const std::string& cell = input.values[row];
    const auto leaveOut = [&](const char* kind, const std::string& reason) {
        table.problems.push_back(
            {.kind = kind,
             .item = cell.empty() ? table.name : cell,
             .message = fmt::format("Line {} of {} {}.", grid.rows[row].line, table.name, reason)});
        return false;
    };

    if (std::optional<Problem> problem = checkRowWidth(grid, body, row)) {
        problem->item = cell.empty() ? table.name : cell;
        table.problems.push_back(std::move(*problem));
        return false;
    }
    if (cell.empty()) {
        return leaveOut("missing_file", fmt::format("names no file in the column {}", input.name));
    }
    std::vector<std::string> found = finder.find(cell, table.place);
    if (found.empty()) {
        return leaveOut("missing_file", fmt::format("names {}, but there is no such sound file", cell));
    }
    if (found.size() > 1) {
        return leaveOut("ambiguous_file", fmt::format("names {}, which fits several files, such as {} and {}. Give its "
                                                      "folder and extension",
                                                      cell, found.front(), found.back()));
    }
    table.files.push_back(std::move(found.front()));
    return true;
}

std::vector<std::string> namesOf(std::span<const Column> columns)
{
    std::vector<std::string> names(columns.size());
    std::ranges::transform(columns, names.begin(), &Column::name);
    return names;
}

} // namespace

std::vector<std::string> SoundTable::columnNames() const
{
    return namesOf(columns);
}

TablePlace placeOfTable(const fs::path& table)
{
    TablePlace place{.folder = (table.parent_path() / "").generic_string()};
    std::vector<std::string> words = nameParts(table.stem().string());
    words.push_back(table.parent_path().filename().string());
    std::set<std::string> splits;
    for (const std::string& word : words) {
        if (isSplitName(word)) {
            splits.insert(splitNameOf(word));
        }
    }
    if (splits.size() == 1) {
        place.split = *splits.begin();
    }
    return place;
}

SoundTable soundTableOf(Grid grid, const SoundFinder& finder, const std::string& inputColumn, const Job& job)
{
    SoundTable table{.name = grid.name, .place = placeOfTable(grid.name), .problems = std::move(grid.problems)};
    const TableBody body = bodyBelow(grid, grid.named ? std::nullopt : headerOf(grid, finder, table.place));
    if (body.firstRow == grid.rows.size() || body.width == 0) {
        throw badInput("{} has no rows of data. {}", table.name,
                       table.problems.empty() ? "Expected a row for each sound file." : table.problems.front().message);
    }

    const std::size_t input = inputColumn.empty() ? fileColumnOf(grid, body, finder, table.place)
                                                  : columnPlace(namesOf(std::span(grid.columns).first(body.width)),
                                                                inputColumn, "input_column");
    table.inputColumn = grid.columns[input].name;
    const std::string activity = "Reading " + table.name;
    std::vector<bool> kept(grid.rows.size());
    for (std::size_t row = body.firstRow; row < grid.rows.size(); ++row) {
        reportEvery(row, grid.rows.size(), activity, job);
        kept[row] = addFile(table, grid, body, row, grid.columns[input], finder);
    }
    if (table.files.empty()) {
        throw badInput("No row of {} names a sound file under {}. {}", table.name, finder.root().string(),
                       table.problems.front().message);
    }

    table.columns = std::move(grid.columns);
    table.columns.resize(body.width);
    for (Column& column : table.columns) {
        keepRows(column.values, kept);
    }
    return table;
}

void keepRows(std::vector<std::string>& values, const std::vector<bool>& kept)
{
    std::size_t count = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
        if (kept[row]) {
            values[count++].swap(values[row]);
        }
    }
    values.resize(count);
}

} // namespace headroom
