#include "runs/Trial.h"

#include "core/WholeNumbers.h"
#include "data/FileTree.h"
#include "formats/AtomicWrite.h"
#include "formats/Cells.h"
#include "runs/Destination.h"
#include "runs/DetectionWriter.h"
#include "runs/Export.h"
#include "runs/TrialFolder.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr double LongSeconds = 30;
constexpr std::size_t MostProbed = 32;

/// A folder of the checkpoint's model that its run cannot prune.
fs::path heldModel(const Checkpoint& checkpoint, TrialFolder& scratch)
{
    fs::path model = checkpoint.folder;
    std::error_code error;
    if (RunFolder(checkpoint.folder.parent_path().parent_path()).hasWriter()) {
        model = scratch.make() / checkpoint.folder.filename();
        createFolder(model);
        for (const fs::directory_entry& entry : fs::directory_iterator(checkpoint.folder, error)) {
            const fs::path held = model / entry.path().filename();
            if (!error && entry.is_regular_file(error)) {
                fs::create_hard_link(entry.path(), held, error);
                if (error) { // it is on another disk
                    fs::copy_file(entry.path(), held, error);
                }
            }
        }
    }
    // Pruning renames the folder before it deletes anything, so if the name still stands, nothing was missed.
    requirePresent(checkpoint);
    if (error) {
        throw failure("Cannot keep the checkpoint in {} while its run goes on: {}.", model.string(), error.message());
    }
    return model;
}

/// Among the first few that can be read; of no length if there is none.
RecordingDetections longestRecording(std::span<const fs::path> inputs, const Job& job)
{
    std::vector<fs::path> files;
    for (const fs::path& input : inputs | std::views::take(MostProbed)) {
        if (std::error_code absent; !fs::is_directory(input, absent)) {
            files.push_back(input);
            continue;
        }
        for (const std::string& sound : scanFolder(input, job, MostProbed).sounds) {
            files.push_back(input / sound);
        }
    }
    RecordingDetections longest;
    for (const fs::path& file : files | std::views::take(MostProbed)) {
        job.throwIfStopped();
        try {
            longest = std::ranges::max(longest, blankDetections(file.string()), {}, &RecordingDetections::seconds);
        } catch (const Error&) {
            continue; // the engine says why
        }
    }
    return longest;
}

/// Half of the model's input. Each family stores that in a way of its own, so the engine is asked for one window.
double usualHop(Engine& engine, Options options, const RecordingDetections& recording, const Job& job)
{
    double window = 2;
    if (recording.seconds > 0) {
        options.set("hop_seconds", std::max(recording.seconds, 1.0));
        const auto measure = [&](const Prediction& first) { window = first.window ? first.window->second : window; };
        engine.predict(options, {.paths = {recording.file}}, measure, {.stop = job.stop, .onProgress = job.onProgress});
    }
    return std::max(std::round(window * 50), 1.0) / 100;
}

std::optional<double> hopFor(Engine& engine, const Options& options, const TrialRequest& request, const Job& job)
{
    if (request.task != TaskKind::AudioClassification || request.searches == false) {
        return std::nullopt;
    }
    // Quietly, since any progress says that the engine has begun.
    const RecordingDetections longest = longestRecording(request.inputs.paths, {.stop = job.stop});
    if (!request.searches && longest.seconds < LongSeconds) {
        return std::nullopt;
    }
    return request.hopSeconds ? *request.hopSeconds : usualHop(engine, options, longest, job);
}

TrialSetup setupOf(const fs::path& model, const TaskInfo& task)
{
    TrialSetup setup;
    try {
        if (const fs::path file = model / "preprocessor_config.json"; task.hears && fs::exists(file)) {
            setup.channel = optionalWhole<int>(readJsonFile(file), "channel");
        }
        if (task.segments) {
            const Json names = memberOr(readJsonFile(model / "config.json"), "id2label", Json::object());
            for (std::size_t label = 0; label < names.size(); ++label) {
                setup.classes.push_back(memberOr(names, std::to_string(label), std::to_string(label)));
            }
        }
    } catch (const Json::exception& error) {
        throw badInput("The config of {} is damaged: {}.", model.string(), error.what());
    }
    return setup;
}

