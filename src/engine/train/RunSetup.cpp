#include "engine/train/RunSetup.h"

#include "core/Presets.h"
#include "data/annotations/Hearing.h"
#include "engine/Devices.h"
#include "engine/tasks/Classification.h"
#include "engine/train/Moments.h"
#include "engine/train/RunWarnings.h"
#include "engine/train/Schedule.h"
#include "metrics/MaskFile.h"
#include "system/Processor.h"

namespace headroom {
namespace {

/// What the model hears if no option says.
AudioRecipe ownRecipe(const ModelSource& source)
{
    return buildModel(*source.family, {.config = source.config, .preprocessor = source.preprocessor, .classes = 1})
        ->recipe();
}

/// The band is settled here, and so kept with the run, since a frozen index has no annotations.
Options resolve(const Options& chosen, const ModelSource& source, const DataProfile& data)
{
    Options options = withDefaults(chosen, source.kind);
    inferStrategies(chosen, options);
    if (!chosen.isSet("normalize_text") && !source.savedOptions().flag("normalize_text")) {
        options.set("normalize_text", false);
    }
    if (data.multiLabel && !options.isSet("metric_for_best_model")) {
        options.set("metric_for_best_model", "map");
    }
    return data.calls.empty() ? options : options.overriddenBy(bandForCalls(data, options, ownRecipe(source)));
}

Pins pinsOf(const Options& options, const ParameterStore& parameters, Share share)
{
    const std::int64_t batch = share.largest(options.integer("batch_size"));
    Pins pins{.microBatch = options.optionalInteger("micro_batch_size"),
              .evalBatch = options.optionalInteger("eval_batch_size"),
              .recompute = options.text("method") == "head" ? false : options.optionalFlag("gradient_checkpointing"),
              .offload = options.optionalFlag("optimizer_offload"),
              .threads = threadsOf(options)};
    if (pins.microBatch || parameters.learnsStatistics()) {
        pins.microBatch = std::min(pins.microBatch.value_or(batch), batch);
    }
    return pins;
}

/// T5's activations pass fp16's range, so it gets bf16 instead, or else fp32.
at::ScalarType precisionFor(const Options& options, const Family& family, c10::Device device, const EngineInfo& engine)
{
    const at::ScalarType asked = choosePrecision(options, device, engine);
    if (!family.overflowsInFp16 || !options.flag("fp16")) {
        return asked;
    }
    return isFastIn(at::kBFloat16, device, engine) ? at::kBFloat16 : at::kFloat;
}

ModelRequest requestFor(const RunSetup& setup, RunSetup::Stage stage)
{
    const DataProfile& data = setup.data;
    ModelRequest request = setup.source.request(setup.options);
    request.classes = std::ssize(data.classes);
    request.clipSeconds = stage == RunSetup::Stage::New ? std::optional(data.longClipSeconds) : std::nullopt;
    request.windowSeconds = data.windowSeconds;
    request.imageSize = stage == RunSetup::Stage::New ? std::optional(data.images.usual) : std::nullopt;
    request.multiLabel = data.multiLabel;
    return setup.text.completed(std::move(request));
}

} // namespace

void inferStrategies(const Options& chosen, Options& options)
{
    for (const std::string what : {"eval", "save"}) {
        if (chosen.isSet(what + "_steps") && !chosen.isSet(what + "_strategy")) {
            options.set(what + "_strategy", "steps");
        }
    }
}

int threadsOf(const Options& options)
{
    return static_cast<int>(options.optionalInteger("threads").value_or(usableCores()));
}

RunSetup::RunSetup(Options given, DataProfile profile, ModelSource modelSource, const EngineInfo& engine,
                   const Job& job, Stage stage, Seat place)
    : seat(place)
    , chosen(withTask(std::move(given), profile.task))
    , source(std::move(modelSource))
    , options(stage == Stage::New ? resolve(chosen, source, profile) : chosen)
    , text(source, options, profile, stage == Stage::New ? TextSetup::Use::NewRun : TextSetup::Use::Scoring, job)
    , data(text.kept(std::move(profile)))
    , device(chooseDevice(options, engine, seat))
    , precision(precisionFor(options, *source.family, device, engine))
    , request(requestFor(*this, stage))
    , model(buildForTask(*source.family, request))
    , inputs(model->recipe(), data, options, text.recipe, text.counts, model->imageRecipe())
    , plan(options, data)
    , pins(pinsOf(options, model->parameters(), seat.share))
{
    if (infoOf(data.task).hasClasses()) {
        classWeights(options, std::vector<std::int64_t>(data.classes.size(), 1)); // throws if they do not fit
    }
    if (stage == Stage::New) {
        notices = warningsAbout(*this);
    }
}

bool RunSetup::startsFromScratch() const
{
    return options.flag("from_scratch") || source.kind == "small-cnn";
}

std::int64_t RunSetup::largestBatch() const
{
    return seat.share.largest(std::clamp<std::int64_t>(data.trainExamples, 1, plan.batchSize));
}

std::int64_t RunSetup::dataBytes(const WorkSizes& sizes, Phase phase) const
{
    if (phase == Phase::Load) {
        return 0;
    }
    Prefetch prefetch = Prefetch::suited(sizes.readsAhead);
    // A batch goes to a GPU through pinned blocks, which are rounded up to as much as twice its size.
    prefetch.batchesAhead += device.is_cuda() ? 2 : 0;
    const std::int64_t training = inputs.trainingBytes(largestBatch(), prefetch);
    if (phase != Phase::Evaluate) {
        return training;
    }
    return training + inputs.evaluationBytes(inputs.largestEvalBatch(sizes.evalBatch), prefetch) -
           inputs.sharedBytes(prefetch);
}

std::int64_t RunSetup::checkpointBytes() const
{
    // The optimizer has two floats for each that is trained. Adapters are saved once more, for PEFT.
    const std::int64_t copies = hasAdapters() ? 3 : 2;
    constexpr std::int64_t BytesAToken = 80; // as NLLB's tokenizer.json has, with its merges
    const std::int64_t tokenizer = text.recipe.tokenizer ? BytesAToken * text.recipe.tokenizer->size() : 0;
    const std::int64_t masks = infoOf(data.task).segments ? TypicalMaskRecordBytes * data.evalExamples : 0;
    return model->parameters().bytes() + tokenizer + masks +
           (copies * static_cast<std::int64_t>(sizeof(float)) * model->parameters().trainableElements());
}

std::int64_t RunSetup::otherDiskBytes(const WorkSizes& sizes) const
{
    std::int64_t bytes = seat.share.ranks * Moments::bytesFor(model->parameters(), device, sizes.offload).onDisk;
    for (const Parameter& parameter : model->parameters()) {
        bytes += parameter.adapter.down != nullptr ? parameter.bytes() : 0;
    }
    return bytes;
}

RunOutline RunSetup::outline(Forecast forecast) const
{
    std::vector<Notice> all = noticesOfOthers(forecast);
    all.insert(all.end(), notices.begin(), notices.end());
    return {.options = options.overriddenBy(text.settled),
            .modelTitle = source.title,
            .kind = source.kind,
            .recipe = model->recipe(),
            .parameters = model->parameters().learnedElements(),
            .trainableParameters = model->parameters().trainableElements(),
            .stepsPerEpoch = plan.stepsPerEpoch,
            .totalSteps = plan.totalSteps,
            .warmupSteps = Schedule(options, plan.totalSteps).warmupSteps(),
            .checkpointBytes = checkpointBytes(),
            .checkpointsAtOnce = plan.checkpointsAtOnce(),
            .notices = std::move(all),
            .forecast = std::move(forecast),
            .task = data.task,
            .text = text.recipe,
            .inputTokens = text.inputLengths,
            .targetTokens = text.targetLengths,
            .image = model->imageRecipe()};
}

} // namespace headroom
