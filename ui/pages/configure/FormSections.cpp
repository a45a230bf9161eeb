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

FieldList fieldsOf(std::initializer_list<OptionGroup> groups)
{
    FieldList fields;
    for (const OptionGroup group : groups) {
        for (const OptionSpec& spec : optionTable()) {
            if (spec.group == group && spec.inForm && std::ranges::count(mainFields(), &spec) == 0) {
                fields.push_back(&spec);
            }
        }
    }
    return fields;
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
    if (options.flag("augment")) {
        parts << (options.number("mixup_alpha") > 0 ? "augmented, with mixup" : "augmented");
    }
    if (const auto weights = options.list("class_weights"); !weights.empty()) {
        parts << (weights.front() == "balanced" ? "balanced classes" : "weighted classes");
    }
    if (options.number("label_smoothing_factor") > 0) {
        parts << "labels smoothed by " + percent(options.number("label_smoothing_factor"));
    }
    return parts.isEmpty() ? "Off" : sentence(parts);
}

QString summarizeClips(const Options& options)
{
    const auto most = options.optionalInteger("max_train_samples");
    const auto channel = options.optionalInteger("channel");
    QStringList parts{most ? "at most " + toQString(countOf(*most, "training clip")) : "every clip",
                      channel ? QString("channel %1").arg(*channel) : "channels mixed"};
    if (const auto rate = options.optionalNumber("sample_rate")) {
        parts << numberText(*rate / 1000) + " kHz";
    }
    return sentence(parts);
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
    static const FieldList fields{
        &optionSpec("method"),        &optionSpec("num_train_epochs"), &optionSpec("batch_size"),
        &optionSpec("learning_rate"), &optionSpec("max_seconds"),      &optionSpec("metric_for_best_model"),
        &optionSpec("device"),        &optionSpec("vram_budget"),      &optionSpec("memory_budget"),
    };
    return fields;
}

std::span<const FormSection> formSections()
{
    using enum OptionGroup;
    static const std::vector<FormSection> sections{
        {.name = "schedule",
         .title = "Schedule and optimizer",
         .fields = fieldsOf({Schedule, Training, Model}),
         .summarize = summarizeSchedule},
        {.name = "evaluation",
         .title = "Evaluation and checkpoints",
         .fields = fieldsOf({Evaluation}),
         .summarize = summarizeEvaluation},
        {.name = "augmentation",
         .title = "Augmentation and class weights",
         .fields = fieldsOf({Augmentation}),
         .summarize = summarizeAugmentation},
        {.name = "clips",
         .title = "Clips and sound",
         .fields = fieldsOf({Data, Audio, Text}),
         .summarize = summarizeClips},
        {.name = "memory", .title = "Memory and precision", .fields = fieldsOf({Memory}), .summarize = summarizeMemory},
        {.name = "output", .title = "Output", .fields = fieldsOf({Output}), .summarize = summarizeOutput},
    };
    return sections;
}

bool evaluates(const Options& resolved)
{
    return resolved.text("eval_strategy") != "no" && resolved.value("eval_fraction") != 0;
}

} // namespace headroom
