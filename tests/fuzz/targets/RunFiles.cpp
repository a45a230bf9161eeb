#include "core/Presets.h"
#include "core/RunFile.h"
#include "data/OpenDataset.h"
#include "formats/AtomicWrite.h"
#include "formats/Checksums.h"
#include "runs/EventReader.h"
#include "runs/MaskReport.h"
#include "runs/OutputReport.h"
#include "runs/RunQueue.h"
#include "runs/RunStory.h"
#include "runs/ScoreIntervals.h"
#include "runs/SweepReport.h"
#include "runs/Verdicts.h"
#include "tests/fuzz/targets/Data.h"
#include "tests/fuzz/targets/Targets.h"

namespace fs = std::filesystem;

namespace headroom::fuzz {
namespace {

void readOptions(const fs::path& file)
{
    const Options options = readRunFile(file, {});
    options.toArguments();
    toText(withDefaults(options, {}).toJson());
}

void readRecord(const fs::path& folder)
{
    const auto record = std::make_shared<const RunRecord>(readRunRecord(folder));
    record->describeBest();
    modelTitleOf(record->options);
    dataTitleOf(record->options);
    toText(toJson(record->summary));
    for (const SweepReport& sweep : sweepsAmong({record})) {
        describeSweep(sweep);
        toText(toJson(sweep));
    }
}

/// Returns the task that they tell of.
TaskKind readEvents(const fs::path& file)
{
    RunHistory history;
    EventReader(file).readNew([&](const RunEvent& event) { history.add(event); });
    storyOf(history);
    curvesAsCsv(history);
    formatClock(history.time());
    describeEvaluating(history.phase());
    thinned(history.loss(), RunAxis::Time, 0, history.time(), 2);
    return history.start().task;
}

void readPredictions(const Checkpoint& checkpoint, TaskKind task)
{
    if (infoOf(task).segments) {
        if (const std::optional<MaskReport> report = readMaskReport(checkpoint, {})) {
            for (const ScoredImage& image : arrangeImages(*report, ImageOrder::WorstFirst, "png")) {
                report->reader.masksOf(image);
            }
        }
    } else if (infoOf(task).writes()) {
        if (const std::optional<OutputReport> report = readOutputReport(checkpoint, task, {})) {
            for (const ScoredOutput& output : arrangeOutputs(*report, OutputOrder::WorstFirst, "a", {})) {
                report->reader.at(output.place);
            }
        }
    } else if (const std::optional<CheckpointReport> report = readCheckpointReport(checkpoint)) {
        const VerdictSource source{.examples = RunExamples(runOf(checkpoint)), .predictions = report->predictions};
        for (const Verdict& verdict : listMistakes(source, {}).verdicts) {
            describeOpinion(verdict, report->classes);
        }
    }
    readScoreIntervals(checkpoint, task, {});
}

void readQueue(std::string_view content)
{
    createFolder(RunQueue::file().parent_path());
    writeFileAtomically(RunQueue::file(), content);
    fs::remove(RunQueue::file().replace_filename("queue-damaged-1.json")); // an earlier input's
    const RunQueue queue(Job{.onNotice = [](const Notice& notice) { throw badInput("{}", notice.title); }});
    for (const QueueEntry& entry : queue.read().entries) {
        entry.title();
    }
    queue.add({QueueEntry()});
}

} // namespace

void readRunFiles(Reading& input)
{
    const fs::path& folder = input.folder();
    const auto with = [&](const std::string& name, const std::function<void()>& read) {
        if (input.files().contains(name)) {
            input.attempt(read);
        }
    };
    makeUpMedia(input);
    TaskKind task{};
    with("run.json", [&] { readOptions(folder / "run.json"); });
    with("summary.json", [&] { readRecord(folder); });
    with("events.jsonl", [&] { task = readEvents(folder / "events.jsonl"); });
    with("index.jsonl", [&] { RunExamples(folder).at(0); });
    with("index.jsonl", [&] { useDataset(thawIndex(folder / "index.jsonl", {{"data", folder.string()}})); });
    with("checkpoints/step-1/config.json", [&] { readPredictions(RunFolder(folder).checkpoint("best"), task); });
    with("checksums.json", [&] { Checksums(folder / "checksums.json").findMismatch(folder, {}); });
    with("queue.json", [&] { readQueue(input.content("queue.json")); });
}

} // namespace headroom::fuzz
