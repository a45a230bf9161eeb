#include "data/OpenDataset.h"

#include "core/Presets.h"
#include "data/Checks.h"
#include "data/Clips.h"
#include "data/EntryReader.h"
#include "data/Indexing.h"
#include "data/Inputs.h"
#include "data/Splitter.h"
#include "data/images/ImageIndex.h"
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
    SourceIndex index = indexSources(options, job);
    Dataset dataset = std::move(index.dataset);
    const std::vector<Rows> identical =
        use == DataUse::Training ? findIdenticalFiles(dataset, job) : std::vector<Rows>();
    splitDataset(dataset, options, use, identical);
    if (index.masks) {
        labelImages(dataset, *std::exchange(index.masks, nullptr));
    }
    checkDataset(dataset, use, identical);
    if (dataset.texts || dataset.images) {
        releaseFreeMemory(); // that of the tables or the masks
    }
    const auto asks = [](const Problem& problem) {
        return problem.kind == UnclearColumns || problem.kind == "no_targets" || problem.kind == "class_names_differ";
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
    const auto soundsOf = [](const FileTree& tree) { return tree.sounds; };
    std::vector<ListedClip> clips = listInputs(inputs, soundsOf, "sound files", dataset.problems, job);
    probeClips(clips, {}, {}, dataset.problems, job);
    addEntries(dataset, std::move(clips));
    return dataset;
}

} // namespace headroom
