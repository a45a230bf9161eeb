// A table that lists the sound files: meta/esc50.csv, metadata.jsonl, or one table for each split.

#include "core/Units.h"
#include "data/Checks.h"
#include "data/NameGuesses.h"
#include "data/Names.h"
#include "data/PathColumns.h"
#include "data/layouts/Layout.h"
#include "data/tables/ColumnNames.h"
#include "data/tables/RowTimes.h"
#include "data/tables/TableChoice.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>

namespace headroom {
namespace {

/// The table that first lists each file. Both point into the tables.
using FirstListings = std::unordered_map<std::string_view, std::string_view>;

void append(std::vector<std::string>& values, std::vector<std::string> more)
{
    if (values.empty()) {
        values = std::move(more);
    } else {
        std::ranges::move(more, std::back_inserter(values));
    }
}

/// Takes the table's columns, and leaves its name and files. With `multiLabel`, a file may have a row for each label.
void appendTable(Listing& listing, SoundTable& table, FirstListings& listedBy, bool multiLabel)
{
    const std::size_t start = listing.files.size();
    std::vector<bool> kept;
    for (const std::string& file : table.files) {
        const auto [first, isNew] = listedBy.try_emplace(file, table.name);
        const bool sameTable = first->second == table.name;
        kept.push_back(isNew || (multiLabel && sameTable));
        if (kept.back()) {
            listing.files.push_back(file);
        } else {
            listing.problems.push_back(
                {.kind = "repeated_file",
                 .item = file,
                 .message = fmt::format("{} lists {} again. Only its first row in {} counts{}.", table.name, file,
                                        first->second, sameTable ? ", unless multi_label is on" : "")});
        }
    }
    listing.splits.resize(listing.files.size(), table.place.split);
    for (Column& own : table.columns) {
        keepRows(own.values, kept);
        Column& column = listing.column(own.name);
        column.values.resize(start);
        append(column.values, std::move(own.values));
        column.holdsLists = column.holdsLists || own.holdsLists;
    }
    listing.fillColumns();
    std::ranges::move(table.problems, std::back_inserter(listing.problems));
}

void reportUnlisted(Listing& listing, const Source& source, const FirstListings& listedBy, bool expected)
{
    std::int64_t count = 0;
    for (const std::string& sound : source.tree.sounds) {
        if (listedBy.contains(sound)) {
            continue;
        }
        ++count;
        if (!expected) {
            listing.problems.push_back({.kind = "not_in_table",
                                        .item = sound,
                                        .message = fmt::format("No row names {}, so it is left out.", sound),
                                        .severity = source.isTable ? Severity::Info : Severity::Warning});
        }
    }
    if (expected && count > 0) {
        listing.problems.push_back({.kind = "not_in_table",
                                    .message = fmt::format("The tables that are read leave out {}, as Common Voice's "
                                                           "do with those that are unchecked, rejected or in no split.",
                                                           countOf(count, "clip")),
                                    .severity = Severity::Info});
    }
}

/// Whether its values could be classes: at least two, and two rows to each.
bool repeats(const Column& column)
{
    const std::ptrdiff_t filled = std::ssize(column.values) - std::ranges::count(column.values, std::string());
    const std::ptrdiff_t values = std::ssize(distinctNames(column.values));
    return values >= 2 && values * 2 <= filled;
}

/// A row's number or key, as pandas and JSON add.
bool isIndex(const Column& column)
{
    const std::string name = looseName(column.name);
    return (name == "column1" || name == "id" || name == "index") &&
           distinctNames(column.values).size() == column.values.size();
}

/// For a table with no familiar name for its label. `others` are its columns but for the file's.
std::string fallbackLabel(const Listing& listing, std::vector<std::string> others)
{
    std::erase_if(others,
                  [&](const std::string& name) { return looseName(name) == "split" || isIndex(*listing.find(name)); });
    // Folders may be mere batches, but a speaker or a fold is no likelier a label than they are.
    constexpr std::array<std::string_view, 2> OtherParts{"fold", "group"};
    if (others.size() == 1 && repeats(*listing.find(others.front())) && columnNamed(others, GroupColumnNames).empty() &&
        columnNamed(others, OtherParts).empty()) {
        return others.front();
    }
    if (const Column* folder = listing.find(FolderColumn);
        folder != nullptr && distinctNames(folder->values).size() > 1) {
        return folder->name;
    }
    if (others.size() == 1 && distinctNames(listing.find(others.front())->values).size() < listing.files.size()) {
        return others.front();
    }
    return others.empty() ? likelyLabelPart(listing) : std::string();
}

void suggestLabels(Listing& listing, std::vector<std::string> others)
{
    std::erase_if(others, [&](const std::string& name) {
        const std::string loose = looseName(name);
        return name == listing.guesses.group || loose == "split" || loose == "fold" || loose.ends_with(" votes") ||
               !repeats(*listing.find(name));
    });
    if (!others.empty()) {
        listing.problems.push_back({.kind = std::string(LabelCandidates), .message = listOfNames(others)});
    }
}

void addColumnsAndGuesses(Listing& listing, const Options& options, bool knownLayout)
{
    std::vector<std::string> others = listing.columnNames();
    std::erase(others, listing.guesses.input);
    const std::string label = columnNamed(others, LabelColumnNames);
    const std::string group = columnNamed(others, GroupColumnNames);

    addPathColumns(listing, options);
    guessFoldAndGroup(listing);
    listing.guesses.label = label.empty() ? fallbackLabel(listing, others) : label;
    listing.labelIsGuessed = label.empty() && !knownLayout;
    if (!group.empty()) {
        listing.guesses.group = group;
    }
    if (listing.guesses.label.empty() && options.text("label_column").empty()) {
        suggestLabels(listing, others);
    }
}

bool probe(const Source& source, const Options& /*options*/)
{
    return !source.tree.tables.empty();
}

Listing list(const Source& source, const Options& options, const Job& job)
{
    Listing listing;
    bool commonVoice = false;
    if (std::vector<SoundTable> tables = chooseTables(source, options, job, listing.problems); !tables.empty()) {
        listing.guesses.input = tables.front().inputColumn;
        commonVoice = isCommonVoice(tables.front());
        FirstListings listedBy;
        for (SoundTable& table : tables) {
            if (std::optional<Problem> problem = checkRowTimes(table, source.tree.root)) {
                listing.problems.push_back(std::move(*problem));
            }
            appendTable(listing, table, listedBy, options.optionalFlag("multi_label").value_or(false));
        }
        reportUnlisted(listing, source, listedBy, commonVoice);
    }
    if (!listing.files.empty()) {
        addColumnsAndGuesses(listing, options, commonVoice);
    }
    return listing;
}

} // namespace

Layout tableLayout()
{
    return {.name = "table", .probe = probe, .list = list};
}

} // namespace headroom
