#include "engine/train/ModelCard.h"

#include "core/OptionTable.h"
#include "core/Resources.h"
#include "core/Units.h"
#include "engine/train/Usage.h"
#include "metrics/Metric.h"

#include <fmt/ranges.h>

#include <ranges>

namespace headroom {
namespace {

/// So that a name such as `<b>x</b>` reads as it is written.
std::string escaped(std::string_view text)
{
    std::string result;
    for (const char character : text) {
        if (std::string_view("\\`*_[]<>|&#~$").find(character) != std::string_view::npos) {
            result += '\\';
        }
        result += character == '\n' || character == '\r' ? ' ' : character;
    }
    return result;
}

std::string origin(const RunSetup& setup)
{
    if (setup.startsFromScratch()) {
        return "trained from scratch";
    }
    return fmt::format("fine-tuned {}from {}", setup.hasAdapters() ? "by LoRA " : "",
                       escaped(baseModelName(setup.options)));
}

std::string adapterUsage(const RunSetup& setup)
{
    constexpr std::string_view Template = R"(
## The adapter alone

The weights above have LoRA merged in. `adapter/` holds it by itself, with the head, for the model that it was trained on:

```python
from peft import PeftModel
from transformers import AutoConfig, {1}{2}

config = AutoConfig.from_pretrained(folder)
base = {1}.from_pretrained({0}, config=config, ignore_mismatched_sizes=True)
{3}model = PeftModel.from_pretrained(base, f"{{folder}}/adapter")
```
)";
    if (!setup.hasAdapters()) {
        return "";
    }
    const bool generates = setup.text.generates();
    return fmt::format(Template, toText(Json(baseModelName(setup.options))), autoClassOf(setup),
                       generates ? ", GenerationConfig" : "",
                       generates ? "base.generation_config = GenerationConfig.from_pretrained(folder)\n" : "");
}

std::string scoreTable(const Dataset& dataset, const Scores& scores, const LabelRules& rules)
{
    if (scores.empty()) {
        return "This checkpoint was not evaluated.\n";
    }
    std::string table = fmt::format(
        "On {} ({}).\n\n| metric | value |\n| --- | --- |\n",
        countOf(std::ssize(dataset.rowsOf(Split::Validation)), fmt::format("validation {}", infoOf(dataset.task).noun)),
        escaped(dataset.splitMethod));
    for (const MetricInfo& metric : metricTable()) {
        if (scores.contains(metric.name)) {
            table += fmt::format("| {} | {} |\n", metric.title, formatScore(metric.name, scoreOf(scores, metric.name)));
        }
    }
    if (rules.tuned) {
        table +=
            "\nEach class's threshold gives its best F1 on these same examples, so accuracy, precision, recall and F1 "
            "flatter the model. mAP and ROC AUC depend on no threshold.\n";
    }
    return table;
}

/// Those that bear on what was learned. Paths and the data's own options say nothing to someone without the data.
std::string tableOfOptions(const RunSetup& setup)
{
    using enum OptionGroup;
    Options options = setup.options.overriddenBy(setup.text.settled);
    options.unset("threads");
    std::string table = "| option | value |\n| --- | --- |\n";
    for (const OptionSpec& spec : optionTable()) {
        const Json& value = options.value(spec.name);
        const bool isTold = spec.group == Training || spec.group == Schedule || spec.name == "seed" ||
                            spec.name == "method" ||
                            (spec.group != Data && spec.group != Evaluation && value != spec.fallback);
        if (isTold && !value.is_null() && spec.appliesTo(setup.data.task) && spec.type != OptionType::Path &&
            spec.name != "model" && !(spec.name == "num_train_epochs" && options.isSet("max_steps"))) {
            table += fmt::format("| `{}` | {} |\n", spec.name,
                                 escaped(value.is_string() ? value.get<std::string>() : toText(value)));
        }
    }
    return table;
}

/// The Hub's name for the task, and what such a model is called.
std::pair<std::string_view, std::string_view> namesOf(TaskKind task)
{
    switch (task) {
    case TaskKind::AudioClassification:
        return {"audio-classification", "An audio classifier"};
    case TaskKind::SpeechRecognition:
        return {"automatic-speech-recognition", "A speech recognizer"};
    case TaskKind::TextClassification:
        return {"text-classification", "A text classifier"};
    case TaskKind::ImageSegmentation:
        return {"image-segmentation", "A semantic segmentation model"};
    case TaskKind::TextToText:
        break;
    }
    return {"text2text-generation", "A text-to-text model"};
}

std::string whatItDoes(const RunSetup& setup, const Dataset& dataset, const LabelRules& rules)
{
    const TaskInfo& task = infoOf(dataset.task);
    const std::string classes =
        fmt::format("Classes: {}.", fmt::join(dataset.classes | std::views::transform(escaped), ", "));
    if (task.segments) {
        const ImageSize size = setup.model->imageRecipe().size;
        return fmt::format("It sees an image at {}x{} pixels, and gives each pixel a class.\n\n{}", size.width,
                           size.height, classes);
    }
    const AudioRecipe& recipe = setup.model->recipe();
    const std::string input =
        task.hears
            ? fmt::format("hears {:.3g} s of mono sound at {} Hz at a time", recipe.maxSeconds(), recipe.sampleRate)
            : fmt::format("reads up to {}", countOf(setup.text.recipe.maxInputTokens, "token"));
    if (task.classifies) {
        return fmt::format("It {}, and gives a {} {}.\n\n{}", input, task.noun,
                           rules.multiLabel ? "every label that reaches its threshold" : "one label", classes);
    }
    const GenerationSettings& search = setup.text.generation;
    return fmt::format(
        "It {}, and {}.{}", input,
        setup.text.generates() ? fmt::format("writes with {}; in its evaluation, at most {}",
                                             countOf(search.beams, "beam"), countOf(search.maxTokens, "token"))
                               : "spells what is said",
        task.hears && setup.options.flag("normalize_text") ? " Its WER and CER take no account of case or punctuation."
                                                           : "");
}

} // namespace

