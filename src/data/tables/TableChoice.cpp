#include "data/tables/TableChoice.h"

#include "data/Names.h"
#include "data/PathColumns.h"
#include "data/SplitNames.h"
#include "data/annotations/Selections.h"
#include "data/tables/ColumnNames.h"
#include "data/tables/Records.h"
#include "data/tables/TableText.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// More tables than this describe a clip each, and not the data set.
constexpr std::size_t MostTables = 64;

std::string stemOf(const fs::path& table)
{
    return caseless(table.stem().string());
}

bool hasUsualName(const fs::path& table)
{
    return stemOf(table) == "metadata" || isSplitName(stemOf(table));
}

/// JSON and plain text are used for much else, so they have to show that they are meant as the table.
enum class TableFormat : std::uint8_t { Text, Json, Delimited };

TableFormat formatOf(const fs::path& table)
{
    if (caseless(table.extension().string()) == ".txt") {
        return TableFormat::Text;
    }
    return isJsonTable(table) ? TableFormat::Json : TableFormat::Delimited;
}

/// Common Voice draws its splits from validated.tsv, and has more tables beside them. They can be very large.
void dropCommonVoiceExtras(std::vector<std::string>& tables)
{
    constexpr std::array<std::string_view, 6> Extras{
        "invalidated", "other", "reported", "clip_durations", "validated_sentences", "unvalidated_sentences"};
    const std::set<fs::path> all(tables.begin(), tables.end());
    std::erase_if(tables, [&](const fs::path& table) {
        const auto liesBeside = [&](const char* name) { return all.contains(table.parent_path() / name); };
        return liesBeside("validated.tsv") &&
               (table.filename() == "validated.tsv" ? liesBeside("train.tsv")
                                                    : std::ranges::find(Extras, stemOf(table)) != Extras.end());
    });
}

/// Keeps the tables nearest the root, a whole level at a time.
void dropCrowds(std::vector<std::string>& tables)
{
    const auto depth = [](const std::string& table) { return std::ranges::count(table, '/'); };
    std::ranges::stable_sort(tables, {}, depth);
    if (tables.size() > MostTables) {
        const auto crowded = depth(tables[MostTables]);
        std::erase_if(tables,
                      [&](const std::string& table) { return depth(table) >= crowded && !hasUsualName(table); });
    }
}

/// A workbook is of no interest once it has been saved as a table of the same name.
void dropSavedWorkbooks(std::vector<std::string>& tables)
{
    std::set<fs::path> saved;
    for (fs::path table : tables) {
        if (!hasWorkbookExtension(table)) {
            saved.insert(table.replace_extension());
        }
    }
    std::erase_if(tables, [&](fs::path table) {
        return hasWorkbookExtension(table) && saved.contains(table.replace_extension());
    });
}

std::vector<std::string> likelyTables(const FileTree& tree, const SoundFinder& finder)
{
    std::vector<std::string> delimited;
    std::vector<std::string> others;
    for (const std::string& table : tree.tables) {
        if (formatOf(table) == TableFormat::Delimited) {
            delimited.push_back(table);
        } else if (hasUsualName(table) || finder.find(fs::path(table).stem().string(), {}).empty()) {
            others.push_back(table); // and not a.json or a.wav.json, which describe one clip
        }
    }
    dropCrowds(others);
    std::erase_if(others, [&](const std::string& table) {
        return formatOf(table) == TableFormat::Text && sniffSelections(tree.root / table) != SelectionFormat::Other;
    });
    if (std::ranges::any_of(delimited, [](const std::string& table) { return table.ends_with("validated.tsv"); })) {
        dropCommonVoiceExtras(delimited);
    }
    dropCrowds(delimited);
    delimited.insert(delimited.end(), others.begin(), others.end());
    dropSavedWorkbooks(delimited);
    return delimited;
}

/// Such as Speech Commands' testing_list.txt.
bool isListOfFiles(const Grid& grid)
{
    return formatOf(grid.name) == TableFormat::Text && grid.columns.size() == 1 &&
           hasAudioExtension(grid.columns.front().values.back());
}

/// False only if it is plainly about something else, as a list of the classes is.
bool mayBeAboutSounds(const Grid& grid, const SoundFinder& finder)
{
    const auto namesSound = [](const std::string& cell) {
        return hasAudioExtension(cell) || hasAudioExtension(cell.substr(0, cell.find(' ')));
    };
    return grid.rows.empty() || !grid.problems.empty() || std::ranges::any_of(grid.columns, [&](const Column& column) {
               return (!grid.named && isFileColumnName(column.values.front())) ||
                      !finder.find(column.values.back(), {}).empty() || std::ranges::any_of(column.values, namesSound);
           });
}

/// Reads only its start, as the whole may be past a limit.
bool hasLabelHeader(const fs::path& table)
{
    constexpr std::size_t HeaderRows = 5;
    return std::ranges::any_of(parseRecords(startOf(table)) | std::views::take(HeaderRows), [](const Record& record) {
        return std::ranges::any_of(record.cells, isLabelColumnName);
    });
}

/// For a table that cannot be read. It is an error if labels that the table should have given would be guessed.
Problem unreadableTable(const fs::path& root, const std::string& name, const Error& error, bool mayHoldLabels)
{
    const std::string folder = caseless(fs::path(name).parent_path().filename().string());
    const bool needed = mayHoldLabels && (isNamedAsTable(name) || folder == "meta" || folder == "metadata" ||
                                          hasLabelHeader(root / name));
    return {.kind = "table_ignored",
            .item = name,
            .message = error.what(),
            .severity = needed ? Severity::Error : Severity::Warning};
}

