#include "data/parquet/ShardTable.h"

#include "core/DataSources.h"
#include "data/Names.h"
#include "data/parquet/ShardCache.h"
#include "data/tables/ColumnNames.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <ranges>

namespace headroom {
namespace {

using Kind = ShardColumn::Kind;

// Embeddings, tokens and tables of features are not worth fetching or holding, unless an option names them.
constexpr std::int64_t MostBytesACell = 1024;
constexpr std::size_t MostColumns = 64;

/// Whether an option names it, or its own name gives it a part.
bool isNamed(const std::string& column, const Options& options)
{
    const std::string name = looseName(column);
    return name == "split" || std::ranges::any_of(std::array{"label", "group", "fold"}, [&](const std::string& role) {
               return name == role || name == looseName(options.text(role + "_column"));
           });
}

std::vector<std::string> namesOf(const ShardFooter& footer)
{
    std::vector<std::string> names(footer.columns.size());
    std::ranges::transform(footer.columns, names.begin(), &ShardColumn::name);
    return names;
}

struct ListedColumn {
    int place = 0;
    bool isNeeded = true; ///< else it is dropped if it proves large or cannot be read
};

std::vector<ListedColumn> listedColumns(const ShardFooter& footer, const ShardSchema& schema, const Options& options)
{
    const std::optional<int> path = schema.usualSound().value_or(SoundColumns()).path;
    const std::vector<std::string> names = namesOf(footer);
    const bool hasLabel = options.isSet("label") || options.isSet("label_column");
    const std::string likelyLabel = hasLabel ? "" : columnNamed(names, LabelColumnNames);
    const std::string likelyGroup = columnNamed(names, GroupColumnNames);
    const bool transcribes = chosenTask(options) == TaskKind::SpeechRecognition && !hasLabel;
    const std::string transcript = transcribes ? columnNamed(names, TranscriptColumnNames) : "";
    std::vector<ListedColumn> listed;
    for (int place = 0; place < std::ssize(footer.columns); ++place) {
        const ShardColumn& column = footer.columns[place];
        const bool isText =
            column.kind == Kind::Text || column.kind == Kind::Whole || (column.kind == Kind::Real && !column.isList);
        const bool matters = place == path || schema.classNames(place) != nullptr || isNamed(column.name, options) ||
                             column.name == transcript;
        if (isText && (matters || (listed.size() < MostColumns && hasSmallCells(footer, place)))) {
            listed.push_back(
                {.place = place, .isNeeded = matters || column.name == likelyLabel || column.name == likelyGroup});
        }
    }
    return listed;
}

/// Nothing if the column passes `room`, or cannot be read. Takes its bytes off `room`: the footer gives only the
/// encoded size, of which a dictionary or a run can make any amount.
std::optional<std::vector<std::string>> spareCells(Shard& shard, int group, int column, std::int64_t rows,
                                                   std::int64_t& room)
{
    try {
        std::vector<std::string> cells = shard.cells(group, column, rows, room);
        for (const std::string& cell : cells) {
            room -= std::ssize(cell);
        }
        return cells;
    } catch (const Error& error) {
        if (!isFaultOfData(error)) {
            throw;
        }
        return std::nullopt;
    }
}

/// A group at a time, as the file has them. A column that is dropped has no cells.
ShardCells readCells(Shard& shard, const std::vector<ListedColumn>& columns, std::int64_t rows)
{
    ShardCells cells(columns.size());
    std::vector<std::int64_t> room(columns.size(), MostBytesACell * rows);
    const std::vector<RowGroup>& groups = shard.footer().groups;
    for (int group = 0; group < std::ssize(groups) && groups[group].firstRow < rows; ++group) {
        const std::int64_t count = std::min(groups[group].rows, rows - groups[group].firstRow);
        for (std::size_t at = 0; at < columns.size() && count > 0; ++at) {
            if (std::ssize(cells[at]) < groups[group].firstRow) {
                continue;
            }
            const auto [place, isNeeded] = columns[at];
            if (auto more =
                    isNeeded ? shard.cells(group, place, count) : spareCells(shard, group, place, count, room[at])) {
                std::ranges::move(*more, std::back_inserter(cells[at]));
            } else {
                cells[at].clear();
            }
        }
    }
    return cells;
}

} // namespace

bool hasSmallCells(const ShardFooter& footer, int column)
{
    std::int64_t bytes = 0;
    for (const RowGroup& group : footer.groups) {
        bytes += group.bytes[column];
    }
    return bytes <= MostBytesACell * footer.rows;
}

std::string withClassNames(std::string_view cell, const std::vector<std::string>& names)
{
    std::vector<std::string_view> labels;
    for (const auto item : std::views::split(cell, ListSeparator)) {
        const std::string_view text(item.begin(), item.end());
        std::int64_t number = -1;
        std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number);
        if (number >= 0) {
            labels.push_back(number < std::ssize(names) ? std::string_view(names[number]) : text);
        }
    }
    return fmt::to_string(fmt::join(labels, std::string_view(&ListSeparator, 1)));
}