std::string baseModelName(const Options& options)
{
    const std::filesystem::path model = options.text("model");
    return model.is_absolute() ? model.filename().string() : model.string();
}

std::string modelCard(const RunSetup& setup, const Dataset& dataset, const TrainingState& state,
                      const LabelRules& rules)
{
    constexpr std::string_view Template = R"(---
library_name: transformers
tags:
- {tag}
- headroom
---

# {family} on {data}

{kind}, {origin} with Headroom {version} on {examples}{synthetic}, for {steps} of {batch}.
{does}

## Scores

{scores}
## Options

Any other had its default, or concerns only the data and when to evaluate and save.

{options}
## Use

```python
{usage}```
{adapter})";
    const std::string_view noun = infoOf(dataset.task).noun;
    const auto [tag, kind] = namesOf(dataset.task);
    return fmt::format(
        Template, fmt::arg("tag", tag), fmt::arg("kind", kind), fmt::arg("family", setup.source.family->title),
        fmt::arg("data", escaped(dataset.title)), fmt::arg("origin", origin(setup)),
        fmt::arg("version", headroomVersion()),
        fmt::arg("examples", countOf(std::ssize(dataset.rowsOf(Split::Train)), noun)),
        fmt::arg("synthetic", dataset.synthetic ? " of synthetic sound" : ""),
        fmt::arg("steps", countOf(state.step, "step")), fmt::arg("batch", countOf(setup.plan.batchSize, noun)),
        fmt::arg("does", whatItDoes(setup, dataset, rules)),
        fmt::arg("scores", scoreTable(dataset, state.metrics, rules)), fmt::arg("options", tableOfOptions(setup)),
        fmt::arg("usage", usageOf(setup, rules)), fmt::arg("adapter", adapterUsage(setup)));
}

} // namespace headroom