bool hasLabels(const SoundTable& table, const Options& options)
{
    const std::string wanted = looseName(options.text("label_column"));
    const std::vector<std::string> names = table.columnNames();
    return !columnNamed(names, LabelColumnNames).empty() || std::ranges::find(names, wanted, looseName) != names.end();
}

std::vector<SoundTable> readTables(const Source& source, const Options& options, const Job& job,
                                   std::vector<Problem>& problems)
{
    const FileTree& tree = source.tree;
    const std::string input = options.text("input_column");
    FolderMeanings folders = readFolders(tree.sounds, options);
    const bool hasClassFolders = distinctNames(folders.classes).size() > 1;
    const SoundFinder finder(tree, std::move(folders.splits));
    if (source.isTable) {
        std::vector<SoundTable> only;
        only.push_back(soundTableOf(readGrid(tree.root, tree.tables.front()), finder, input, job));
        return only;
    }

    std::vector<SoundTable> tables;
    for (const std::string& name : likelyTables(tree, finder)) {
        job.throwIfStopped();
        const bool delimited = formatOf(name) == TableFormat::Delimited;
        const bool named = delimited || isNamedAsTable(name);
        bool aboutSounds = true;
        try {
            Grid grid = readGrid(tree.root, name);
            if (isListOfFiles(grid)) {
                continue;
            }
            aboutSounds = mayBeAboutSounds(grid, finder);
            SoundTable table = soundTableOf(std::move(grid), finder, input, job);
            if (input.empty() && !tree.sounds.empty() && std::ranges::none_of(table.files, hasAudioExtension)) {
                aboutSounds = false;
                throw badInput("{} names other files than sound. To use it, open it as the data.", name);
            }
            if (named || (hasLabels(table, options) && table.files.size() * 2 >= tree.sounds.size())) {
                tables.push_back(std::move(table));
            }
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::Stopped) {
                throw;
            }
            if (delimited || (named && aboutSounds)) {
                problems.push_back(unreadableTable(tree.root, name, error, aboutSounds || !hasClassFolders));
            }
        }
    }
    if (tables.empty() && !problems.empty() && !input.empty()) {
        throw badInput("{}", problems.front().message);
    }
    return tables;
}

bool isSplit(const SoundTable& table)
{
    return !table.place.split.empty();
}

bool areOneWhole(const SoundTable& first, const SoundTable& other)
{
    return (isSplit(first) && isSplit(other) && formatOf(first.name) == formatOf(other.name)) ||
           fs::path(first.name).filename() == fs::path(other.name).filename();
}

Problem passedOver(const std::string& table, std::string message)
{
    return {.kind = "table_ignored", .item = table, .message = std::move(message), .severity = Severity::Info};
}

std::vector<SoundTable> bestTables(const Source& source, const Options& options, const Job& job,
                                   std::vector<Problem>& problems)
{
    std::vector<SoundTable> tables = readTables(source, options, job, problems);
    const bool bySplit = std::ranges::count_if(tables, isSplit) > 1;
    std::ranges::stable_sort(tables, std::ranges::greater{}, [&](const SoundTable& table) {
        return std::tuple(hasLabels(table, options), formatOf(table.name), table.place.split == TrainName,
                          bySplit && isSplit(table), table.files.size());
    });

    std::vector<SoundTable> chosen;
    std::vector<Problem> others;
    std::size_t listed = 0;
    for (SoundTable& table : tables) {
        if (chosen.empty() || areOneWhole(chosen.front(), table)) {
            listed += table.files.size();
            chosen.push_back(std::move(table));
        } else {
            others.push_back(passedOverFor(chosen.front().name, table.name));
        }
    }

    const bool wanted = chosen.empty() || source.isTable || hasLabels(chosen.front(), options) ||
                        isCommonVoice(chosen.front()) || numberIn(options.text("label_column"));
    if (!wanted && listed * 2 < source.tree.sounds.size()) {
        const std::string& name = chosen.front().name;
        problems.push_back(passedOver(name, fmt::format("{} has no label column and lists few of the sound files, so "
                                                        "it is not used. To use it, open it as the data.",
                                                        name)));
        return {};
    }
    problems.insert(problems.end(), others.begin(), others.end());
    return chosen;
}

} // namespace

std::vector<SoundTable> chooseTables(const Source& source, const Options& options, const Job& job,
                                     std::vector<Problem>& problems)
{
    std::vector<SoundTable> chosen = bestTables(source, options, job, problems);
    const bool labelled = !chosen.empty() || !options.text("label_column").empty() ||
                          !options.text("name_pattern").empty() || !options.text("label").empty();
    for (Problem& problem : problems) {
        if (problem.severity == Severity::Error && labelled) {
            problem.severity = Severity::Warning;
        } else if (problem.severity == Severity::Error && !source.tree.sounds.empty()) {
            problem.message +=
                " To go on without this table, say where the labels are with label_column or name_pattern.";
        }
    }
    return chosen;
}

Problem passedOverFor(const std::string& chosen, const std::string& table)
{
    return passedOver(table,
                      fmt::format("{} is read and {} is not. To use that one, open it as the data.", chosen, table));
}

bool isCommonVoice(const SoundTable& table)
{
    const std::vector<std::string> names = table.columnNames();
    return std::ranges::all_of(std::array{"client_id", "path", "sentence", "up_votes"},
                               [&](const char* name) { return std::ranges::find(names, name) != names.end(); });
}

} // namespace headroom
