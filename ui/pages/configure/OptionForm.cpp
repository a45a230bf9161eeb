#include "ui/pages/configure/OptionForm.h"

#include "core/OptionValue.h"
#include "core/Presets.h"
#include "core/RunFile.h"
#include "core/Units.h"
#include "ui/itemmodels/ClipOrder.h"
#include "ui/pages/configure/FormSections.h"
#include "ui/pages/configure/Wording.h"
#include "ui/state/Strings.h"
#include "ui/state/Suitability.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace headroom {
namespace {

/// Unless it is set, it depends on whether the examples have several labels.
constexpr std::string_view BestMetric = "metric_for_best_model";

using Cadence = std::pair<std::string_view, std::string_view>;
constexpr std::array Cadences{Cadence{"eval_strategy", "eval_steps"}, Cadence{"save_strategy", "save_steps"}};

std::string kindOf(const std::string& model, const std::optional<RunOutline>& outline)
{
    const std::string_view known = catalogKind(model);
    return known.empty() && outline ? outline->kind : std::string(known);
}

/// A language's code means something only to the model that it was typed for.
Options withoutLanguages(Options options)
{
    options.unset("source_lang");
    options.unset("target_lang");
    return options;
}

Json automaticTextValue(std::string_view name, const RunOutline& outline)
{
    if (name == "prefix") {
        return outline.text.prefix.empty() ? "none" : fmt::format("“{}”", outline.text.prefix);
    }
    return name == "max_length" && !outline.options.isSet(name) ? Json("no limit") : outline.options.value(name);
}

/// The next of 1, 2, 3, 5, 10, 20 and so on, for values that span orders of magnitude.
double nextOnLadder(double value, int direction)
{
    constexpr std::array Rungs{0.5, 1.0, 2.0, 3.0, 5.0, 10.0, 20.0};
    constexpr double Slack = 1e-6;
    const double decade = std::pow(10, std::floor(std::log10(value) + Slack));
    const double rung = value / decade;
    return decade * (direction > 0 ? *std::ranges::upper_bound(Rungs, rung + Slack)
                                   : *std::prev(std::ranges::lower_bound(Rungs, rung - Slack)));
}

double nextValue(const OptionSpec& spec, double value, int direction)
{
    if (isAmong(spec.name, {"learning_rate", "adam_epsilon", "weight_decay"})) {
        return value > 0 ? nextOnLadder(value, direction) : direction * 1e-5;
    }
    if (spec.name.ends_with("batch_size")) {
        return std::exp2(direction > 0 ? std::floor(std::log2(value)) + 1 : std::ceil(std::log2(value)) - 1);
    }
    if (spec.name == "image_size") { // SegFormer's coarsest grid has a cell for each 32 pixels
        return 32 * (direction > 0 ? std::floor(value / 32) + 1 : std::ceil(value / 32) - 1);
    }
    double step = 1;
    if (spec.name.starts_with("adam_beta")) {
        step = 0.001;
    } else if (spec.maximum <= 1 || isAmong(spec.name, {"mixup_alpha", "augment_scale"})) {
        step = 0.05;
    } else if (spec.name == "sample_rate" || spec.name.ends_with("_frequency")) {
        step = 500;
    }
    // Rounded, so that steps of 0.05 come back to 0 exactly.
    return step < 1 ? std::round((value + (direction * step)) * 1e9) / 1e9 : value + (direction * step);
}

} // namespace

OptionForm::OptionForm(Options chosen, std::optional<RunOutline> outline, Machine machine, TaskKind task)
    : m_chosen(std::move(chosen))
    , m_outline(std::move(outline))
    , m_machine(std::move(machine))
    , m_task(task)
    , m_kind(kindOf(modelIn(m_chosen), m_outline))
    , m_resolved(resolve(m_chosen))
{
    // A run file may give an interval alone, from which the engine infers the strategy.
    for (const auto& [strategy, interval] : Cadences) {
        if (m_outline && m_chosen.isSet(interval) && !m_chosen.isSet(strategy)) {
            m_resolved.set(strategy, m_outline->options.value(strategy));
        }
    }
}

Options OptionForm::preset(std::string_view name) const
{
    return resolve({{"preset", std::string(name)}, {"from_scratch", m_chosen.value("from_scratch")}});
}

Options OptionForm::resolve(const Options& chosen) const
{
    return withDefaults(withTask(chosen, m_task), m_kind);
}

std::string OptionForm::modelIn(const Options& chosen) const
{
    return modelOf(withTask(chosen, m_task));
}

bool OptionForm::differsFromPreset() const
{
    return resolve(withoutEdits()).toJson() != m_resolved.toJson();
}

