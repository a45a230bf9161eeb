#include "data/ClipChecks.h"

#include "data/Names.h"
#include "data/SplitNames.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

namespace headroom {
namespace {

/// What has bytes of its own: a window's recording, or else the clip.
std::string_view holderOf(const Entry& entry)
{
    return entry.portion == Portion::Window ? entry.file() : std::string_view(entry.id);
}

struct Leak {
    const Entry* train = nullptr;
    const Entry* held = nullptr;
};

bool isTrainedOn(const Entry& entry)
{
    return entry.split == Split::Train;
}

std::string_view sideOf(const Entry& held)
{
    return held.splitName == TestName ? TestName : ValidationName;
}

/// A training and a held-out entry among `rows`, of different files if they can be.
std::optional<Leak> leakIn(const Dataset& dataset, const Rows& rows)
{
    const auto find = [&](bool (*isOnSide)(const Entry&), std::string_view notIn) -> const Entry* {
        const auto found = std::ranges::find_if(rows, [&](std::size_t row) {
            return isOnSide(dataset.entries[row]) && holderOf(dataset.entries[row]) != notIn;
        });
        return found == rows.end() ? nullptr : &dataset.entries[*found];
    };
    const Leak first{.train = find(isTrainedOn, {}), .held = find(isHeldOut, {})};
    if (first.train == nullptr || first.held == nullptr) {
        return std::nullopt;
    }
    if (const Entry* other = find(isHeldOut, holderOf(*first.train))) {
        return Leak{.train = first.train, .held = other};
    }
    const Entry* other = find(isTrainedOn, holderOf(*first.held));
    return other == nullptr ? first : Leak{.train = other, .held = first.held};
}

} // namespace

std::vector<std::string> idsOf(const Dataset& dataset, const Rows& rows)
{
    std::vector<std::string> ids(rows.size());
    std::ranges::transform(rows, ids.begin(), [&](std::size_t row) { return dataset.entries[row].id; });
    return ids;
}

std::vector<std::string> disputedClasses(const Dataset& dataset, const Rows& rows)
{
    std::set<std::vector<int>> labellings;
    std::set<int> labels;
    for (const std::size_t row : rows) {
        if (dataset.entries[row].portion != Portion::Window) {
            const std::vector<int> own = dataset.entries[row].labels();
            labels.insert(own.begin(), own.end());
            labellings.insert(own);
        }
    }
    std::vector<std::string> names(labellings.size() > 1 ? labels.size() : 0);
    if (!names.empty()) {
        std::ranges::transform(labels, names.begin(), [&](int label) { return dataset.classes.at(label); });
    }
    return names;
}

bool isHeldOut(const Entry& entry)
{
    return entry.split == Split::Validation || (entry.split == Split::Unused && entry.splitName == TestName);
}

void checkTruncated(Dataset& dataset)
{
    std::map<std::string_view, Rows, NaturalOrder> files;
    for (std::size_t row = 0; row < dataset.entries.size(); ++row) {
        if (const Entry& entry = dataset.entries[row]; entry.audio.truncated && !entry.estimated) {
            files[holderOf(entry)].push_back(row);
        }
    }
    for (const auto& [file, rows] : files) {
        dataset.problems.push_back({.kind = "truncated",
                                    .item = std::string(file),
                                    .message = fmt::format("{} ends before its header says it does. The sound that is "
                                                           "there is used; for the rest, copy or download it again.",
                                                           file),
                                    .clips = idsOf(dataset, rows)});
    }
}

void checkDuplicates(Dataset& dataset, std::span<const Rows> identical)
{
    for (const Rows& rows : identical) {
        std::vector<std::string> files(rows.size());
        std::ranges::transform(rows, files.begin(),
                               [&](std::size_t row) { return std::string(holderOf(dataset.entries[row])); });
        files = distinctNames(files);
        std::vector<std::string> classes = disputedClasses(dataset, rows);
        std::string effect = classes.empty()
                                 ? "so their sound counts more than once. Exclude all but one"
                                 : fmt::format("but their labels differ: {}. Exclude or relabel those that are wrong",
                                               listOfNames(classes));
        if (dataset.images) {
            effect = classes.empty() ? "so the image counts more than once. Exclude all but one"
                                     : "but their masks hold different classes. Exclude those that are wrong";
        }
        dataset.problems.push_back({.kind = "duplicate",
                                    .item = files.front(),
                                    .message = fmt::format("{} are identical, {}.", listOfNames(files), effect),
                                    .clips = idsOf(dataset, rows),
                                    .classes = std::move(classes)});
    }
}

void checkLeaks(Dataset& dataset, std::span<const Rows> identical)
{
    std::map<std::string_view, Rows> groups;
    for (std::size_t row = 0; row < dataset.entries.size(); ++row) {
        if (!dataset.entries[row].group.empty()) {
            groups[dataset.entries[row].group].push_back(row);
        }
    }
    for (const auto& [group, rows] : groups) {
        if (const std::optional<Leak> leak = leakIn(dataset, rows)) {
            dataset.problems.push_back(
                {.kind = "group_in_both_splits",
                 .item = leak->held->id,
                 .message = fmt::format("The group {} is in training ({}) and in {} ({}), which flatters the scores.",
                                        group, leak->train->id, sideOf(*leak->held), leak->held->id),
                 .clips = idsOf(dataset, rows)});
        }
    }
    for (const Rows& rows : identical) {
        if (const std::optional<Leak> leak = leakIn(dataset, rows);
            leak && holderOf(*leak->train) != holderOf(*leak->held)) {
            dataset.problems.push_back(
                {.kind = "duplicate_in_both_splits",
                 .item = leak->held->id,
                 .message = fmt::format("{} in training and {} in {} are identical, which flatters the scores.",
                                        holderOf(*leak->train), holderOf(*leak->held), sideOf(*leak->held)),
                 .clips = idsOf(dataset, rows)});
        }
    }
}

} // namespace headroom
