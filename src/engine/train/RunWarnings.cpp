#include "engine/train/RunWarnings.h"

#include "core/OptionTable.h"
#include "core/Presets.h"
#include "data/ClipReader.h"
#include "data/annotations/Hearing.h"
#include "engine/Devices.h"
#include "engine/model/ImageProcessor.h"
#include "engine/train/Schedule.h"

#include <fmt/ranges.h>

namespace headroom {
namespace {

/// Those that were chosen, and that are for other tasks.
std::vector<std::string_view> idleOptions(const RunSetup& setup)
{
    Options general = withTask({}, setup.data.task);
    for (const char* name : {"preset", "from_scratch", "method"}) {
        general.set(name, setup.options.value(name));
    }
    const Options unasked = withDefaults(general, setup.source.kind); // which a run.json repeats
    std::vector<std::string_view> names;
    for (const OptionSpec& spec : optionTable()) {
        if (!spec.appliesTo(setup.data.task) && setup.chosen.isSet(spec.name) &&
            setup.chosen.value(spec.name) != unasked.value(spec.name)) {
            names.push_back(spec.name);
        }
    }
    return names;
}

} // namespace

std::vector<Notice> warningsAbout(const RunSetup& setup)
{
    const DataProfile& data = setup.data;
    const Options& options = setup.options;
    const AudioRecipe& recipe = setup.model->recipe();
    std::vector<Notice> notices = setup.text.notices;
    const auto warnIf = [&](bool applies, std::string title, std::string detail) {
        if (applies) {
            notices.push_back({.severity = Severity::Warning, .title = std::move(title), .detail = std::move(detail)});
        }
    };
    const bool reuses = reusesBackbone(options);
    const bool classifiesClips = data.task == TaskKind::AudioClassification;
    const bool overflows = options.flag("fp16") && setup.source.family->overflowsInFp16;
    warnIf(
        overflows, fmt::format("Training in {}", precisionName(setup.precision)),
        fmt::format("{}'s activations overflow in fp16, and its loss would turn to NaN.", setup.source.family->title));
    warnIf(!overflows && (options.flag("fp16") || options.flag("bf16")) && setup.precision == at::kFloat,
           "Training in fp32",
           reuses ? "The backbone is computed only once, and the head is always trained in fp32."
                  : fmt::format("This {} has no hardware for {}, and would be slower in it.",
                                setup.device.is_cuda() ? "GPU" : "CPU", options.flag("bf16") ? "bf16" : "fp16"));
    warnIf(classifiesClips && options.text("method") == "head" && !reuses, "The backbone runs every epoch",
           "With augment off, it would run once, and later epochs would take moments.");
    warnIf(classifiesClips && data.longClipSeconds > recipe.maxSeconds() * OneWindowSlack,
           "Clips are longer than the input",
           fmt::format("The model hears {:.3g} s at a time. It trains on {} of a longer clip, and scores all its "
                       "windows. max_seconds sets this.",
                       recipe.maxSeconds(), reuses ? "the start" : "a random stretch"));
    warnIf(setup.model->parameters().learnsStatistics() && setup.pins.microBatch < setup.plan.batchSize,
           "The batch is split",
           fmt::format("This model has batch norm, so {} changes what it learns.",
                       setup.seat.share.ranks > 1 ? "the number of ranks" : "micro_batch_size"));
    warnIf(classifiesClips && recipe.kind != AudioRecipe::Kind::LogMel &&
               (options.isSet("sample_rate") || options.isSet("min_frequency") || options.isSet("max_frequency")),
           "The band is fixed",
           fmt::format("{} hears {} Hz audio. sample_rate, min_frequency and max_frequency are for ResNets.",
                       setup.source.title, recipe.sampleRate));
    warnIf(reducesLabels(setup.source.preprocessor) && !options.isSet("reduce_labels") && !setup.startsFromScratch(),
           "The model was trained on reduced labels",
           "In its masks, 0 was ignored and 1 was the first class. Set reduce_labels to true if these are like them, "
           "and else to false.");
    warnIf(setup.plan.patience > 0 && !setup.plan.evaluates(), "No early stop",
           "early_stopping_patience needs evaluation, and this run has none.");
    warnIf(options.text("method") != "full" && setup.startsFromScratch(), "The backbone stays random",
           "This model is not pretrained, so with it frozen little can be learned. Train all weights instead.");
    warnIf(Schedule(options, setup.plan.totalSteps).warmupSteps() > setup.plan.totalSteps, "Warm-up outlasts the run",
           "The learning rate never reaches its peak. Lower warmup_steps.");
    const std::vector<std::string_view> idle = idleOptions(setup);
    warnIf(!idle.empty(), "Some options have no effect",
           fmt::format("The task is {}, which has no use for {}.", infoOf(data.task).name, fmt::join(idle, ", ")));
    if (std::optional<Notice> unheard = unheardCalls(data, recipe)) {
        notices.insert(notices.begin(), std::move(*unheard));
    }
    if (data.multiLabel && setup.plan.evaluates() && !options.isSet("threshold")) {
        notices.push_back({.title = fmt::format("Thresholds are tuned on the validation {}s", infoOf(data.task).noun),
                           .detail = "Each class takes the one with its best F1 there, so accuracy, precision, recall "
                                     "and F1 flatter the model. mAP and ROC AUC depend on no threshold."});
    }
    return notices;
}

} // namespace headroom