FieldState OptionForm::field(const OptionSpec& spec) const
{
    const bool followsData = spec.name == BestMetric && m_outline && !m_chosen.isSet(BestMetric);
    return {.shown = optionSuits(spec, m_task, m_kind),
            .inertBecause = inertBecause(spec.name),
            .text = valueText(spec, (followsData ? m_outline->options : m_resolved).value(spec.name)),
            .placeholder = placeholder(spec),
            .choices = choices(spec)};
}

QString OptionForm::stepped(const OptionSpec& spec, const QString& typed, int steps) const
{
    const Json start = typed.isEmpty() ? automaticValue(spec.name) : Json(typed.toStdString());
    std::optional<double> value = readNumber(start);
    const auto allowed = [&spec](double number) {
        return (spec.excludesMinimum ? number > spec.minimum : number >= spec.minimum) &&
               (spec.excludesMaximum ? number < spec.maximum : number <= spec.maximum);
    };
    if (!value || !allowed(*value)) {
        return numberText(allowed(spec.minimum) ? spec.minimum : nextValue(spec, spec.minimum, 1));
    }
    for (int step = 0; step < std::abs(steps); ++step) {
        const double next = std::clamp(nextValue(spec, *value, steps > 0 ? 1 : -1), spec.minimum, spec.maximum);
        value = allowed(next) ? next : *value;
    }
    return numberText(*value);
}

Options OptionForm::withValue(const OptionSpec& spec, const QString& typed) const
{
    Options inherited = m_chosen;
    inherited.unset(spec.name);
    for (const auto& [strategy, interval] : Cadences) {
        if (spec.name == strategy && typed != "steps") {
            inherited.unset(interval);
        }
    }
    if (typed.trimmed().isEmpty()) {
        return inherited;
    }
    Options own = inherited;
    own.set(spec.name, (spec.name == "prefix" ? typed : typed.trimmed()).toStdString()); // a prefix ends in a space
    if (spec.type == OptionType::Path) {
        own = withAbsolutePaths(own, std::filesystem::current_path());
    }
    if (spec.name == BestMetric) { // its default is known only while the field shows it
        return !m_chosen.isSet(BestMetric) && typed == field(spec).text ? inherited : own;
    }
    // With the kind unknown, so is the preset's value.
    const bool same = !m_kind.empty() && own.value(spec.name) == resolve(inherited).value(spec.name);
    return same ? inherited : own;
}

Options OptionForm::withModel(const QString& model) const
{
    Options options = m_chosen;
    options.set("model", model.toStdString());
    const std::string_view kind = catalogKind(options.text("model"));
    if (kind == "small-cnn") {
        options.unset("method");
    }
    return withoutUnsuited(kind.empty() || kind == m_kind ? options : withoutLanguages(options), m_task);
}

Options OptionForm::withPreset(std::string_view name) const
{
    Options options = m_chosen;
    options.set("preset", std::string(name));
    options.unset("max_steps");
    if (isJobPreset(name)) {
        options.unset("model");
        options = withoutUnsuited(modelIn(options) == modelIn(m_chosen) ? options : withoutLanguages(options), m_task);
    } else if (modelIn(options) != modelIn(m_chosen)) {
        options.set("model", modelIn(m_chosen));
    }
    const Options wanted = preset(name);
    for (const std::string_view otherName : optionSpec("preset").choices) {
        const Options other = preset(isJobPreset(otherName) ? name : otherName);
        for (const OptionSpec& spec : optionTable()) {
            if (spec.inForm && other.value(spec.name) != wanted.value(spec.name)) {
                options.unset(spec.name);
            }
        }
    }
    return options;
}

Options OptionForm::withoutEdits() const
{
    using enum OptionGroup;
    Options options = m_chosen;
    for (const OptionSpec& spec : optionTable()) {
        const bool describesData = spec.group == Data || isAmong(spec.name, {"prefix", "source_lang", "target_lang"});
        if (spec.inForm && !describesData && spec.group != Memory && spec.group != Output) {
            options.unset(spec.name);
        }
    }
    return options;
}

