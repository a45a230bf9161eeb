#include "data/parquet/ShardTexts.h"

#include "data/Names.h"
#include "data/parquet/ShardTable.h"
#include "data/tables/ColumnNames.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace headroom {
namespace {

using Kind = ShardColumn::Kind;

std::optional<int> placeOf(const Shard& shard, const std::string& column)
{
    const std::vector<ShardColumn>& columns = shard.footer().columns;
    const auto found = std::ranges::find(columns, column, &ShardColumn::name);
    return found == columns.end() ? std::nullopt : std::optional(static_cast<int>(found - columns.begin()));
}

ShardCells readCells(Shard& shard, std::span<const int> places, std::span<const std::int64_t> rows)
{
    ShardCells cells(places.size());
    const std::vector<RowGroup>& groups = shard.footer().groups;
    for (int group = 0; group < std::ssize(groups); ++group) {
        const std::int64_t first = groups[group].firstRow;
        const std::span<const std::int64_t> own(std::ranges::lower_bound(rows, first),
                                                std::ranges::lower_bound(rows, first + groups[group].rows));
        for (std::size_t at = 0; at < places.size() && !own.empty(); ++at) {
            const bool isText = shard.footer().columns[places[at]].kind == Kind::Text;
            std::vector<std::string> all = shard.cells(group, places[at], own.back() - first + 1, Shard::AnyBytes,
                                                       isText ? ItemSeparator : ListSeparator);
            for (const std::int64_t row : own) {
                cells[at].push_back(std::move(all[row - first]));
            }
        }
    }
    return cells;
}

} // namespace

bool holdsSound(const Shard& shard)
{
    const auto isSamples = [](const ShardColumn& column) {
        return column.kind == Kind::Real && column.isList &&
               (soundsLikeSound(column.name) || lastKeyOf(column.name) == "array");
    };
    const std::optional<SoundColumns> sound = ShardSchema(shard.footer()).usualSound();
    return (sound && sound->bytes) || std::ranges::any_of(shard.footer().columns, isSamples);
}

std::vector<std::string> textColumnsOf(const Shard& shard)
{
    const ShardSchema schema(shard.footer());
    std::vector<std::string> names;
    for (int place = 0; place < std::ssize(shard.footer().columns); ++place) {
        const ShardColumn& column = shard.footer().columns[place];
        const bool isNumber = column.kind == Kind::Whole || column.kind == Kind::Real;
        // Other lists of numbers are tokens or embeddings.
        const bool isLabel = schema.classNames(place) != nullptr || isLabelColumnName(column.name);
        if (column.kind == Kind::Text || (isNumber && (!column.isList || isLabel))) {
            names.push_back(column.name);
        }
    }
    return names;
}

std::string classColumnOf(const Shard& shard)
{
    const ShardSchema schema(shard.footer());
    for (int place = 0; place < std::ssize(shard.footer().columns); ++place) {
        if (schema.classNames(place) != nullptr) {
            return shard.footer().columns[place].name;
        }
    }
    return {};
}

bool isBulky(const Shard& shard, const std::string& column)
{
    const std::optional<int> place = placeOf(shard, column);
    return place && !hasSmallCells(shard.footer(), *place);
}

std::vector<Column> readTextRows(Shard& shard, std::span<const std::string> columns, std::span<const std::int64_t> rows)
{
    std::vector<int> places;
    for (const std::string& column : columns) {
        if (const std::optional<int> place = placeOf(shard, column)) {
            places.push_back(*place);
        }
    }
    const std::size_t digest = std::hash<std::string>{}(fmt::to_string(fmt::join(rows, " ")));
    ShardCells cells =
        cachedCells(shard, fmt::format("texts {} in {} rows, {}", fmt::join(places, " "), rows.size(), digest),
                    places.size(), std::ssize(rows), [&] { return readCells(shard, places, rows); });

    const ShardSchema schema(shard.footer());
    std::vector<Column> result;
    for (std::size_t at = 0; at < places.size(); ++at) {
        if (const std::vector<std::string>* names = schema.classNames(places[at])) {
            for (std::string& cell : cells[at]) {
                cell = withClassNames(cell, *names);
            }
        }
        const ShardColumn& column = shard.footer().columns[places[at]];
        result.push_back({.name = column.name, .values = std::move(cells[at]), .holdsLists = column.isList});
    }
    return result;
}

} // namespace headroom
