#include "data/texts/Transcripts.h"

#include "core/ModelCatalog.h"
#include "data/Names.h"
#include "data/PathColumns.h"
#include "data/annotations/Selections.h"
#include "data/tables/ColumnNames.h"
#include "data/tables/SoundTable.h"
#include "data/tables/TableText.h"
#include "data/texts/ColumnKinds.h"

#include <algorithm>
#include <unordered_set>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr std::string_view SidecarColumn = "transcript";

/// As they may be even here, if none of their marks could be used. Goes by the first few.
bool areAnnotations(const std::vector<std::string>& sidecars, const fs::path& root)
{
    constexpr int MostLooks = 20;
    int marked = 0;
    int written = 0;
    for (auto file = sidecars.begin(); file != sidecars.end() && marked + written < MostLooks; ++file) {
        const SelectionFormat format = file->empty() ? SelectionFormat::Empty : sniffSelections(root / *file);
        if (format != SelectionFormat::Empty) {
            ++(format == SelectionFormat::Other ? written : marked);
        }
    }
    return marked > written;
}

/// For each row, a.txt or a.wav.txt; empty if it has neither.
std::vector<std::string> sidecarsOf(const Listing& listing, const FileTree& tree)
{
    if (!listing.places.empty() || tree.texts.empty()) {
        return {};
    }
    const std::unordered_set<std::string_view> texts(tree.texts.begin(), tree.texts.end());
    std::vector<std::string> sidecars;
    for (const std::string& file : listing.files) {
        const std::string stem = fs::path(file).replace_extension().generic_string();
        const std::array names{stem + ".txt", file + ".txt", stem + ".TXT"};
        const auto* found = std::ranges::find_if(names, [&](const std::string& name) { return texts.contains(name); });
        sidecars.push_back(found == names.end() ? "" : *found);
    }
    return areAnnotations(sidecars, tree.root) ? std::vector<std::string>() : sidecars;
}

void addSidecarColumn(Listing& listing, const std::vector<std::string>& sidecars, const fs::path& root, const Job& job)
{
    std::vector<std::string>& transcripts = listing.column(SidecarColumn).values;
    std::vector<bool> kept(sidecars.size());
    for (std::size_t row = 0; row < sidecars.size(); ++row) {
        reportEvery(row, sidecars.size(), "Reading transcripts", job);
        const std::string& file = listing.files[row];
        std::string fault = fmt::format("{} has no .txt file beside it, so it is left out.", file);
        try {
            if (!sidecars[row].empty()) {
                transcripts[row] = withoutSpaces(readWrittenText(root, sidecars[row], listing.problems));
                std::ranges::replace(transcripts[row], '\n', ' ');
                kept[row] = true;
            }
        } catch (const Error& error) {
            fault = fmt::format("{} is left out. {}", file, error.what());
        }
        if (!kept[row]) {
            listing.problems.push_back({.kind = "no_transcript", .item = file, .message = std::move(fault)});
        }
    }
    keepRows(listing.files, kept);
    keepRows(listing.splits, kept);
    for (Column& column : listing.columns) {
        keepRows(column.values, kept);
    }
}

/// Whether names or folders give it classes, or a table does with its only other column. A guess from the files' names
/// or from one column among many is not enough to pass transcripts over.
bool hasPlainClasses(const Listing& listing)
{
    const std::string& guess = listing.guesses.label;
    const Column* column = guess.empty() ? nullptr : listing.find(guess);
    const bool isOfTable = listing.labelIsGuessed && column != nullptr && !guess.starts_with("part");
    return listing.find("label") != nullptr || isLabelColumnName(lastKeyOf(guess)) ||
           (guess == FolderColumn && distinctNames(column->values).size() > 1) ||
           (isOfTable && looksLikeClasses(*column));
}

/// Of a model outside the catalog, nothing is known until its config is read.
bool onlyAClassifierWouldDo(const Options& options)
{
    const CatalogModel* model = options.isSet("model") ? findCatalogModel(options.text("model")) : nullptr;
    return (model != nullptr && model->tasks == std::vector{TaskKind::AudioClassification}) ||
           options.isSet("background_label") || !options.map("rename_classes").empty();
}

bool holdsTranscripts(const Column& column)
{
    const std::string_view key = lastKeyOf(column.name);
    if (isAmong(key, TranscriptColumnNames)) {
        return !looksLikeClasses(column);
    }
    // A class may have a long name, but then it is that of many clips.
    return !isLabelColumnName(key) && !column.holdsLists && !isTerse(column) &&
           distinctNames(column.values).size() * 2 > column.values.size();
}

