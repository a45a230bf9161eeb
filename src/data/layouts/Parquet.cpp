// Parquet shards as the Hugging Face Hub has them: a row for each clip, with its sound or its path.

#include "core/Units.h"
#include "data/Location.h"
#include "data/NameGuesses.h"
#include "data/Names.h"
#include "data/PathColumns.h"
#include "data/layouts/Layout.h"
#include "data/parquet/RowFinder.h"
#include "data/parquet/ShardChoice.h"
#include "data/parquet/ShardTable.h"
#include "data/tables/ColumnNames.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

struct ListedShard {
    ChosenShard shard;
    ShardTable table;
    std::optional<Problem> problem;
};

void requireSomeSound(const Source& source, const std::vector<ListedShard>& shards, const Options& options,
                      const Job& job)
{
    std::vector<std::string> faults;
    for (const ListedShard& listed : std::span(shards).first(std::min(shards.size(), MostShardTries))) {
        try {
            chooseSound(Shard(locationOf(source.tree.root, listed.shard.file), job), options);
            return;
        } catch (const Error& error) {
            if (!isFaultOfData(error)) {
                throw;
            }
            faults.emplace_back(error.what());
        }
    }
    throw badInput("{}", faults.front());
}

/// Beside sound files, a list of their names may as well be someone's results.
bool isStrayTable(const Source& source, const ChosenShard& shard, const SoundColumns& sound)
{
    return !sound.bytes && !source.tree.sounds.empty() && shard.split.empty() &&
           caseless(fs::path(shard.file).stem().string()) != "metadata";
}

bool takesFirstRows(const Options& options)
{
    return (options.isSet("label") || chosenTask(options) == TaskKind::SpeechRecognition) && options.isSet("take");
}

/// `claimed` adds up the rows of all shards, and one that takes it past the limit is not read.
void readShard(ListedShard& listed, const Source& source, const Options& options, std::int64_t mostRows,
               std::atomic<std::int64_t>& claimed, const Job& job)
{
    const std::string& file = listed.shard.file;
    Problem problem{.kind = "unreadable", .item = file};
    try {
        Shard shard(locationOf(source.tree.root, file), job);
        problem.kind = "table_ignored";
        if (isStrayTable(source, listed.shard, chooseSound(shard, options))) {
            throw badInput("{} is not read. To use it, open it as the data.", file);
        }
        problem.kind = "unreadable";
        claimed += std::min(shard.footer().rows, mostRows);
        if (claimed <= MostListedRows) {
            listed.table = readShardTable(shard, options, mostRows);
        }
    } catch (const Error& error) {
        if (!isFaultOfData(error)) {
            throw;
        }
        problem.message = error.what();
        listed.problem = std::move(problem);
    }
    if (claimed > MostListedRows) {
        throw badInput("{} has more than {}. Choose a subset, a folder or some files of it{}.", source.path.string(),
                       countOf(MostListedRows, "row"), takesFirstRows(options) ? "" : ", or give it a label and take");
    }
}

/// Whether its rows may say for themselves which split they are of: in a column, or by the folders of their paths.
bool rowsMayHaveSplits(const ListedShard& listed)
{
    const auto hasFolders = [](const std::string& path) {
        return !path.starts_with('/') && path.find('/') != std::string::npos;
    };
    return std::ranges::any_of(listed.table.columns, [&](const Column& column) {
        return looseName(column.name) == "split" ||
               (listed.shard.split.empty() && column.name == listed.table.pathColumn &&
                std::ranges::any_of(column.values, hasFolders));
    });
}

/// With one label or none, a split's first rows are as good as any. False if only a full listing can tell which those
/// are.
bool readFirstRows(std::vector<ListedShard>& shards, const Source& source, const Options& options, const Job& job)
{
    std::atomic<std::int64_t> claimed = 0;
    std::map<std::string, std::int64_t> taken;
    for (ListedShard& listed : shards) {
        if (const std::int64_t wanted = options.integer("take") - taken[listed.shard.split]; wanted > 0) {
            job.report({.activity = "Listing " + source.title, .done = claimed});
            readShard(listed, source, options, wanted, claimed, job);
            if (rowsMayHaveSplits(listed)) {
                return false;
            }
            taken[listed.shard.split] += listed.table.rows;
        }
    }
    return true;
}

void readShards(std::vector<ListedShard>& shards, const Source& source, const Options& options, const Job& job)
{
    if (takesFirstRows(options) && readFirstRows(shards, source, options, job)) {
        return;
    }
    std::atomic<std::int64_t> claimed = 0;
    forEachWithJob(shards.size(), "Listing " + source.title, job, [&](std::size_t index, const Job& own) {
        shards[index].table = {};
        readShard(shards[index], source, options, MostListedRows + 1, claimed, own);
    });
}

