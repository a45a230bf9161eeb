#include "ui/state/Suitability.h"

#include "core/Presets.h"
#include "metrics/TaskMetrics.h"

#include <algorithm>

namespace headroom {
namespace {

using enum TaskKind;

bool isResNet(std::string_view kind)
{
    return kind == "resnet" || kind == "small-cnn";
}

bool presetSuits(std::string_view preset, TaskKind task)
{
    if (preset == "translation") {
        return infoOf(task).writes();
    }
    if (preset == "segmentation") {
        return infoOf(task).segments;
    }
    return !isJobPreset(preset) || task == (preset == "biomedical" ? TextClassification : AudioClassification);
}

bool methodSuits(std::string_view method, TaskKind task, std::string_view kind)
{
    const bool generates = task == TextToText || (task == SpeechRecognition && kind == "whisper");
    return (method != "head" || !generates) && (method != "lora" || !isResNet(kind));
}

} // namespace

bool modelSuits(const CatalogModel& model, TaskKind task)
{
    return std::ranges::count(model.tasks, task) > 0;
}

bool optionSuits(const OptionSpec& spec, TaskKind task, std::string_view kind)
{
    if (kind.empty() || !spec.appliesTo(task)) {
        return spec.appliesTo(task);
    }
    const std::string_view name = spec.name;
    if (isAmong(name, {"sample_rate", "min_frequency", "max_frequency"})) {
        return isResNet(kind);
    }
    if (name.starts_with("lora_")) {
        return !isResNet(kind);
    }
    if (name == "freeze_feature_encoder" || name == "use_weighted_layer_sum") {
        return kind == "wav2vec2";
    }
    if (isAmong(name, {"source_lang", "num_beams", "max_new_tokens", "label_smoothing_factor"})) {
        return task != SpeechRecognition || kind != "wav2vec2"; // which is CTC
    }
    return (name != "spec_augment" || kind != "wav2vec2") && (name != "from_scratch" || kind != "small-cnn");
}

bool choiceSuits(std::string_view option, std::string_view value, TaskKind task, std::string_view kind)
{
    if (option == "preset") {
        return presetSuits(value, task);
    }
    if (option == "method") {
        return methodSuits(value, task, kind);
    }
    return option != "metric_for_best_model" || canRank(value, task);
}

std::string_view catalogKind(std::string_view model)
{
    const CatalogModel* known = findCatalogModel(model);
    return known != nullptr ? known->kind : std::string_view();
}

Options withoutUnsuited(Options options, TaskKind task)
{
    if (!presetSuits(options.text("preset"), task)) { // first, since it may name the model
        options.unset("preset");
    }
    const std::string_view kind = catalogKind(modelOf(withTask(options, task)));
    for (const OptionSpec& spec : optionTable()) {
        const bool wrongChoice = spec.type == OptionType::Choice && options.isSet(spec.name) &&
                                 !choiceSuits(spec.name, options.text(spec.name), task, kind);
        if (spec.group != OptionGroup::Data && (wrongChoice || !optionSuits(spec, task, kind))) {
            options.unset(spec.name);
        }
        if (wrongChoice && spec.name == "metric_for_best_model") {
            options.unset("greater_is_better"); // it spoke of that metric
        }
    }
    return options;
}

bool isAmong(std::string_view name, std::initializer_list<std::string_view> names)
{
    return std::ranges::find(names, name) != names.end();
}

} // namespace headroom
