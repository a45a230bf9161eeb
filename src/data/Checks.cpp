#include "data/Checks.h"

#include "core/Units.h"
#include "data/ClipChecks.h"
#include "data/Names.h"
#include "data/texts/TextChecks.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace headroom {
namespace {

std::string_view nounOf(const Dataset& dataset)
{
    return infoOf(dataset.task).noun;
}

Problem noOutputs(const Dataset& dataset)
{
    return {.kind = "no_targets",
            .message = fmt::format("No {} were found. Choose the column that holds them (label_column) among {}{}.",
                                   answersOf(dataset.task), listOfNames(dataset.columns),
                                   infoOf(dataset.task).hears ? ", or put a .txt file beside each clip" : ""),
            .severity = Severity::Error};
}

/// Whether it has what the task learns to give.
bool hasAnswers(const Dataset& dataset)
{
    return infoOf(dataset.task).classifies ? !dataset.classes.empty() : !dataset.roles.label.empty();
}

/// `candidates` may be empty.
Problem noLabels(const Dataset& dataset, const std::string& candidates = {})
{
    if (!infoOf(dataset.task).classifies) {
        return noOutputs(dataset);
    }
    const std::string cause = dataset.roles.label.empty() ? "No labels were found"
                                                          : fmt::format("The label column {} is empty for every {}",
                                                                        dataset.roles.label, nounOf(dataset));
    return {.kind = "no_labels",
            .message = candidates.empty()
                           ? fmt::format("{}. Choose the column that holds them (label_column) among {}, or put each "
                                         "class in a folder of its own.",
                                         cause, listOfNames(dataset.columns))
                           : fmt::format("{}. Choose a column as the label (label_column). Those whose values could "
                                         "be classes: {}.",
                                         cause, candidates),
            .severity = Severity::Error};
}

Problem tooFewClassesInMasks(const std::vector<std::string>& trained)
{
    return {.kind = "one_class",
            .item = trained.empty() ? "" : trained.front(),
            .message =
                fmt::format("But for ignored pixels, the training masks hold {}, and a model needs at least two. "
                            "To ignore none, set ignore_index to -1 and turn off reduce_labels.",
                            trained.empty() ? "no class" : "only the class " + trained.front()),
            .severity = Severity::Error};
}

std::string takeLabelCandidates(std::vector<Problem>& problems)
{
    const auto note = std::ranges::find(problems, LabelCandidates, &Problem::kind);
    std::string candidates = note == problems.end() ? std::string() : note->message;
    std::erase_if(problems, [](const Problem& problem) { return problem.kind == LabelCandidates; });
    return candidates;
}

Problem classProblem(const char* kind, const std::string& name, std::string message)
{
    return {.kind = kind, .item = name, .message = std::move(message), .classes = {name}};
}

std::vector<std::string> classesIn(const Dataset& dataset, Split split)
{
    const std::vector<std::int64_t> counts = dataset.classCounts(split);
    std::vector<std::string> names;
    for (std::size_t label = 0; label < counts.size(); ++label) {
        if (counts[label] > 0) {
            names.push_back(dataset.classes[label]);
        }
    }
    return names;
}

/// A clip with several labels is among those of each.
std::vector<Rows> rowsByClass(const Dataset& dataset)
{
    std::vector<Rows> rows(dataset.classes.size());
    for (std::size_t row = 0; row < dataset.entries.size(); ++row) {
        for (const int label : dataset.entries[row].labels()) {
            rows.at(label).push_back(row);
        }
    }
    return rows;
}

void checkSimilarLabels(Dataset& dataset)
{
    std::map<std::string, std::vector<std::string>> spellings;
    for (const std::string& name : dataset.classes) {
        spellings[looseName(name.substr(0, name.find_last_not_of('.') + 1))].push_back(name);
    }
    for (const auto& [key, names] : spellings) {
        if (names.size() > 1) {
            std::vector<std::string> quoted(names.size());
            std::ranges::transform(names, quoted.begin(), [](const std::string& name) { return '"' + name + '"'; });
            dataset.problems.push_back({.kind = "similar_labels",
                                        .item = names.front(),
                                        .message = fmt::format("{} are probably one class, but count as {}. To merge "
                                                               "them, give them one name with rename_classes.",
                                                               listOfNames(quoted), names.size()),
                                        .classes = names});
        }
    }
}

void checkValidationClasses(Dataset& dataset)
{
    if (const std::vector<std::string> names = classesIn(dataset, Split::Validation); names.size() == 1) {
        dataset.problems.push_back(classProblem("one_validation_class", names.front(),
                                                fmt::format("Every validation {} is of the class {}, so ROC AUC is "
                                                            "undefined and the other scores say little.",
                                                            nounOf(dataset), names.front())));
    }
}

void checkClassesInBothSplits(Dataset& dataset)
{
    const std::vector<std::int64_t> train = dataset.classCounts(Split::Train);
    const std::vector<std::int64_t> validation = dataset.classCounts(Split::Validation);
    const bool validates = !dataset.rowsOf(Split::Validation).empty();
    const std::vector<std::int64_t> unused = dataset.classCounts(Split::Unused);
    for (std::size_t label = 0; label < dataset.classes.size(); ++label) {
        const bool isHeld = train[label] + validation[label] + unused[label] > 0; // masks may lack a class
        if (isHeld && (train[label] == 0 || (validates && validation[label] == 0))) {
            const std::string& name = dataset.classes[label];
            dataset.problems.push_back(classProblem(
                "class_in_one_split", name,
                train[label] == 0
                    ? fmt::format("The class {} has no training {}s, so it cannot be learned.", name, nounOf(dataset))
                    : fmt::format("The class {} has no validation {}s, so no score covers it.", name,
                                  nounOf(dataset))));
        }
    }
}

void checkClassesOfOneGroup(Dataset& dataset, std::span<const Rows> classRows)
{
    const auto groupOf = [&](std::size_t row) -> const std::string& { return dataset.entries[row].group; };
    for (std::size_t label = 0; label < classRows.size(); ++label) {
        const Rows& rows = classRows[label];
        if (rows.size() > 1 && !groupOf(rows.front()).empty() &&
            std::ranges::count(rows, groupOf(rows.front()), groupOf) == std::ssize(rows)) {
            const std::string& name = dataset.classes[label];
            dataset.problems.push_back(
                classProblem("class_in_one_group", name,
                             fmt::format("All {} of the class {} share the group {}, so a model may learn that "
                                         "{} instead of the class, and no fair split can tell.",
                                         countOf(std::ssize(rows), nounOf(dataset)), name, groupOf(rows.front()),
                                         infoOf(dataset.task).hears ? "recording" : "group")));
        }
    }
}

/// Half of the clips are in classes no larger than this. The background is as large as the user cares to make it.
std::int64_t usualClassSize(const Dataset& dataset, std::span<const Rows> classRows)
{
    std::vector<std::int64_t> sizes;
    for (std::size_t label = 0; label < classRows.size(); ++label) {
        if (dataset.classes[label] != dataset.backgroundLabel) {
            sizes.push_back(std::ssize(classRows[label]));
        }
    }
    std::ranges::sort(sizes);
    std::int64_t left = std::reduce(sizes.begin(), sizes.end());
    for (const std::int64_t size : sizes) {
        left -= 2 * size;
        if (left <= 0) {
            return size;
        }
    }
    return 0;
}

void checkRareClasses(Dataset& dataset, std::span<const Rows> classRows)
{
    constexpr std::int64_t FewClips = 10;
    const std::int64_t usual = usualClassSize(dataset, classRows);
    for (std::size_t label = 0; label < classRows.size(); ++label) {
        const std::int64_t clips = std::ssize(classRows[label]);
        if (clips * (clips < FewClips ? 4 : 50) > usual) {
            continue;
        }
        const std::string& name = dataset.classes[label];
        Problem problem =
            classProblem("rare_class", name,
                         fmt::format("The class {} has only {}, where {} is usual, so it will be learned "
                                     "and scored poorly. Add {}s, merge it with another, leave it out "
                                     "with classes, or set class_weights to balanced.",
                                     name, countOf(clips, nounOf(dataset)), formatCount(usual), nounOf(dataset)));
        for (const std::size_t row : classRows[label]) {
            problem.clips.push_back(dataset.entries[row].id);
        }
        dataset.problems.push_back(std::move(problem));
    }
}

} // namespace

