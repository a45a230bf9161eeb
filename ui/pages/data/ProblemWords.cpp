#include "ui/pages/data/ProblemWords.h"

#include "core/Units.h"
#include "ui/pages/data/LayoutRules.h"
#include "ui/pages/data/Wording.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"

#include <algorithm>
#include <array>
#include <set>

namespace headroom {
namespace {

/// A kind with no `many` is about the data as a whole, and is not counted. {} is the task's noun.
struct KindWords {
    std::string_view kind;
    std::string_view one;
    std::string_view many;
    bool countsClips = false; ///< and not problems, of which one may be about many
};

constexpr auto Kinds = std::to_array<KindWords>({
    {.kind = "unreadable", .one = "file cannot be read", .many = "files cannot be read"},
    {.kind = "truncated", .one = "file breaks off", .many = "files break off"},
    {.kind = "silent", .one = "clip is silent", .many = "clips are silent", .countsClips = true},
    {.kind = "clipped", .one = "clip is distorted", .many = "clips are distorted", .countsClips = true},
    {.kind = "duplicate", .one = "{} has copies", .many = "{}s have copies"},
    {.kind = "rare_class", .one = "class is rare", .many = "classes are rare"},
    {.kind = "empty_label", .one = "{} has no label", .many = "{}s have no label"},
    {.kind = "no_fold", .one = "{} has no fold", .many = "{}s have no fold"},
    {.kind = "pattern_mismatch", .one = "name does not match", .many = "names do not match"},
    {.kind = "missing_file", .one = "listed file is missing", .many = "listed files are missing"},
    {.kind = "ambiguous_file", .one = "row is ambiguous", .many = "rows are ambiguous"},
    {.kind = "malformed_row", .one = "row is malformed", .many = "rows are malformed"},
    {.kind = "not_in_table", .one = "file is not listed", .many = "files are not listed"},
    {.kind = "repeated_file", .one = "file is listed twice", .many = "files are listed twice"},
    {.kind = "table_ignored", .one = "table is ignored", .many = "tables are ignored"},
    {.kind = "similar_labels", .one = "label has two spellings", .many = "labels have two spellings"},
    {.kind = "class_in_one_split", .one = "class is in one split", .many = "classes are in one split"},
    {.kind = "class_in_one_group", .one = "class is one group", .many = "classes are one group"},
    {.kind = "group_in_both_splits", .one = "group is in both splits", .many = "groups are in both splits"},
    {.kind = "duplicate_in_both_splits", .one = "{} is in both splits", .many = "{}s are in both splits"},
    {.kind = "stale_edit", .one = "edit has no effect", .many = "edits have no effect"},
    {.kind = "empty_input", .one = "row has no input", .many = "rows have no input"},
    {.kind = "empty_target", .one = "row has no target", .many = "rows have no target"},
    {.kind = "empty_transcript", .one = "transcript is empty", .many = "transcripts are empty", .countsClips = true},
    {.kind = "repeated_text", .one = "input has copies", .many = "inputs have copies", .countsClips = true},
    {.kind = "conflicting_labels", .one = "text has two labels", .many = "texts have two labels"},
    {.kind = "text_in_both_splits",
     .one = "{} is in both splits",
     .many = "{}s are in both splits",
     .countsClips = true},
    {.kind = "unpaired_image", .one = "image has no mask", .many = "images have no mask"},
    {.kind = "unpaired_mask", .one = "mask has no image", .many = "masks have no image"},
    {.kind = "mask_size", .one = "mask does not fit", .many = "masks do not fit"},
    {.kind = "not_a_mask", .one = "mask looks like a photo", .many = "masks look like photos"},
    {.kind = "lossy_mask", .one = "mask is a JPEG", .many = "masks are JPEGs"},
    {.kind = "blurred_mask", .one = "mask has soft edges", .many = "masks have soft edges", .countsClips = true},
    {.kind = "mask_thresholded", .one = "mask is thresholded", .many = "masks are thresholded", .countsClips = true},
    {.kind = "mask_turned", .one = "mask is turned to fit", .many = "masks are turned to fit", .countsClips = true},
    {.kind = "mask_scaled", .one = "mask is scaled to fit", .many = "masks are scaled to fit", .countsClips = true},
    {.kind = "orientation_unclear", .one = "mask may be turned", .many = "masks may be turned", .countsClips = true},
    {.kind = "ignored_mask", .one = "mask is all ignored", .many = "masks are all ignored", .countsClips = true},
    {.kind = "mixed_masks", .one = "Masks are of two kinds"},
    {.kind = "palettes_differ", .one = "The masks' palettes differ"},
    {.kind = "unclear_void", .one = "255 may or may not be a class"},
    {.kind = "mask_folders_merged", .one = "Folders of masks are read as one"},
    {.kind = "unknown_colour", .one = "Some colours have no class"},
    {.kind = "unnamed_value", .one = "Some values have no name"},
    {.kind = "empty_class", .one = "Some classes are in no mask"},
    {.kind = "class_names_ignored", .one = "Class names are not used"},
    {.kind = "class_names_differ", .one = "The sources' classes differ"},
    {.kind = "no_transcript", .one = "Some clips have no transcript"},
    {.kind = "not_utf8", .one = "Some text is not UTF-8"},
    {.kind = "direction_guessed", .one = "Check the direction"},
    {.kind = "transcripts_unused", .one = "Transcripts are not used"},
    {.kind = "unclear_columns", .one = "Choose the columns"},
    {.kind = "label_guessed", .one = "Check the labels"},
    {.kind = "input_guessed", .one = "Check the input"},
    {.kind = "measured_label", .one = "Labels look like measurements"},
    {.kind = "label_lists", .one = "Labels look like lists"},
    {.kind = "times_ignored", .one = "Start and end times are not used"},
    {.kind = "one_recording", .one = "Only one recording"},
    {.kind = "not_annotated", .one = "Some recordings have no table"},
    {.kind = "one_class", .one = "Only one class"},
});

void excludeAll(const ProblemGroup& group, Draft& draft)
{
    DataEdits edits = *draft.edits();
    for (const std::int64_t entry : group.entries) {
        edits.excluded.insert(group.dataset->entries[entry].id);
    }
    draft.setEdits(edits);
}

void excludeCopies(const ProblemGroup& group, Draft& draft)
{
    DataEdits edits = *draft.edits();
    std::set<std::uint64_t> kept;
    for (const std::int64_t row : group.entries) {
        const Entry& entry = group.dataset->entries[row];
        // Each sound has a problem of its own, while one problem lists all the texts.
        const std::uint64_t original =
            entry.portion == Portion::Line ? entry.digest : group.itemAbout(*group.dataset, entry).value_or(0);
        if (!edits.excluded.contains(entry.id) && !kept.insert(original).second) {
            edits.excluded.insert(entry.id);
        }
    }
    draft.setEdits(edits);
}

void mergeSpellings(const ProblemGroup& group, Draft& draft)
{
    std::map<std::string_view, std::int64_t> clips;
    for (const std::int64_t row : group.entries) {
        for (const int label : group.dataset->entries[row].labels()) {
            ++clips[group.dataset->classes[label]];
        }
    }
    std::vector<std::string> commonest(group.items.size());
    for (const auto& [name, item] : group.itemOfClass) {
        if (commonest[item].empty() || clips[name] > clips[commonest[item]]) {
            commonest[item] = name;
        }
    }
    DataEdits edits = *draft.edits();
    for (const auto& [name, item] : group.itemOfClass) {
        edits.rename(name, commonest[item]);
    }
    draft.setEdits(edits);
}

void dropEdits(const ProblemGroup& group, Draft& draft)
{
    DataEdits edits = *draft.edits();
    for (const Notice& item : group.items) {
        edits.forget(item.title);
    }
    draft.setEdits(edits);
}

} // namespace

QString problemTitle(const ProblemGroup& group)
{
    const std::int64_t count = std::ssize(group.items);
    const auto* words = std::ranges::find(Kinds, group.kind, &KindWords::kind);
    if (words == Kinds.end()) {
        return capitalized(toQString(group.kind).replace(u'_', u' ')) +
               toQString(count > 1 ? ": " + formatCount(count) : "");
    }
    if (words->many.empty()) {
        return toQString(words->one);
    }
    const std::int64_t clips = std::ssize(group.entries);
    const TaskInfo& task = infoOf(group.dataset->task);
    // Among texts, the last problem of a kind may stand for many more.
    const bool isCounted = !task.reads() || words->countsClips || count == 1;
    const std::string title =
        isCounted ? countOf(words->countsClips ? std::max(count, clips) : count, words->one, words->many)
                  : fmt::format("Some {}", words->many);
    return toQString(fmt::format(fmt::runtime(title), task.noun));
}

Remedy remedyFor(const ProblemGroup& group)
{
    if (group.kind == "similar_labels") {
        return {.text = QObject::tr("Merge"),
                .explanation = QObject::tr("Give each of these classes its commonest spelling"),
                .apply = mergeSpellings};
    }
    if (group.kind == "stale_edit") {
        return {.text = QObject::tr("Drop all"), .explanation = QObject::tr("Undo these edits"), .apply = dropEdits};
    }
    if (group.kind == "label_lists") {
        return {.text = QObject::tr("Split them"),
                .explanation = QObject::tr("Allow several labels an example"),
                .apply = [](const ProblemGroup&, Draft& draft) { draft.setOption("multi_label", true); }};
    }
    if (group.kind == "direction_guessed") {
        return {.text = QObject::tr("Swap sides"),
                .explanation = QObject::tr("Learn the other direction"),
                .apply = [](const ProblemGroup& guess, Draft& draft) {
                    draft.setOptions(withSidesSwapped(draft.options(), guess.dataset->roles));
                }};
    }
    if (group.kind == "transcripts_unused") {
        return {.text = QObject::tr("Learn them"),
                .explanation = QObject::tr("Make the task speech recognition"),
                .apply = [](const ProblemGroup& unused, Draft& draft) {
                    draft.setOptions(withOtherTask(draft.options(), unused.dataset->task, TaskKind::SpeechRecognition));
                }};
    }
    if (group.kind.starts_with("duplicate") || group.kind == "repeated_text") {
        return {.text = QObject::tr("Keep one of each"),
                .explanation = QObject::tr("Exclude every copy but the first"),
                .apply = excludeCopies};
    }
    if (group.entries.empty() || group.items.front().severity == Severity::Error) {
        return {};
    }
    return {.text = QObject::tr("Exclude all"),
            .explanation = QObject::tr("Leave out %1")
                               .arg(toQString(countOf(std::ssize(group.entries), infoOf(group.dataset->task).noun))),
            .apply = excludeAll};
}

} // namespace headroom
