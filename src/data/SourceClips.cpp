#include "data/SourceClips.h"

#include "data/Checks.h"
#include "data/Holdout.h"
#include "data/Labels.h"
#include "data/Location.h"
#include "data/Names.h"
#include "data/SplitNames.h"
#include "data/Splitter.h"
#include "data/images/ClassNameFiles.h"
#include "data/layouts/Layout.h"
#include "data/texts/TextRoles.h"
#include "data/texts/Transcripts.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace fs = std::filesystem;

namespace headroom {
namespace {

SourceClips listed(const Source& found, const Options& options, const Job& job)
{
    SourceClips source{.path = found.path,
                       .root = found.tree.root,
                       .title = found.title,
                       .synthetic = found.synthetic,
                       .listing = listSource(found, options, job)};
    // A table of sound describes its folder, but one of texts stands alone, and may lie among the downloads.
    if (const std::string name = found.path.stem().string();
        found.isTable && source.listing.holdsTexts() && splitWordIn(name).empty()) {
        source.title = composed(name);
    }
    if (source.listing.holdsImages()) {
        source.names = findClassNames(found, source.listing, options, job);
    }
    return source;
}

/// Settles the task, and returns the options with the label's column named, unless it is audio classification.
Options chooseTask(SourceClips& source, const FileTree& tree, Options options, const Job& job)
{
    Listing& listing = source.listing;
    if (listing.holdsImages()) {
        source.task = TaskKind::ImageSegmentation;
        options.set("label_column", listing.guesses.label);
        return options;
    }
    const TextRoles roles =
        listing.holdsTexts() ? textRolesOf(listing, options) : findTranscripts(listing, tree, options, job);
    source.task = roles.task;
    source.inputs = roles.inputs;
    if (roles.task != TaskKind::AudioClassification) {
        std::erase_if(listing.problems, [](const Problem& problem) { return problem.kind == "label_guessed"; });
        options.set("label_column", roles.label.empty() ? std::string(NoColumn) : roles.label);
    }
    if (std::ranges::count(listing.problems, UnclearColumns, &Problem::kind) == 0) {
        listing.problems.insert(listing.problems.end(), roles.problems.begin(), roles.problems.end());
    }
    return options;
}

/// Benchmarks such as GLUE give -1 for the test labels that they keep secret. Anywhere else it is a class.
void dropHiddenLabels(std::vector<ListedClip>& clips)
{
    const auto isTest = [](const ListedClip& clip) { return clip.entry.splitName == TestName; };
    const auto isHidden = [](const ListedClip& clip) { return !clip.labels.empty() && clip.labels.front() == "-1"; };
    if (std::ranges::all_of(clips, isTest) || !std::ranges::equal(clips, clips, {}, isTest, isHidden)) {
        return;
    }
    for (ListedClip& clip : clips | std::views::filter(isTest)) {
        clip.labels.clear();
    }
}

void makeClips(SourceClips& source, const FileTree& tree, const Options& options, const Job& job)
{
    Listing& listing = source.listing;
    source.roles = chooseRoles(listing, chooseTask(source, tree, options, job), listing.problems);
    if (listing.holdsTexts()) {
        source.roles.input = fmt::to_string(fmt::join(source.inputs, ","));
        flattenLists(listing, infoOf(source.task).classifies ? source.roles.label : "");
    }
    // An output is no label, but `classes` may still choose among the outputs.
    ColumnRoles roles = source.roles;
    if (listing.holdsImages() || (infoOf(source.task).writes() && options.list("classes").empty())) {
        roles.label.clear();
    }
    source.clips = clipsOf(listing, roles);
    if (source.task == TaskKind::TextClassification) {
        dropHiddenLabels(source.clips);
    }
    listing.files = std::vector<std::string>();
    listing.splits = std::vector<std::string>();
    listing.masks = std::vector<std::string>();
    listing.places = std::vector<Place>();
}

/// Throws BadInput if the source has no such split.
std::string splitNamedBy(std::string_view option, const SourceClips& source, const Options& options)
{
    std::string split = splitNameOf(options.text(option));
    const auto isIn = [&](const ListedClip& clip) { return clip.entry.splitName == split; };
    if (!split.empty() && std::ranges::none_of(source.clips, isIn)) {
        throw badInput("{} is \"{}\", but {} has no such split.", option, split, source.path.string());
    }
    return split;
}

/// Splits that the source names for itself take the names that the data as a whole goes by, and the place of any that
/// had those.
void renameOwnSplits(SourceClips& source, const Options& own, const Options& options)
{
    std::map<std::string, std::string> renamed;
    for (const auto& [option, usual] : {std::pair("train_split", TrainName), std::pair("eval_split", ValidationName)}) {
        if (own.text(option) != options.text(option)) {
            renamed[splitNamedBy(option, source, own)] =
                options.isSet(option) ? splitNameOf(options.text(option)) : std::string(usual);
        }
    }
    std::erase_if(source.clips, [&](const ListedClip& clip) {
        const auto isReplaced = [&](const auto& names) { return names.second == clip.entry.splitName; };
        return !renamed.contains(clip.entry.splitName) && std::ranges::any_of(renamed, isReplaced);
    });
    for (ListedClip& clip : source.clips) {
        if (const auto found = renamed.find(clip.entry.splitName); found != renamed.end()) {
            clip.entry.splitName = found->second;
        }
    }
}

Options optionsForEvalData(Options options, const Listing& listing, const SourceClips& first,
                           const std::vector<std::string>& classes)
{
    const ColumnRoles& roles = first.roles;
    const auto isClass = [&](const std::string& label) {
        return std::ranges::binary_search(classes, label, NaturalOrder{});
    };
    if (const Column* labels = listing.find(roles.label);
        labels != nullptr && (!infoOf(first.task).classifies || std::ranges::any_of(labels->values, isClass))) {
        options.set("label_column", labels->name);
    }
    if (!first.inputs.empty() &&
        std::ranges::all_of(first.inputs, [&](const std::string& name) { return listing.find(name) != nullptr; })) {
        options.set("input_column", roles.input);
    }
    options.set("group_column", listing.find(roles.group) != nullptr ? roles.group : std::string(NoColumn));
    options.set("fold_column", NoColumn);
    return options;
}

bool isTypedAsList(const SourceClips& source)
{
    const Column* labels = source.roles.label.empty() ? nullptr : source.listing.find(source.roles.label);
    return labels != nullptr && labels->holdsLists;
}

/// Each clip's first label, as a number.
std::vector<int> labelNumbers(const std::vector<ListedClip>& clips)
{
    std::map<std::string_view, int> numbers;
    std::vector<int> labels;
    labels.reserve(clips.size());
    for (const ListedClip& clip : clips) {
        const std::string_view name = clip.labels.empty() ? std::string_view() : clip.labels.front();
        labels.push_back(numbers.try_emplace(name, static_cast<int>(numbers.size())).first->second);
    }
    return labels;
}

} // namespace

bool SourceClips::hasLabelLists() const
{
    return isTypedAsList(*this) && std::ranges::any_of(clips, [](const ListedClip& clip) {
               return !clip.labels.empty() && clip.labels.front().find(ListSeparator) != std::string::npos;
           });
}

void SourceClips::splitLabelCells()
{
    gatherLabels(clips, isTypedAsList(*this));
}

void SourceClips::rebase(const fs::path& newRoot)
{
    for (ListedClip& clip : clips) {
        const bool isItsOwnGroup = clip.entry.group == clip.entry.file(); // as a recording's windows are
        clip.entry.id = rebased(clip.entry.id, root, newRoot);
        if (!clip.entry.mask.empty()) {
            clip.entry.mask = rebased(clip.entry.mask, root, newRoot);
        }
        if (isItsOwnGroup) {
            clip.entry.group = clip.entry.file();
        }
    }
    Annotations annotations;
    for (auto& [file, marks] : listing.annotations) {
        annotations.emplace(rebased(file, root, newRoot), std::move(marks));
    }
    listing.annotations = std::move(annotations);
    root = newRoot;
}

SourceClips listClips(const Options& own, const Options& options, const Job& job)
{
    const Source found = findSource(own.text("data"), job);
    SourceClips source = listed(found, own, job);
    const std::string label = composed(own.text("label"));
    makeClips(source, found.tree, label.empty() ? own : own.overriddenBy({{"label_column", NoColumn}}), job);
    if (!label.empty() && !infoOf(source.task).segments) {
        for (ListedClip& clip : source.clips) {
            clip.labels = {label};
        }
    }
    renameOwnSplits(source, own, options);
    return source;
}

SourceClips listEvalClips(const Options& options, const SourceClips& first, const std::vector<std::string>& classes,
                          const Job& job)
{
    Options own = withTask(options, first.task);
    own.unset("max_train_samples");
    own.unset("take");
    const Source found = findSource(options.text("eval_data"), job);
    SourceClips source = listed(found, own, job);
    makeClips(source, found.tree, optionsForEvalData(own, source.listing, first, classes), job);
    std::erase_if(source.listing.problems, [](const Problem& problem) { return problem.kind == "direction_guessed"; });
    if (const std::string split = splitNamedBy("eval_split", source, options); !split.empty()) {
        std::erase_if(source.clips, [&](const ListedClip& clip) { return clip.entry.splitName != split; });
    }
    if (infoOf(first.task).classifies ? classesOf(source.clips).empty() : source.roles.label.empty()) {
        throw badInput("No {} were found in eval_data, {}. Arrange it as the data is.", answersOf(first.task),
                       source.path.string());
    }
    for (ListedClip& clip : source.clips) {
        clip.entry.splitName = EvalDataSplit;
    }
    return source;
}

void takeClips(std::vector<ListedClip>& clips, const Options& own, TaskKind task)
{
    const auto most = static_cast<std::size_t>(own.optionalInteger("take").value_or(std::ssize(clips)));
    if (most >= clips.size()) {
        return;
    }
    std::map<std::string_view, Rows> splits;
    for (std::size_t row = 0; row < clips.size(); ++row) {
        splits[clips[row].entry.splitName].push_back(row);
    }
    const std::vector<int> labels = labelNumbers(clips);
    const Random random(static_cast<std::uint64_t>(own.integer("seed")), Stream::Subset);
    Rows kept;
    for (auto& [name, rows] : splits) {
        rows = own.isSet("label") || !infoOf(task).classifies ? rows : sampleAcrossClasses(labels, rows, most, random);
        std::ranges::copy(std::span(rows).first(std::min(most, rows.size())), std::back_inserter(kept));
    }
    std::ranges::sort(kept);

    std::vector<ListedClip> taken;
    taken.reserve(kept.size());
    for (const std::size_t row : kept) {
        taken.push_back(std::move(clips[row]));
    }
    clips = std::move(taken);
}

} // namespace headroom
