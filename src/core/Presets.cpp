#include "core/Presets.h"

#include "core/Resources.h"
#include "core/TaskKind.h"
#include "core/Units.h"

#include <fmt/format.h>

namespace headroom {

Options withDefaults(const Options& chosen, std::string_view kind)
{
    const std::string file = fmt::format("presets/{}.json", chosen.text("preset"));
    const Json layers = parseJson(resource(file).value_or("{}"), file);

    Options defaults;
    const auto apply = [&](std::string_view layer) {
        const Json values = memberOr(layers, layer, Json::object());
        for (const auto& [name, value] : values.items()) {
            defaults.set(name, value);
        }
    };
    const TaskInfo& task = infoOf(chosenTask(chosen).value_or(TaskKind::AudioClassification));
    if (task.kind != TaskKind::AudioClassification) {
        defaults = {{"model", task.model}, {"metric_for_best_model", task.bestMetric}};
    }
    apply("all");
    apply(task.name);
    apply(kind);
    apply(fmt::format("{}/{}", kind, task.name));
    if (kind != "small-cnn" && chosen.flag("from_scratch")) {
        apply("from_scratch");
        apply(fmt::format("from_scratch/{}", kind));
    }
    apply(defaults.overriddenBy(chosen).text("method"));
    return defaults.overriddenBy(chosen);
}

std::string modelOf(const Options& chosen)
{
    return withDefaults(chosen, {}).text("model");
}

bool isJobPreset(std::string_view name)
{
    return withDefaults({{"preset", std::string(name)}}, {}).isSet("model");
}

bool reusesBackbone(const Options& resolved)
{
    return resolved.text("method") == "head" && !resolved.flag("augment") &&
           chosenTask(resolved).value_or(TaskKind::AudioClassification) == TaskKind::AudioClassification;
}

std::string describeTraining(const Options& resolved)
{
    const std::string method = resolved.text("method");
    const std::string_view part = method == "head" ? "Head only" : "LoRA";
    const std::string_view weights = method == "full" ? "All weights" : part;
    if (const auto steps = resolved.optionalInteger("max_steps")) {
        return fmt::format("{}, {}", weights, countOf(*steps, "step"));
    }
    const double epochs = resolved.number("num_train_epochs");
    return fmt::format("{}, {} {}", weights, epochs, epochs == 1 ? "epoch" : "epochs");
}

} // namespace headroom