std::string_view answersOf(TaskKind task)
{
    if (infoOf(task).hasClasses()) {
        return infoOf(task).segments ? "masks" : "labels";
    }
    return infoOf(task).hears ? "transcripts" : "outputs";
}

std::optional<Problem> obstacleToTraining(const Dataset& dataset)
{
    if (!hasAnswers(dataset)) {
        return noLabels(dataset);
    }
    const std::vector<std::string> trained = classesIn(dataset, Split::Train);
    if (dataset.rowsOf(Split::Train).empty()) {
        return Problem{.kind = "nothing_to_train_on",
                       .message =
                           fmt::format("No {} is left to train on. Hold out less, or name the split to learn from with "
                                       "train_split.",
                                       nounOf(dataset)),
                       .severity = Severity::Error};
    }
    if (dataset.images && trained.size() < 2) {
        return tooFewClassesInMasks(trained);
    }
    if (trained.size() == 1) {
        return Problem{.kind = "one_class",
                       .item = trained.front(),
                       .message = fmt::format("Every training {} is of the class {}. A classifier needs at least two.",
                                              nounOf(dataset), trained.front()),
                       .severity = Severity::Error};
    }
    return std::nullopt;
}

void checkDataset(Dataset& dataset, DataUse use, std::span<const Rows> identical)
{
    const std::string candidates = takeLabelCandidates(dataset.problems);
    const TaskInfo& task = infoOf(dataset.task);
    if (task.hears) {
        checkTruncated(dataset);
    }
    (task.reads() ? checkRepeatedTexts : checkDuplicates)(dataset, identical);
    if (task.classifies) {
        checkSimilarLabels(dataset);
        checkValidationClasses(dataset);
    }
    if (!hasAnswers(dataset)) {
        if (dataset.problemCount(UnclearColumns) == 0) {
            dataset.problems.push_back(noLabels(dataset, candidates));
        }
    } else if (use == DataUse::Training) {
        if (const std::optional<Problem> obstacle = obstacleToTraining(dataset)) {
            dataset.problems.push_back(*obstacle);
        } else {
            checkClassesInBothSplits(dataset);
        }
        if (task.classifies) {
            const std::vector<Rows> classRows = rowsByClass(dataset);
            checkRareClasses(dataset, classRows);
            checkClassesOfOneGroup(dataset, classRows);
        }
        checkLeaks(dataset, task.reads() ? std::span<const Rows>() : identical);
    }
    condenseProblems(dataset);
    std::ranges::stable_sort(dataset.problems, std::ranges::greater{}, &Problem::severity);
}

} // namespace headroom
