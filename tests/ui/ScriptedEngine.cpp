#include "tests/ui/ScriptedEngine.h"

#include "core/ModelCatalog.h"
#include "core/Presets.h"
#include "runs/RunWriter.h"

#include <thread>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

void waitForStop(const Job& job)
{
    RunControl never;
    never.setPaused(true);
    never.waitWhilePaused(job.stop);
}

/// Texts of 10 to 90 tokens, a quarter of them over 70.
TokenLengths lengthsWithin(std::int64_t limit)
{
    TokenLengths lengths{.limit = limit};
    for (std::int64_t tokens = 10; tokens <= 90; ++tokens) {
        lengths.ranks.push_back(tokens);
    }
    lengths.shareOver = static_cast<double>(std::max<std::int64_t>(90 - limit, 0)) / 80;
    return lengths;
}

void addTexts(RunOutline& outline)
{
    const TaskInfo& task = infoOf(outline.task);
    const std::int64_t limit = outline.options.optionalInteger("max_length").value_or(512);
    outline.options.set("max_length", limit);
    if (!task.hears) {
        outline.recipe = {};
        outline.text.maxInputTokens = limit;
        outline.inputTokens = lengthsWithin(limit);
    }
    if (!task.classifies) {
        outline.text.maxTargetTokens = limit;
        outline.targetTokens = lengthsWithin(limit);
    }
    if (outline.kind == "whisper") {
        outline.recipe = {.kind = AudioRecipe::Kind::WhisperLogMel,
                          .maxSamples = 32'000,
                          .frames = 200,
                          .melBins = 80,
                          .windowSamples = 400,
                          .hopSamples = 160,
                          .maxFrequency = 8000};
    } else if (outline.kind == "t5") {
        outline.text.prefix = "translate English to German: ";
    } else if (outline.kind == "m2m100") {
        outline.options =
            Options{{"source_lang", "eng_Latn"}, {"target_lang", "deu_Latn"}}.overriddenBy(outline.options);
    }
}

} // namespace

RunOutline ScriptedEngine::outline(const Options& options, const DataProfile& data, const Job& /*job*/,
                                   Offers /*offers*/) const
{
    if (options.text("model") == "refused") {
        throw badInput("There is no model named refused.");
    }
    const CatalogModel* known = findCatalogModel(modelOf(withTask(options, data.task)));
    const std::string kind(known != nullptr ? known->kind : "resnet");
    const Options resolved = withDefaults(withTask(options, data.task), kind);
    const std::int64_t batch = resolved.integer("batch_size");
    const std::int64_t stepsPerEpoch = (data.trainExamples + batch - 1) / batch;
    RunOutline outline{.options = resolved,
                       .modelTitle = "Scripted",
                       .kind = kind,
                       .recipe = {.maxSamples = 16'000},
                       .parameters = 1000,
                       .trainableParameters = 1000,
                       .stepsPerEpoch = stepsPerEpoch,
                       .totalSteps = stepsPerEpoch * static_cast<std::int64_t>(resolved.number("num_train_epochs")),
                       .checkpointBytes = 12'000,
                       .checkpointsAtOnce = 3,
                       .forecast = {.ram = {.phases = {PhasePeak{}}, .budgetBytes = 1 << 30, .totalBytes = 1 << 30}},
                       .task = data.task};
    if (infoOf(data.task).segments) {
        const auto side = static_cast<int>(resolved.optionalInteger("image_size").value_or(0));
        outline.recipe = {};
        outline.image.size = side > 0 ? ImageSize{.width = side, .height = side} : data.images.usual;
    } else {
        addTexts(outline);
    }
    return outline;
}

RunSummary ScriptedEngine::train(const Options& options, RunControl& runControl, const Job& job)
{
    if (options.text("model") == "broken") {
        throw failure("The download broke off.");
    }
    if (stallsAtStart) {
        job.report({.activity = "Downloading", .done = 1024, .total = 4096, .inBytes = true});
        waitForStop(job);
        job.throwIfStopped();
    }
    const auto writer = RunWriter::create(newRunPath(options, "scripted"), options);
    writer->log(0, StartEvent{.totalSteps = 100, .stepsPerEpoch = 10});
    writer->log(0, PhaseEvent{.phase = Phase::Train});
    writer->log(7, StepEvent{.loss = 1, .secondsLeft = 41});
    control = &runControl;
    runControl.onStarted(writer->folder().path());
    waitForStop(job);
    while (stallsAtSave) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
    RunSummary summary{.folder = writer->folder().path(), .status = RunStatus::Stopped, .steps = 7, .totalSteps = 100};
    writer->log(7, EndEvent{.status = summary.status});
    writer->writeSummary(summary);
    return summary;
}

RunSummary ScriptedEngine::resume(const fs::path& run, const Options& /*changes*/, RunControl& /*runControl*/,
                                  const Job& /*job*/)
{
    throw badInput("{} has no checkpoint.", run.string());
}

Evaluation ScriptedEngine::evaluate(const Options& /*options*/, const Job& /*job*/)
{
    throw failure("The window never evaluates.");
}

void ScriptedEngine::predict(const Options& /*options*/, const PredictionInputs& /*inputs*/,
                             const std::function<void(const Prediction&)>& /*onPrediction*/, const Job& /*job*/)
{
    throw failure("The window never predicts.");
}

} // namespace headroom::test