QString OptionForm::inertBecause(std::string_view name) const
{
    QString reason;
    const auto rule = [&](bool holds, std::initializer_list<std::string_view> options, const QString& because) {
        if (reason.isEmpty() && holds && isAmong(name, options)) {
            reason = because;
        }
    };
    const auto is = [this](std::string_view option, const Json& value) { return m_resolved.value(option) == value; };
    rule(m_kind == "small-cnn" && is("method", "full"), {"method"},
         tr("This model starts from nothing, so all its weights train."));
    rule(is("method", "head"), {"freeze_feature_encoder", "gradient_checkpointing"}, tr("Only the head trains."));
    rule(is("method", "lora"), {"freeze_feature_encoder"}, tr("Only the adapters and the head train."));
    rule(!is("method", "lora"), {"lora_rank", "lora_alpha"}, tr("The method is not LoRA."));
    rule(!m_machine.gpuIndex(m_resolved.text("device")) && !m_resolved.isSet("vram_budget"), {"vram_budget"},
         tr("The run is on the CPU."));
    rule(is("bf16", true) && is("fp16", false), {"fp16"}, tr("bf16 is on."));
    rule(is("fp16", true) && is("bf16", false), {"bf16"}, tr("fp16 is on."));
    rule(m_resolved.isSet("max_steps"), {"num_train_epochs"}, tr("The number of steps is set instead."));
    rule(is("lr_scheduler_type", "constant"), {"warmup_ratio", "warmup_steps"}, tr("A constant rate has no warm-up."));
    rule(m_resolved.isSet("warmup_steps"), {"warmup_ratio"}, tr("The warm-up is set in steps instead."));
    rule(is("eval_fraction", 0), {"eval_strategy", "max_eval_samples"}, tr("Nothing is held out."));
    rule(!evaluates(m_resolved),
         {"eval_steps", "eval_on_start", "load_best_model_at_end", "metric_for_best_model", "greater_is_better",
          "early_stopping_patience", "eval_batch_size"},
         tr("Evaluation is off."));
    rule(!is("eval_strategy", "steps"), {"eval_steps"}, tr("Evaluation does not go by steps."));
    rule(!is("save_strategy", "steps"), {"save_steps"}, tr("Saving does not go by steps."));
    rule(is("augment", false),
         {"augment_shift", "augment_gain_db", "augment_noise", "spec_augment", "mixup_alpha", "augment_scale",
          "augment_flip", "augment_color"},
         tr("Augmentation is off."));
    return reason;
}

Json OptionForm::automaticValue(std::string_view name) const
{
    if (name == "threads" && m_machine.engine.threads > 0) {
        return m_machine.engine.threads;
    }
    if (!m_outline) {
        return nullptr;
    }
    if (optionSpec(name).group == OptionGroup::Text) {
        return automaticTextValue(name, *m_outline);
    }
    const AudioRecipe& recipe = m_outline->recipe;
    const Json known{{"max_seconds", std::round(recipe.maxSeconds() * 100) / 100},
                     {"image_size", std::max(m_outline->image.size.width, m_outline->image.size.height)},
                     {"sample_rate", recipe.sampleRate},
                     {"min_frequency", recipe.minFrequency},
                     {"max_frequency", recipe.maxFrequency},
                     {"micro_batch_size", m_outline->forecast.sizes.microBatch},
                     {"eval_batch_size", m_outline->forecast.sizes.evalBatch},
                     {"memory_budget", m_outline->forecast.ram.budgetBytes},
                     {"vram_budget", m_outline->forecast.vram ? Json(m_outline->forecast.vram->budgetBytes) : Json()},
                     {"max_steps", m_outline->totalSteps},
                     {"warmup_steps", m_outline->warmupSteps}};
    return known.value(std::string(name), Json());
}

QString OptionForm::placeholder(const OptionSpec& spec) const
{
    if (spec.name == "image_size" && m_outline) {
        return tr("Auto: %1").arg(sizeText(m_outline->image.size));
    }
    const Json value = automaticValue(spec.name);
    if (value.is_string()) {
        return tr("Auto: %1").arg(toQString(value.get<std::string>()));
    }
    if (value.is_number()) {
        return tr("Auto: %1")
            .arg(spec.type == OptionType::Size ? toQString(formatBytes(value.get<std::int64_t>()))
                                               : numberText(value.get<double>()));
    }
    return unsetText(spec);
}

std::vector<FormChoice> OptionForm::choices(const OptionSpec& spec) const
{
    std::vector<FormChoice> all;
    const auto add = [&](std::string_view value) {
        const bool ofPixels = value == "accuracy" && infoOf(m_task).segments;
        all.push_back(
            {.label = ofPixels ? tr("Pixel accuracy") : choiceText(spec.name, value), .value = toQString(value)});
    };
    for (const std::string_view choice : spec.choices) {
        if (choiceSuits(spec.name, choice, m_task, m_kind) || m_resolved.text(spec.name) == choice) {
            add(choice);
        }
    }
    if (spec.type == OptionType::Flag) {
        if (spec.allowsAuto) {
            all.push_back({.label = tr("Auto")});
        }
        add("true");
        add("false");
    } else if (spec.name == "device") {
        std::vector<std::string> devices{"auto", "cpu"};
        for (int index = 0; index < m_machine.engine.cudaDevices; ++index) {
            devices.push_back(fmt::format("cuda:{}", index));
        }
        if (std::ranges::find(devices, m_resolved.text("device")) == devices.end()) {
            devices.push_back(m_resolved.text("device"));
        }
        for (const std::string& device : devices) {
            const QString label = deviceText(device, m_machine);
            all.push_back({.label = device == "auto" ? tr("Auto: %1").arg(label) : label, .value = toQString(device)});
        }
    }
    return all;
}

} // namespace headroom