void requireVacant(const fs::path& folder)
{
    if (!isVacant(folder)) {
        throw badInput("{} exists already. Name a new folder.", folder.string());
    }
}

bool wasSearched(const TrialResult& result)
{
    return result.found != nullptr;
}

} // namespace

void runTrial(Engine& engine, const TrialRequest& request, TrialLog& log, const Job& job)
{
    TrialFolder scratch;
    const fs::path model = heldModel(request.checkpoint, scratch);
    const Job logged{.stop = job.stop,
                     .onProgress = [&log](const Progress& progress) { log.report(progress); },
                     .onNotice = [&log](const Notice& notice) { log.notify(notice); }};
    Options options{{"model", model.string()}};
    TrialSetup setup = setupOf(model, infoOf(request.task));
    setup.hopSeconds = hopFor(engine, options, request, logged);
    if (setup.hopSeconds) {
        options.set("hop_seconds", *setup.hopSeconds);
        options.set("threshold", valueOrNull(request.threshold));
    }
    log.begin(std::move(setup));
    job.throwIfStopped();
    engine.predict(options, request.inputs, [&log](const Prediction& prediction) { log.add(prediction); }, logged);
}

std::string resultsAsCsv(std::span<const TrialResult> results, TaskKind task)
{
    const bool writes = infoOf(task).writes();
    std::string table = writes ? "input,output,error\n" : "input,label,probability,error\n";
    for (const TrialResult& result : results) {
        const Prediction& prediction = result.prediction;
        std::vector<std::string> cells{prediction.input};
        if (writes) {
            cells.push_back(prediction.text.value_or(""));
        } else {
            cells.push_back(fmt::format("{}", fmt::join(result.verdict() | std::views::keys, ";")));
            cells.push_back(fmt::format("{:.4f}", fmt::join(result.verdict() | std::views::values, ";")));
        }
        cells.push_back(prediction.error);
        table += fmt::format("{}\n", fmt::join(cells | std::views::transform(csvCell), ","));
    }
    return table;
}

bool savesDetectionsToFolder(std::span<const TrialResult> results, std::string_view format)
{
    return format != "csv" && std::ranges::count_if(results, wasSearched) > 1;
}

std::int64_t saveDetections(std::span<const TrialResult> results, const std::string& format, const fs::path& target)
{
    std::vector<fs::path> files;
    for (const TrialResult& result : results | std::views::filter(wasSearched)) {
        files.emplace_back(result.found->file);
    }
    if (files.empty()) {
        throw badInput("No recording was searched, so there is nothing to save.");
    }
    if (savesDetectionsToFolder(results, format)) {
        requireVacant(target);
    }
    DetectionWriter writer({.format = format, .target = target, .overwrite = true}, {}, files);
    for (const TrialResult& result : results | std::views::filter(wasSearched)) {
        writer.add(*result.found);
    }
    return writer.write();
}

void saveMasks(std::span<const TrialResult> results, const fs::path& from, const fs::path& target, const Job& job)
{
    requireVacant(target);
    StagedFolder staged(resolved(target));
    for (const TrialResult& result : results | std::views::filter(&TrialResult::wasRead)) {
        job.throwIfStopped();
        const fs::path copy = staged.path() / resolved(result.prediction.mask).lexically_relative(resolved(from));
        createFolder(copy.parent_path());
        if (std::error_code error; !fs::copy_file(result.prediction.mask, copy, error)) {
            throw failure("Cannot write {} in {}: {}.", copy.filename().string(), target.string(), error.message());
        }
    }
    requireVacant(target); // again, since copying takes time
    staged.commit();
}

} // namespace headroom
