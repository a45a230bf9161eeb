#include "data/texts/TextChecks.h"

#include "core/Units.h"
#include "data/ClipChecks.h"
#include "data/Names.h"

#include <algorithm>
#include <map>

namespace headroom {
namespace {

constexpr std::size_t MostOfAKind = 5;

void append(std::vector<std::string>& ids, std::vector<std::string> more)
{
    std::ranges::move(more, std::back_inserter(ids));
}

void reportRepeats(Dataset& dataset, std::span<const Rows> identical)
{
    Problem repeats{.kind = "repeated_text", .severity = Severity::Info};
    std::int64_t sets = 0;
    for (const Rows& rows : identical) {
        std::vector<std::string> ids = idsOf(dataset, rows);
        if (std::vector<std::string> classes = disputedClasses(dataset, rows); !classes.empty()) {
            dataset.problems.push_back({.kind = "conflicting_labels",
                                        .item = ids.front(),
                                        .message = fmt::format("{} are the same text, but their labels differ: {}. "
                                                               "Exclude or relabel those that are wrong.",
                                                               listOfNames(ids), listOfNames(classes)),
                                        .clips = ids,
                                        .classes = std::move(classes)});
        } else {
            append(repeats.clips, std::move(ids));
            ++sets;
        }
    }
    if (sets > 0) {
        repeats.item = repeats.clips.front();
        repeats.message = fmt::format("The data has {} more than once, in {}, such as {} and {}. A holdout keeps each "
                                      "on one side.",
                                      countOf(sets, "input"), countOf(std::ssize(repeats.clips), "row"), repeats.item,
                                      repeats.clips[1]);
        dataset.problems.push_back(std::move(repeats));
    }
}

void reportLeaks(Dataset& dataset, std::span<const Rows> identical)
{
    std::vector<std::string> held;
    std::string twin;
    for (const Rows& rows : identical) {
        const auto trained =
            std::ranges::find_if(rows, [&](std::size_t row) { return dataset.entries[row].split == Split::Train; });
        for (const std::size_t row : rows) {
            if (trained != rows.end() && isHeldOut(dataset.entries[row])) {
                twin = held.empty() ? dataset.entries[*trained].id : twin;
                held.push_back(dataset.entries[row].id);
            }
        }
    }
    if (!held.empty()) {
        dataset.problems.push_back(
            {.kind = "text_in_both_splits",
             .item = held.front(),
             .message = fmt::format("The input of {} held out is also trained on, which flatters the scores: {} is "
                                    "the same as {}.",
                                    countOf(std::ssize(held), infoOf(dataset.task).noun), held.front(), twin),
             .clips = held});
    }
}

} // namespace

void checkRepeatedTexts(Dataset& dataset, std::span<const Rows> identical)
{
    reportRepeats(dataset, identical);
    reportLeaks(dataset, identical);
}

void condenseProblems(Dataset& dataset)
{
    const bool isOfFiles = !infoOf(dataset.task).reads();
    const auto isKeptWhole = [&](const Problem& problem) {
        return problem.severity == Severity::Error || problem.kind == "stale_edit" ||
               (isOfFiles && !problem.kind.ends_with("_transcript"));
    };
    std::map<std::string, std::vector<std::string>> items;
    std::map<std::string, Problem> rests;
    std::vector<Problem> kept;
    for (Problem& problem : dataset.problems) {
        std::vector<std::string>& seen = items[problem.kind];
        seen.push_back(problem.item);
        if (seen.size() <= MostOfAKind || isKeptWhole(problem)) {
            kept.push_back(std::move(problem));
        } else if (const auto [rest, isNew] = rests.try_emplace(problem.kind, problem); !isNew) {
            append(rest->second.clips, std::move(problem.clips));
        }
    }
    for (auto& [kind, rest] : rests) {
        if (const auto others = std::span(items[kind]).subspan(MostOfAKind + 1); !others.empty()) {
            rest.message += fmt::format(" There {} {} more like it: {}.", others.size() == 1 ? "is" : "are",
                                        formatCount(std::ssize(others)), listOfNames(others));
        }
        kept.push_back(std::move(rest));
    }
    dataset.problems = std::move(kept);
}

} // namespace headroom