void append(Listing& listing, ListedShard& listed)
{
    ShardTable& table = listed.table;
    for (std::int64_t row = 0; row < table.rows; ++row) {
        listing.files.push_back(rowId(listed.shard.file, row, table.chosenColumn));
        listing.places.push_back({.portion = Portion::Row, .start = row});
    }
    listing.splits.resize(listing.files.size(), listed.shard.split);
    listing.fillLastRows(std::exchange(table.columns, {}));
    if (listing.guesses.input.empty()) {
        listing.guesses.input = table.pathColumn;
    }
    if (listed.problem) {
        listing.problems.push_back(*listed.problem);
    }
}

/// Gives the rows the columns that files get from their paths. Returns the label that those suggest.
std::string addNameColumns(Listing& listing, const Options& options)
{
    const Column* paths = listing.guesses.input.empty() ? nullptr : listing.find(listing.guesses.input);
    if (paths == nullptr || std::ranges::all_of(paths->values, &std::string::empty)) {
        if (options.isSet("name_pattern")) {
            listing.problems.push_back(
                {.kind = "pattern_mismatch", .message = "The rows have no file names for name_pattern to search."});
        }
        return {};
    }
    // The folders of an absolute path are those of the machine that wrote the shard.
    const bool hasOwnFolders = !paths->values.front().starts_with('/');
    std::vector<std::string> ids = std::exchange(listing.files, paths->values);
    std::vector<std::string> splits = listing.splits;
    addPathColumns(listing, options);
    guessFoldAndGroup(listing);
    const Column* folder = listing.find(FolderColumn);
    const bool byFolder = hasOwnFolders && folder != nullptr && distinctNames(folder->values).size() > 1;
    std::string label = byFolder ? folder->name : likelyLabelPart(listing);
    listing.files = std::move(ids);
    if (!hasOwnFolders) {
        listing.splits = std::move(splits);
    }
    return label;
}

/// Those that no option gives another part.
std::vector<std::string> classColumnsOf(const std::vector<ListedShard>& shards, const Options& options)
{
    std::set<std::string> seen{looseName(options.text("group_column")), looseName(options.text("fold_column"))};
    std::vector<std::string> columns;
    for (const ListedShard& listed : shards) {
        std::ranges::copy_if(listed.table.classColumns, std::back_inserter(columns),
                             [&](const std::string& name) { return seen.insert(looseName(name)).second; });
    }
    return columns;
}

Problem guessAmong(std::span<const std::string> classColumns)
{
    return {.kind = "label_guessed",
            .item = classColumns.front(),
            .message =
                fmt::format("The label is a guess: {}. There are also classes in {}. If the guess is wrong, choose "
                            "another column as the label (label_column).",
                            classColumns.front(), listOfNames(classColumns.subspan(1))),
            .severity = Severity::Info};
}

void guessRoles(Listing& listing, const std::vector<std::string>& classColumns, const Options& options)
{
    const std::string fromNames = addNameColumns(listing, options);
    const std::vector<std::string> names = listing.columnNames();
    listing.guesses.label = columnNamed(names, LabelColumnNames);
    if (listing.guesses.label.empty()) {
        listing.guesses.label = classColumns.empty() ? fromNames : classColumns.front();
        if (classColumns.size() > 1 && !options.isSet("label") && !options.isSet("label_column")) {
            listing.problems.push_back(guessAmong(classColumns));
        }
    }
    if (std::string group = columnNamed(names, GroupColumnNames); !group.empty()) {
        listing.guesses.group = std::move(group);
    }
}

bool probe(const Source& source, const Options& /*options*/)
{
    return !source.isTable && !source.tree.parquetFiles.empty();
}

Listing list(const Source& source, const Options& options, const Job& job)
{
    std::vector<Problem> ofCard;
    std::vector<ListedShard> shards;
    for (ChosenShard& shard : chooseShards(source, options, ofCard)) {
        shards.push_back({.shard = std::move(shard)});
    }
    if (isRemote(source.tree.root.native())) {
        requireSomeSound(source, shards, options, job);
    }
    readShards(shards, source, options, job);

    Listing listing;
    for (ListedShard& listed : shards) {
        append(listing, listed);
    }
    if (listing.files.empty() && listing.problems.empty()) {
        listing.problems.push_back({.kind = "unreadable", .message = "Its Parquet files have no rows."});
    } else if (!listing.files.empty()) {
        std::ranges::move(ofCard, std::back_inserter(listing.problems));
        guessRoles(listing, classColumnsOf(shards, options), options);
    }
    return listing;
}

} // namespace

Layout parquetLayout()
{
    return {.name = "Parquet", .probe = probe, .list = list};
}

} // namespace headroom
