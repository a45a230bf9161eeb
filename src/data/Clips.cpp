#include "data/Clips.h"

#include "data/Location.h"
#include "data/Names.h"
#include "data/Parallel.h"
#include "data/SplitNames.h"
#include "data/parquet/Rows.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <unordered_set>

namespace headroom {
namespace {

struct Role {
    std::string_view name;
    std::string_view option;
    std::string ColumnRoles::* column;
};

constexpr std::array Roles{Role{.name = "label", .option = "label_column", .column = &ColumnRoles::label},
                           Role{.name = "group", .option = "group_column", .column = &ColumnRoles::group},
                           Role{.name = "fold", .option = "fold_column", .column = &ColumnRoles::fold}};

std::string valueAt(const Column* column, std::size_t row)
{
    return column == nullptr ? std::string() : column->values[row];
}

const Column* columnFor(const Listing& listing, const std::string& role)
{
    return role.empty() ? nullptr : listing.find(role);
}

Problem guessedLabel(const Column& column)
{
    return {.kind = "label_guessed",
            .item = column.name,
            .message = fmt::format("The label is a guess: {}, whose values are {}. If that is wrong, choose another "
                                   "column as the label (label_column).",
                                   column.name, listOfNames(distinctNames(column.values))),
            .severity = Severity::Info};
}

std::vector<std::string> labelsIn(std::string cell)
{
    return cell.empty() ? std::vector<std::string>() : std::vector{std::move(cell)};
}

/// Why each clip cannot be read, or nothing. A layout has already measured its windows.
std::vector<std::string> probeErrors(std::vector<ListedClip>& clips, const std::filesystem::path& root,
                                     const Options& options, const Job& job)
{
    std::vector<std::size_t> files;
    std::vector<std::size_t> rows;
    std::vector<Entry*> rowEntries;
    for (std::size_t index = 0; index < clips.size(); ++index) {
        if (Entry& entry = clips[index].entry; entry.portion == Portion::File) {
            files.push_back(index);
        } else if (entry.portion == Portion::Row) {
            rows.push_back(index);
            rowEntries.push_back(&entry);
        }
    }

    std::vector<std::string> errors(clips.size());
    forEachInParallel(files.size(), "Reading headers", job, [&](std::size_t place) {
        Entry& entry = clips[files[place]].entry;
        try {
            entry.audio = probeAudio(locationOf(root, entry.id));
        } catch (const Error& error) {
            errors[files[place]] = error.what();
        }
    });
    if (!rows.empty()) {
        std::vector<std::string> rowErrors = probeRows(rowEntries, root, options, job);
        for (std::size_t place = 0; place < rows.size(); ++place) {
            errors[rows[place]] = std::move(rowErrors[place]);
        }
    }
    return errors;
}

} // namespace

ColumnRoles chooseRoles(const Listing& listing, const Options& options, std::vector<Problem>& problems)
{
    ColumnRoles roles{.input = listing.guesses.input, .namePattern = listing.guesses.namePattern};
    const std::vector<std::string> names = listing.columnNames();
    std::set<std::string> taken;
    for (const Role& role : Roles) {
        const std::string wanted = options.text(role.option);
        if (!wanted.empty() && caseless(wanted) != NoColumn) {
            roles.*role.column = names[columnPlace(names, wanted, role.option)];
            taken.insert(roles.*role.column);
        }
    }
    for (const Role& role : Roles) {
        // An annotator's Group sorts calls, and would part a recording's windows.
        const bool isSettled = role.column == &ColumnRoles::group && !listing.annotations.empty();
        const Column* named = isSettled ? nullptr : listing.find(role.name);
        const Column* column = named != nullptr ? named : columnFor(listing, listing.guesses.*role.column);
        if (!options.text(role.option).empty() || column == nullptr || !taken.insert(column->name).second) {
            continue;
        }
        roles.*role.column = column->name;
        if (role.column == &ColumnRoles::label &&
            (column->name.starts_with("part") || (listing.labelIsGuessed && named == nullptr))) {
            problems.push_back(guessedLabel(*column));
        }
    }
    return roles;
}

std::vector<ListedClip> clipsOf(const Listing& listing, const ColumnRoles& roles)
{
    const Column* labels = columnFor(listing, roles.label);
    const Column* groups = columnFor(listing, roles.group);
    const Column* folds = columnFor(listing, roles.fold);
    const Column* splits = listing.find("split");

    std::vector<std::size_t> rows(listing.files.size());
    std::iota(rows.begin(), rows.end(), std::size_t{0});
    std::ranges::stable_sort(rows, NaturalOrder{},
                             [&](std::size_t row) { return std::string_view(listing.files[row]); });

    std::vector<ListedClip> clips;
    clips.reserve(rows.size());
    for (const std::size_t row : rows) {
        const std::string split = splitNameOf(valueAt(splits, row));
        const Place place = listing.places.empty() ? Place() : listing.places[row];
        clips.push_back({.entry = {.id = listing.files[row],
                                   .splitName = split.empty() ? listing.splits[row] : split,
                                   .group = valueAt(groups, row),
                                   .fold = valueAt(folds, row),
                                   .audio = place.audio,
                                   .portion = place.portion,
                                   .start = place.start,
                                   .mask = listing.holdsImages() ? listing.masks[row] : ""},
                         .labels = labelsIn(valueAt(labels, row)),
                         .row = row});
    }
    return clips;
}

void probeClips(std::vector<ListedClip>& clips, const std::filesystem::path& root, const Options& options,
                std::vector<Problem>& problems, const Job& job)
{
    std::vector<std::string> errors = probeErrors(clips, root, options, job);
    const std::int64_t channel = options.optionalInteger("channel").value_or(-1);
    for (std::size_t index = 0; index < clips.size(); ++index) {
        if (const Entry& entry = clips[index].entry;
            errors[index].empty() && !entry.estimated && channel >= entry.audio.channels) {
            errors[index] = fmt::format("{} has no channel {}: it has {}, counted from 0.", entry.id, channel,
                                        entry.audio.channels);
        }
        if (!errors[index].empty()) {
            problems.push_back({.kind = "unreadable", .item = clips[index].entry.id, .message = errors[index]});
            clips[index].entry.audio = {};
        }
    }
    std::erase_if(clips, [](const ListedClip& clip) { return clip.entry.audio.sampleRate == 0; });
}

std::vector<std::string> classesOf(std::span<const ListedClip> clips)
{
    std::unordered_set<std::string_view> seen;
    for (const ListedClip& clip : clips) {
        seen.insert(clip.labels.begin(), clip.labels.end());
    }
    return distinctNames(std::vector<std::string>(seen.begin(), seen.end()));
}

void addSampleRows(Dataset& dataset, std::span<const ListedClip> clips, const Listing& first)
{
    constexpr std::size_t SampleRows = 6;
    std::vector<std::int64_t> listed;
    for (std::int64_t index = 0; index < std::ssize(clips); ++index) {
        if (clips[index].entry.source == 0) {
            listed.push_back(index);
        }
    }
    const std::size_t count = std::min(SampleRows, listed.size());
    for (std::size_t sample = 0; sample < count; ++sample) {
        // From the first to the last, so that the steps do not fall on the same place in each class.
        const std::int64_t index = listed[sample * (listed.size() - 1) / std::max<std::size_t>(count - 1, 1)];
        dataset.sampleEntries.push_back(index);
        std::vector<std::string>& values = dataset.sampleRows.emplace_back();
        for (const Column& column : first.columns) {
            values.push_back(column.values[clips[index].row]);
        }
    }
}

void setLabels(Entry& entry, std::set<int> labels)
{
    entry.label = labels.empty() ? -1 : labels.extract(labels.begin()).value();
    entry.otherLabels.assign(labels.begin(), labels.end());
}

void addEntries(Dataset& dataset, std::vector<ListedClip> clips)
{
    dataset.classes = classesOf(clips);
    dataset.entries.reserve(clips.size());
    for (ListedClip& clip : clips) {
        std::set<int> labels;
        for (const std::string& name : clip.labels) {
            const auto place = std::ranges::lower_bound(dataset.classes, name, NaturalOrder{});
            labels.insert(static_cast<int>(place - dataset.classes.begin()));
        }
        Entry& entry = clip.entry;
        setLabels(entry, std::move(labels));
        const bool sharesBlock = entry.portion == Portion::Row && entry.block >= 0;
        entry.block = sharesBlock ? std::ssize(clips) + entry.block : std::ssize(dataset.entries);
        dataset.entries.push_back(std::move(entry));
    }
}

} // namespace headroom
