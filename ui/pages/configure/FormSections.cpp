#include "ui/pages/configure/FormSections.h"

#include "core/Units.h"
#include "ui/pages/configure/Wording.h"
#include "ui/pages/data/Wording.h"
#include "ui/state/Strings.h"

#include <QStringList>

#include <algorithm>
#include <array>

namespace headroom {
namespace {

bool isAlwaysMain(const OptionSpec& spec)
{
    return std::ranges::all_of(taskTable(), [&spec](const TaskInfo& task) {
        return isMainField(spec, task.kind) || !spec.appliesTo(task.kind);
    });
}

FieldList fieldsOf(std::initializer_list<OptionGroup> groups)
{
    FieldList fields;
    for (const OptionGroup group : groups) {
        for (const OptionSpec& spec : optionTable()) {
            if (spec.group == group && spec.inForm && !isAlwaysMain(spec)) {
                fields.push_back(&spec);
            }
        }
    }
    return fields;
}

const TaskInfo& taskOf(const Options& resolved)
{
    return infoOf(chosenTask(resolved).value_or(TaskKind::AudioClassification));
}

QString sentence(const QStringList& parts)
{
    return capitalized(parts.join(", "));
}

QString percent(double share)
{
    return numberText(share * 100) + '%';
}

QString summarizeSchedule(const Options& options)
{
    QStringList parts{"AdamW"};
    const std::string schedule = options.text("lr_scheduler_type");
    if (schedule != "constant") {
        const auto steps = options.optionalInteger("warmup_steps");
        parts << (steps ? toQString(countOf(*steps, "step")) + " of" : percent(options.number("warmup_ratio"))) +
                     " warm-up";
    }
    parts << choiceText("lr_scheduler_type", schedule).toLower();
    if (options.flag("from_scratch")) {
        parts << "from scratch";
    }
    return sentence(parts);
}

QString whenEvaluated(const Options& options)
{
    if (!evaluates(options)) {
        return "no evaluation";
    }
    const QString first = options.flag("eval_on_start") ? "before training and " : "";
    if (options.text("eval_strategy") == "epoch") {
        return first + "each epoch";
    }
    const double steps = options.optionalNumber("eval_steps").value_or(0);
    return first + (steps > 1 ? "every " + numberText(steps) + " steps" : "by steps");
}

QString summarizeEvaluation(const Options& options)
{
    const std::int64_t kept = options.integer("save_total_limit");
    return sentence(
        {whenEvaluated(options), "keep " + (kept == 0 ? "every checkpoint" : toQString(countOf(kept, "checkpoint")))});
}

QString summarizeAugmentation(const Options& options)
{
    QStringList parts;
    if (!taskOf(options).reads() && options.flag("augment")) {
        parts << (taskOf(options).classifies && options.number("mixup_alpha") > 0 ? "augmented, with mixup"
                                                                                  : "augmented");
    }
    if (const auto weights = options.list("class_weights"); !weights.empty()) {
        parts << (weights.front() == "balanced" ? "balanced classes" : "weighted classes");
    }
    if (options.number("label_smoothing_factor") > 0) {
        parts << "labels smoothed by " + percent(options.number("label_smoothing_factor"));
    }
    return parts.isEmpty() ? "Off" : sentence(parts);
}

QString summarizeExamples(const Options& options)
{
    const TaskInfo& task = taskOf(options);
    const auto most = options.optionalInteger("max_train_samples");
    QStringList parts{toQString(most ? "at most " + countOf(*most, fmt::format("training {}", task.noun))
                                     : fmt::format("every {}", task.noun))};
    if (task.hears) {
        const auto channel = options.optionalInteger("channel");
        parts << (channel ? QString("channel %1").arg(*channel) : "channels mixed");
    }
    if (const auto rate = options.optionalNumber("sample_rate")) {
        parts << numberText(*rate / 1000) + " kHz";
    }
    return sentence(parts);
}

QString summarizeText(const Options& options)
{
    const TaskInfo& task = taskOf(options);
    if (task.classifies) {
        return options.isSet("prefix") && options.text("prefix") != "none" ? "After a prefix" : "No prefix";
    }
    const std::int64_t beams = options.optionalInteger("num_beams").value_or(1);
    QStringList parts{beams > 1 ? toQString(countOf(beams, "beam")) : "greedy"};
    if (const auto longest = options.optionalInteger("max_new_tokens")) {
        parts << "up to " + toQString(countOf(*longest, "token"));
    }
    if (task.hears) {
        parts << (options.flag("normalize_text") ? "case and punctuation ignored" : "scored as written");
    }
    return sentence(parts);
}

QString augmentationTitle(const TaskInfo& task)
{
    if (!task.reads()) {
        return task.hasClasses() ? "Augmentation and class weights" : "Augmentation";
    }
    return task.classifies ? "Class weights and smoothing" : "Label smoothing";
}

QString examplesTitle(const TaskInfo& task)
{
    return task.hears ? "Clips and sound" : capitalized(toQString(task.noun)) + 's';
}

QString textTitle(const TaskInfo& task)
{
    if (task.classifies) {
        return "Prefix";
    }
    return task.hears ? "Transcripts" : "Generation";
}

QString summarizeMemory(const Options& options)
{
    const bool pinned = std::ranges::any_of(
        std::array{"micro_batch_size", "eval_batch_size", "gradient_checkpointing", "optimizer_offload"},
        [&](const char* name) { return options.isSet(name); });
    const QString half = options.flag("bf16") ? "bf16" : "fp16";
    return sentence({pinned ? "some levers set by hand" : "automatic levers",
                     options.flag("bf16") || options.flag("fp16") ? half : "fp32"});
}

QString summarizeOutput(const Options& options)
{
    const QString folder = options.isSet("output_dir") ? displayPath(options.text("output_dir")) : "A new run folder";
    return folder + ", seed " + QString::number(options.integer("seed"));
}

} // namespace

const FieldList& mainFields()
{
    static const FieldList fields = [] {
        FieldList all;
        for (const char* name : {"method", "num_train_epochs", "batch_size", "learning_rate", "max_seconds",
                                 "max_length", "image_size", "metric_for_best_model", "source_lang", "target_lang",
                                 "prefix", "device", "vram_budget", "memory_budget"}) {
            all.push_back(&optionSpec(name));
        }
        return all;
    }();
    return fields;
}

bool isMainField(const OptionSpec& spec, TaskKind task)
{
    if (spec.name == "max_length") {
        return infoOf(task).reads();
    }
    if (spec.name == "prefix" || spec.name == "source_lang") {
        return task == TaskKind::TextToText;
    }
    return std::ranges::count(mainFields(), &spec) > 0;
}

std::span<const FormSection> formSections()
{
    using enum OptionGroup;
    static const std::vector<FormSection> sections{
        {.name = "schedule",
         .title = [](const TaskInfo&) { return QString("Schedule and optimizer"); },
         .fields = fieldsOf({Schedule, Training, Model}),
         .summarize = summarizeSchedule},
        {.name = "evaluation",
         .title = [](const TaskInfo&) { return QString("Evaluation and checkpoints"); },
         .fields = fieldsOf({Evaluation}),
         .summarize = summarizeEvaluation},
        {.name = "text", .title = textTitle, .fields = fieldsOf({Text}), .summarize = summarizeText},
        {.name = "augmentation",
         .title = augmentationTitle,
         .fields = fieldsOf({Augmentation}),
         .summarize = summarizeAugmentation},
        {.name = "clips",
         .title = examplesTitle,
         .fields = fieldsOf({Data, Audio, Image}),
         .summarize = summarizeExamples},
        {.name = "memory",
         .title = [](const TaskInfo&) { return QString("Memory and precision"); },
         .fields = fieldsOf({Memory}),
         .summarize = summarizeMemory},
        {.name = "output",
         .title = [](const TaskInfo&) { return QString("Output"); },
         .fields = fieldsOf({Output}),
         .summarize = summarizeOutput},
    };
    return sections;
}

bool evaluates(const Options& resolved)
{
    return resolved.text("eval_strategy") != "no" && resolved.value("eval_fraction") != 0;
}

} // namespace headroom