ShardCells cachedCells(const Shard& shard, std::string_view what, std::size_t columns, std::int64_t rows,
                       const std::function<ShardCells()>& read)
{
    if (!isRemote(shard.location())) {
        return read();
    }
    const std::string key = fmt::format("{}\n{}", shard.version(), what);
    const Json kept = Json::from_cbor(findCachedText(key).value_or(""), /*strict=*/true, /*allow_exceptions=*/false);
    const auto isWhole = [&](const Json& column) {
        return column.is_array() && (column.empty() || std::ssize(column) == rows) &&
               std::ranges::all_of(column, &Json::is_string);
    };
    if (kept.is_array() && kept.size() == columns && std::ranges::all_of(kept, isWhole)) {
        return kept.get<ShardCells>();
    }
    ShardCells cells = read();
    std::string packed;
    Json::to_cbor(Json(cells), packed);
    keepCachedText(key, packed);
    return cells;
}

SoundColumns chooseSound(const Shard& shard, const Options& options)
{
    const ShardFooter& footer = shard.footer();
    const ShardSchema schema(footer);
    const std::string wanted = options.text("input_column");
    std::optional<SoundColumns> sound = wanted.empty() ? schema.usualSound() : schema.soundNamed(wanted);
    if (!sound && !wanted.empty()) {
        const std::vector<ListedColumn> listed = listedColumns(footer, schema, options);
        for (std::size_t place = 0; place < listed.size(); ++place) {
            sound = std::to_string(place + 1) == wanted ? schema.soundAt(listed[place].place) : sound;
        }
    }
    if (sound) {
        return *sound;
    }
    if (!wanted.empty()) {
        throw badInput("input_column is \"{}\", but {} has no such column of sound or of file names. It has {}.",
                       wanted, shard.location(), listOfNames(namesOf(footer)));
    }
    throw badInput("{} has no column of sound files' bytes or paths among {}. Name it with input_column; sound that is "
                   "stored as an array of samples is not read.",
                   shard.location(), listOfNames(namesOf(footer)));
}

ShardTable readShardTable(Shard& shard, const Options& options, std::int64_t mostRows)
{
    const ShardFooter& footer = shard.footer();
    const ShardSchema schema(footer);
    const SoundColumns sound = chooseSound(shard, options);
    ShardTable table{.rows = std::min(footer.rows, mostRows)};
    if (const std::optional<SoundColumns> usual = schema.usualSound(); !usual || usual->main() != sound.main()) {
        table.chosenColumn = sound.main();
    }

    std::vector<ListedColumn> listed = listedColumns(footer, schema, options);
    if (sound.path) {
        const auto path = std::ranges::find(listed, *sound.path, &ListedColumn::place);
        (path == listed.end() ? listed.emplace_back() : *path) = ListedColumn{.place = *sound.path};
    }
    std::string what = fmt::format("{} rows of", table.rows);
    for (const auto [place, isNeeded] : listed) {
        what += fmt::format(" {}{}", place, isNeeded ? "!" : "?");
    }
    ShardCells cells =
        cachedCells(shard, what, listed.size(), table.rows, [&] { return readCells(shard, listed, table.rows); });
    for (std::size_t at = 0; at < listed.size(); ++at) {
        if (std::ssize(cells[at]) < table.rows) {
            continue;
        }
        const ShardColumn& column = footer.columns[listed[at].place];
        const std::vector<std::string>* names = schema.classNames(listed[at].place);
        for (std::string& cell : cells[at]) {
            cell = composed(names == nullptr ? cell : withClassNames(cell, *names));
        }
        if (names != nullptr) {
            table.classColumns.push_back(column.name);
        }
        if (listed[at].place == sound.path) {
            table.pathColumn = column.name;
        }
        table.columns.push_back({.name = column.name, .values = std::move(cells[at]), .holdsLists = column.isList});
    }
    return table;
}

} // namespace headroom