/// `column` is empty for none. Text files beside classified clips are as likely to be notes, and go unmentioned.
std::vector<Problem> unusedTranscripts(const std::string& column)
{
    if (column.empty()) {
        return {};
    }
    return {{.kind = "transcripts_unused",
             .item = column,
             .message = fmt::format("The clips are classified, but also have transcripts, in the column {}. To learn "
                                    "those, set task to speech-recognition.",
                                    column),
             .severity = Severity::Info}};
}

/// `column` is the one that a classifier would take, or empty.
std::vector<Problem> unusedClasses(const std::string& column)
{
    if (column.empty()) {
        return {};
    }
    return {{.kind = "label_guessed",
             .item = column,
             .message = fmt::format("The clips have transcripts, so those are learned. To classify the clips by {} "
                                    "instead, choose it as the label (label_column).",
                                    column),
             .severity = Severity::Info}};
}

/// Going by the options alone.
bool isToClassify(const Options& options)
{
    const std::optional<TaskKind> task = chosenTask(options);
    return task ? task == TaskKind::AudioClassification
                : asksForClasses(options) || caseless(options.text("label_column")) == NoColumn;
}

/// Of annotated recordings, whose windows can only be classified.
void requireNoTask(std::optional<TaskKind> task, const std::filesystem::path& root)
{
    if (task) {
        throw badInput("{} holds annotated recordings, whose windows can only be classified. For {}, cut them into "
                       "a clip for each transcript.",
                       root.string(), infoOf(*task).name);
    }
}

/// One is enough if they were asked for, and else half of the clips must have one.
bool areEnough(const std::vector<std::string>& sidecars, bool askedFor)
{
    const std::int64_t found = std::ssize(sidecars) - std::ranges::count(sidecars, std::string());
    return found > (askedFor ? 0 : (std::ssize(sidecars) - 1) / 2);
}

/// The column to take where none is named for transcripts. `sidecars` is null if there are too few.
std::string unnamedTranscripts(Listing& listing, const std::vector<std::string>* sidecars,
                               const std::filesystem::path& root, const Job& job)
{
    if (sidecars == nullptr) {
        return listing.firstOf(std::array<std::string_view, 2>{"label", "target"});
    }
    addSidecarColumn(listing, *sidecars, root, job);
    return std::string(SidecarColumn);
}

} // namespace

TextRoles findTranscripts(Listing& listing, const FileTree& tree, const Options& options, const Job& job)
{
    const std::optional<TaskKind> task = chosenTask(options);
    const std::string named = options.text("label_column");
    TextRoles classes{.task = TaskKind::AudioClassification};
    if (isToClassify(options)) {
        return classes;
    }
    if (!listing.annotations.empty()) {
        requireNoTask(task, tree.root);
        return classes;
    }

    const std::vector<std::string> names = listing.columnNames();
    const bool namesSidecars = listing.find(named) == nullptr && (named == SidecarColumn || named.ends_with("txt"));
    const std::vector<std::string> sidecars = sidecarsOf(listing, tree);
    const bool hasSidecars = areEnough(sidecars, /*askedFor=*/task || namesSidecars);

    TextRoles speech{.task = TaskKind::SpeechRecognition};
    if (named.empty()) {
        speech.label = columnNamed(names, TranscriptColumnNames);
        const std::string& guess = listing.guesses.label;
        const bool hasClasses = hasPlainClasses(listing) || (!guess.empty() && onlyAClassifierWouldDo(options));
        if (!task && (hasClasses || (speech.label.empty() && !hasSidecars))) {
            classes.problems = unusedTranscripts(speech.label);
            return classes;
        }
        speech.problems = unusedClasses(task || guess == speech.label ? "" : guess);
    } else if (caseless(named) == NoColumn) {
        return speech;
    } else if (!namesSidecars || !hasSidecars) {
        const std::size_t place = columnPlace(names, named, "label_column");
        speech.label = names[place];
        return task || holdsTranscripts(listing.columns[place]) ? speech : classes;
    }

    if (speech.label.empty()) {
        speech.label = unnamedTranscripts(listing, hasSidecars ? &sidecars : nullptr, tree.root, job);
    }
    return speech;
}

} // namespace headroom
