#include "data/tables/ColumnNames.h"

#include "data/Names.h"

#include <algorithm>

namespace headroom {

std::string_view lastKeyOf(std::string_view column)
{
    return column.substr(column.rfind('.') + 1);
}

bool isAmong(std::string_view name, std::span<const std::string_view> names)
{
    return std::ranges::find(names, looseName(name)) != names.end();
}

std::string columnNamed(std::span<const std::string> columns, std::span<const std::string_view> names)
{
    for (const bool nested : {false, true}) {
        for (const std::string_view name : names) {
            const auto found = std::ranges::find_if(columns, [&](std::string_view column) {
                return looseName(nested ? lastKeyOf(column) : column) == name;
            });
            if (found != columns.end()) {
                return *found;
            }
        }
    }
    return {};
}

bool isFileColumnName(std::string_view name)
{
    return isAmong(name, FileColumnNames);
}

bool isLabelColumnName(std::string_view name)
{
    return isAmong(name, LabelColumnNames);
}

bool isRowNumberName(std::string_view name)
{
    constexpr auto Names = std::to_array<std::string_view>(
        {"#", "...1", "index", "idx", "n", "no", "no.", "nr", "row", "row id", "rowid", "row number", "x"});
    const std::string loose = looseName(name);
    return loose.starts_with("column") || loose.starts_with("unnamed") ||
           std::ranges::find(Names, loose, looseName) != Names.end();
}

bool isFamiliarColumnName(std::string_view name)
{
    return isFileColumnName(name) || isLabelColumnName(name);
}

} // namespace headroom
