#include "data/OpenDataset.h"
#include "formats/Checksums.h"
#include "metrics/OutputFile.h"
#include "runs/RunNotes.h"
#include "runs/RunQueue.h"
#include "tests/fuzz/replay/Seeds.h"
#include "tests/fuzz/targets/Data.h"
#include "tests/support/FileContent.h"
#include "tests/support/FreshHome.h"
#include "tests/support/WrittenRun.h"

// Runs as Headroom writes them, cut into small seeds, since a fuzzer spreads its changes over all of an input.

namespace headroom::fuzz {
namespace {

const SweepPlace InSweep{
    .id = "s", .title = "Sweep", .runs = 4, .setting = {{"learning_rate", "0.1"}}, .fold = "1", .folds = 2};

std::string linesOf(const std::vector<RunEvent::Body>& bodies)
{
    std::string lines;
    for (std::int64_t step = 0; const RunEvent::Body& body : bodies) {
        lines += toText(toJson(RunEvent{.time = 0.5 * static_cast<double>(step), .step = step, .body = body})) + '\n';
        ++step;
    }
    return lines;
}

/// The files whose names start with one of `starts`, over the least that makes a run folder.
Files partOf(const Files& run, std::initializer_list<std::string_view> starts, TaskKind task)
{
    Files part{{"run.json", "{}"}, {"events.jsonl", linesOf({StartEvent{.task = task}})}};
    for (const auto& file : run) {
        if (std::ranges::any_of(starts, [&](std::string_view start) { return file.first.starts_with(start); })) {
            part[file.first] = file.second;
        }
    }
    return part;
}

/// The files of a run on `data`, which was evaluated at its first step.
Files runOn(const Files& data, Options options)
{
    const test::FreshHome home;
    const Reading input(data, home / "data");
    makeUpMedia(input);
    options.set("data", input.folder().string());
    const Dataset dataset = openDataset(options, DataUse::Training, {});
    test::WrittenRun run(home / "run", dataset, options);
    if (dataset.images) {
        run.segment(1, [](const Entry&, const Mask& truth) { return truth; });
    } else {
        run.classify(1, 0.5, [](const Entry&) { return test::favouring(0, 0.75F, 2); });
    }
    run.end();
    writeSweepPlace(home / "run", InSweep);
    writeRunNotes(home / "run", {.name = "First", .note = "A note"});
    return filesIn(home / "run");
}

void addRun(Seeds& seeds, const std::string& name, TaskKind task, const Files& data, const Options& options = {})
{
    const Files run = runOn(data, options.overriddenBy({{"task", infoOf(task).name}, {"eval_fraction", 0.5}}));
    seeds[name + "-predictions"] = partOf(run, {"checkpoints"}, task);
    seeds[name + "-index"] = partOf(run, {"index"}, task);
    if (!infoOf(task).reads()) {
        seeds[name + "-index"].insert(data.begin(), data.end());
    }
    seeds["record"] = partOf(run, {"summary", "sweep", "notes"}, task);
    seeds["options"] = {{"run.json", run.at("run.json")}};
}

void addOutputs(Seeds& seeds)
{
    const test::ScratchFolder folder;
    OutputWriter writer(folder / "outputs", true);
    writer.add({.id = "a#1", .input = "A dog.", .reference = "Ein Hund.", .output = "Ein Hahn", .hitLimit = true});
    writer.finish();
    Files files = seeds.at("texts-predictions");
    files.at("checkpoints/step-1/training/predictions.bin") = test::contentOf(folder / "outputs");
    for (const TaskKind task : {TaskKind::TextToText, TaskKind::SpeechRecognition}) {
        seeds[fmt::format("{}-outputs", infoOf(task).name)] = partOf(files, {"checkpoints"}, task);
    }
}

std::string everyEvent()
{
    const StepEvent step{.epoch = 0.5, .loss = 2.5, .learningRate = 0.001};
    MemoryEvent memory{.ramBytes = 9, .vramTotalBytes = 8, .largestOther = MemoryHolder{.name = "python", .pid = 7}};
    memory.ramOwners[Owner::Weights] = 9;
    return linesOf({StartEvent{.totalSteps = 9, .stepsPerEpoch = 2, .evalExamples = 4, .bestMetric = "accuracy"}, step,
                    step, memory, EvalEvent{.metrics = {{"accuracy", 0.5}, {"hit_limit", 1}}, .best = true},
                    CheckpointEvent{.bytes = 5}, PhaseEvent{.phase = Phase::Evaluate, .secondsLeft = 1},
                    RecoveryEvent{}, Notice{.title = "Note"}, StartEvent{.resumed = true}, EndEvent{}});
}

Files checkedFile()
{
    const test::ScratchFolder folder;
    folder.write("training/a", std::string(45, 'a'));
    Checksums::write(folder / "checksums.json", folder.path(), {"training/a"});
    return filesIn(folder.path());
}

std::string queueOfOne()
{
    const test::FreshHome home;
    RunQueue().add({{.options = {{"data", "demo"}, {"memory_budget", "2GiB"}, {"classes", "a,b"}}, .sweep = InSweep}});
    return test::contentOf(RunQueue::file());
}

} // namespace

Seeds runSeeds()
{
    using enum TaskKind;
    Seeds seeds{
        {"events", {{"events.jsonl", everyEvent()}}},
        {"checksums", checkedFile()},
        {"queue", {{"queue.json", queueOfOne()}}},
        {"trainer", {{"run.json", R"({"model_name_or_path":"small-cnn","per_device_train_batch_size":4,"max_steps":-1,
"gradient_accumulation_steps":2,"warmup_steps":0.1,"logging_strategy":"epoch","num_train_epochs":3,"no_cuda":"True",
"evaluation_strategy":"steps","data_seed":1,"optim":"adamw_torch","report_to":[],"text_column_name":"text"})"}}},
        {"edits", {{"run.json", R"({"data":[{"path":"a","label":"dog","take":2},"hf://datasets/a/b"],"device":"cuda:0",
"exclude":"a.wav, b.wav","relabel":{"c.wav":"cat"},"rename_classes":"a=b,c=d","class_weights":[1,2]})"}}},
    };
    const Files clips{{"dog/1.wav", ""}, {"dog/2.wav", ""}, {"cat/1.wav", ""}, {"cat/2.wav", ""}};
    addRun(seeds, "clips", AudioClassification, clips);
    addRun(seeds, "labels", AudioClassification, clips, {{"multi_label", true}, {"relabel", "dog/1.wav=cat;dog"}});
    addRun(seeds, "texts", TextClassification, {{"a.csv", "text,label\nGood,yes\nFine,yes\nBad,no\nPoor,no\n"}});
    addRun(seeds, "masks", ImageSegmentation,
           {{"images/a.png", ""}, {"images/b.png", ""}, {"masks/a.png", ""}, {"masks/b.png", ""}});
    addOutputs(seeds);
    return seeds;
}

} // namespace headroom::fuzz
