#include "data/OpenDataset.h"

#include "core/Presets.h"
#include "data/Checks.h"
#include "data/Clips.h"
#include "data/EntryReader.h"
#include "data/Indexing.h"
#include "data/SplitNames.h"
#include "data/Splitter.h"
#include "data/layouts/Layout.h"
#include "system/Memory.h"

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom {

Dataset openDataset(const Options& chosen, DataUse use, const Job& job)
{
    // A reference job's preset may say how much to take and to hold out.
    Options options = use == DataUse::Training ? withDefaults(chosen, {}) : chosen;
    if (use == DataUse::Evaluation) {
        options.unset("max_train_samples"); // which would keep rows from being read
    }
    Dataset dataset = indexSources(options, job);
    const std::vector<Rows> identical =
        use == DataUse::Training ? findIdenticalFiles(dataset, job) : std::vector<Rows>();
    splitDataset(dataset, options, use, identical);
    checkDataset(dataset, use, identical);
    if (dataset.texts) {
        releaseFreeMemory(); // that of the tables
    }
    const auto asks = [](const Problem& problem) {
        return problem.kind == UnclearColumns || problem.kind == "no_targets";
    };
    if (const auto question = std::ranges::find_if(dataset.problems, asks);
        use == DataUse::Evaluation && question != dataset.problems.end()) {
        throw badInput("{}", question->message);
    }
    return dataset;
}

std::optional<Dataset> previewDataset(const Options& options, const Job& job)
{
    constexpr std::size_t Shown = 300;
    const Json& data = options.value("data");
    if (!data.is_string() || isRemote(options.text("data")) ||
        !infoOf(chosenTask(options).value_or(TaskKind::AudioClassification)).hears) {
        return std::nullopt;
    }
    const Source source = findSource(options.text("data"), job, Shown);
    if (source.tree.sounds.size() < Shown) {
        return std::nullopt;
    }
    std::vector<ListedClip> clips;
    for (const std::string& sound : std::span(source.tree.sounds).first(Shown)) {
        clips.push_back({.entry = {.id = sound, .split = Split::Unused}});
    }
    Dataset dataset{.title = source.title,
                    .source = source.path,
                    .root = source.tree.root,
                    .reader = entryReader(source.tree.root)};
    std::vector<Problem> reportedLater;
    probeClips(clips, dataset.root, options, reportedLater, job);
    addEntries(dataset, std::move(clips));
    return dataset;
}

void requireTrainable(const Dataset& dataset)
{
    const auto error = std::ranges::find(dataset.problems, Severity::Error, &Problem::severity);
    if (const std::optional<Problem> obstacle =
            error == dataset.problems.end() ? obstacleToTraining(dataset) : *error) {
        throw badInput("{}", obstacle->message);
    }
}

Dataset openInputs(std::span<const fs::path> inputs, const Job& job)
{
    Dataset dataset{.title = "Inputs", .layout = std::string(fileNamesLayout().name), .reader = entryReader({})};
    std::vector<ListedClip> clips;
    const auto add = [&](const fs::path& file) {
        clips.push_back(
            {.entry = {.id = file.string(), .split = Split::Validation, .splitName = std::string(ValidationName)}});
    };
    for (const fs::path& input : inputs) {
        if (std::error_code ignored; !fs::is_directory(input, ignored)) {
            add(input);
            continue;
        }
        FileTree tree = scanFolder(input, job);
        for (const std::string& sound : tree.sounds) {
            add(input / sound);
        }
        if (tree.sounds.empty() && tree.problems.empty()) {
            tree.problems.push_back(
                {.kind = "unreadable", .message = fmt::format("{} holds no sound files.", input.string())});
        }
        for (Problem& problem : tree.problems) {
            problem.item = (problem.item.empty() ? input : input / problem.item).string();
            dataset.problems.push_back(std::move(problem));
        }
    }
    probeClips(clips, {}, {}, dataset.problems, job);
    addEntries(dataset, std::move(clips));
    return dataset;
}

} // namespace headroom
