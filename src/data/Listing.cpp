#include "data/Listing.h"

#include "data/Names.h"
#include "data/tables/ColumnNames.h"
#include "text/Languages.h"

#include <algorithm>

namespace headroom {
namespace {

auto named(std::string_view name)
{
    return [key = looseName(name)](std::string_view other) { return looseName(other) == key; };
}

} // namespace

const Column* Listing::find(std::string_view name) const
{
    const auto found = std::ranges::find_if(columns, named(name), &Column::name);
    return found == columns.end() ? nullptr : &*found;
}

std::string Listing::firstOf(std::span<const std::string_view> names) const
{
    for (const std::string_view name : names) {
        if (const Column* found = find(name)) {
            return found->name;
        }
    }
    return {};
}

Column& Listing::column(std::string_view name)
{
    const auto found = std::ranges::find_if(columns, named(name), &Column::name);
    Column& result = found == columns.end() ? columns.emplace_back(Column{.name = std::string(name)}) : *found;
    result.values.resize(files.size());
    return result;
}

std::vector<std::string> Listing::columnNames() const
{
    std::vector<std::string> names(columns.size());
    std::ranges::transform(columns, names.begin(), &Column::name);
    return names;
}

void Listing::addLine(std::string_view file, std::int64_t place, const std::string& split)
{
    files.push_back(lineId(file, place));
    splits.push_back(split);
    places.push_back({.portion = Portion::Line, .start = place});
}

void Listing::fillLastRows(std::vector<Column> cells)
{
    for (Column& own : cells) {
        Column& whole = column(own.name);
        std::ranges::move(own.values, whole.values.end() - std::ssize(own.values));
        whole.holdsLists = whole.holdsLists || own.holdsLists;
        own = {};
    }
    fillColumns();
}

void Listing::fillColumns()
{
    for (Column& each : columns) {
        each.values.resize(files.size());
    }
}

std::string lineId(std::string_view file, std::int64_t place)
{
    return fmt::format("{}#{}", file, place);
}

void reportEvery(std::size_t index, std::size_t count, std::string_view activity, const Job& job)
{
    constexpr std::size_t Step = 4'096;
    if ((index + 1) % Step == 0) {
        job.throwIfStopped();
        job.report({.activity = std::string(activity),
                    .done = static_cast<std::int64_t>(index + 1),
                    .total = static_cast<std::int64_t>(count)});
    }
}

std::size_t columnPlace(std::span<const std::string> names, std::string_view wanted, std::string_view option)
{
    if (const auto found = std::ranges::find_if(names, named(wanted)); found != names.end()) {
        return static_cast<std::size_t>(found - names.begin());
    }
    for (std::size_t place = 0; place < names.size(); ++place) {
        if (std::to_string(place + 1) == wanted) {
            return place;
        }
    }
    const std::string_view key = wanted.substr(wanted.starts_with('.') ? 1 : 0);
    auto found = std::ranges::find_if(names, named(key), lastKeyOf);
    if (found == names.end()) {
        found = std::ranges::find_if(names, [&](std::string_view name) { return sameLanguage(name, key); }, lastKeyOf);
    }
    if (found != names.end()) {
        return static_cast<std::size_t>(found - names.begin());
    }
    throw badInput("{} is \"{}\", but there is no such column. Expected a number from 1 to {}, or one of {}.", option,
                   wanted, names.size(), listOfNames(names));
}

} // namespace headroom
