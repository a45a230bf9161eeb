#include "core/TrainerArguments.h"

#include "core/OptionValue.h"
#include "core/TaskKind.h"
#include "core/Units.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <vector>

namespace headroom {
namespace {

/// Old spellings, and those of the Trainer's example scripts. Of two for one option, the earlier wins.
constexpr auto Renames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"evaluation_strategy", "eval_strategy"},
    {"per_gpu_train_batch_size", "per_device_train_batch_size"},
    {"per_device_eval_batch_size", "eval_batch_size"},
    {"per_gpu_eval_batch_size", "eval_batch_size"},
    {"no_cuda", "use_cpu"},
    {"model_name_or_path", "model"},
    {"max_length_seconds", "max_seconds"},
    {"audio_column_name", "input_column"},
    {"label_column_name", "label_column"},
    {"train_split_name", "train_split"},
    {"eval_split_name", "eval_split"},
    {"train_file", "data"},
    {"validation_file", "eval_data"},
    {"text_column_names", "input_column"},
    {"text_column", "input_column"},
    {"summary_column", "label_column"},
    {"max_source_length", "max_length"},
    {"max_seq_length", "max_length"},
    {"max_duration_in_seconds", "max_seconds"},
    {"source_prefix", "prefix"},
    {"language", "source_lang"},
    {"generation_max_length", "max_new_tokens"},
    {"val_max_target_length", "max_new_tokens"},
    {"generation_num_beams", "num_beams"},
    {"do_reduce_labels", "reduce_labels"},
    {"semantic_loss_ignore_index", "ignore_index"},
    {"image_column_name", "input_column"},
});

constexpr std::string_view TextColumn = "text_column_name";
constexpr double TrainerBatchSize = 8;
/// No one writes this many unused arguments by hand, so the file is a dump of them all.
constexpr std::size_t DumpSize = 20;

/// Removes an argument, and returns it; null if it is absent.
Json take(Json& arguments, std::string_view name)
{
    Json value = memberOr(arguments, name, Json());
    arguments.erase(std::string(name));
    return value;
}

void setIfAbsent(Json& arguments, std::string_view name, Json value)
{
    if (!arguments.contains(name)) {
        arguments[std::string(name)] = std::move(value);
    }
}

std::optional<double> numberAt(const Json& arguments, std::string_view name)
{
    return readNumber(memberOr(arguments, name, Json()));
}

/// Takes an argument that is not in the options table, and checks it like one that is.
Json takeAs(Json& arguments, const OptionSpec& spec)
{
    const Json typed = take(arguments, spec.name);
    return typed.is_null() ? spec.fallback : toOptionValue(spec, typed);
}

void renameAll(Json& arguments)
{
    for (const auto& [from, to] : Renames) {
        if (const Json value = take(arguments, from); !value.is_null()) {
            setIfAbsent(arguments, to, value);
        }
    }
}

/// To the speech scripts `text_column_name` is the transcript. Beside a column of labels it can only be the input.
void translateTextColumn(Json& arguments)
{
    if (const Json column = take(arguments, TextColumn); !column.is_null()) {
        setIfAbsent(arguments, arguments.contains("label_column") ? "input_column" : "label_column", column);
    }
}

void translateGeneration(Json& arguments)
{
    if (memberOr(arguments, "source_prefix", Json()) == Json("")) { // which to Headroom would mean auto
        arguments["source_prefix"] = "none";
    }
    if (memberOr(arguments, "task", Json()) == "transcribe") { // Whisper's own word
        arguments["task"] = infoOf(TaskKind::SpeechRecognition).name;
    }
    if (readFlag(memberOr(arguments, "predict_with_generate", Json())) == true) {
        arguments.erase("predict_with_generate");
    }
}

void translateBatchSize(Json& arguments)
{
    if (arguments.contains("batch_size") ||
        (!arguments.contains("per_device_train_batch_size") && !arguments.contains("gradient_accumulation_steps"))) {
        return;
    }
    const auto factor = [&arguments](std::string_view name, double fallback) {
        return takeAs(arguments, {.name = name, .type = OptionType::Integer, .fallback = fallback, .minimum = 1})
            .get<double>();
    };
    const double size =
        factor("per_device_train_batch_size", TrainerBatchSize) * factor("gradient_accumulation_steps", 1);
    arguments["batch_size"] = size;
}

void translateLength(Json& arguments)
{
    if (numberAt(arguments, "max_steps").value_or(1) <= 0) {
        arguments["max_steps"] = "none";
    }
    // To the Trainer, 0 steps leave the warm-up to the ratio, and a fraction of a step is a ratio.
    if (const double steps = numberAt(arguments, "warmup_steps").value_or(1); steps >= 0 && steps < 1) {
        arguments.erase("warmup_steps");
        if (steps > 0 || !arguments.contains("warmup_ratio")) {
            arguments["warmup_ratio"] = steps;
        }
    }
}

void translateIntervals(Json& arguments)
{
    if (memberOr(arguments, "eval_strategy", Json()) == "steps" && arguments.contains("logging_steps")) {
        setIfAbsent(arguments, "eval_steps", arguments.at("logging_steps"));
    }
    const Json strategy = memberOr(arguments, "logging_strategy", Json());
    const double epochs = numberAt(arguments, "num_train_epochs").value_or(0);
    if (strategy == "steps") {
        arguments.erase("logging_strategy");
    } else if (strategy == "epoch" && epochs > 1 && !numberAt(arguments, "max_steps")) {
        arguments.erase("logging_strategy");
        arguments["logging_steps"] = 1 / epochs;
    } else if (!strategy.is_null()) {
        arguments.erase("logging_steps");
    }
}

void translateSeed(Json& arguments)
{
    const std::optional<double> seed = numberAt(arguments, "seed");
    if (arguments.contains("data_seed") && (!seed || seed == numberAt(arguments, "data_seed"))) {
        const Json dataSeed = take(arguments, "data_seed");
        setIfAbsent(arguments, "seed", dataSeed);
    }
}

void translateEngine(Json& arguments)
{
    if (takeAs(arguments, {.name = "use_cpu", .type = OptionType::Flag, .fallback = false}).get<bool>()) {
        setIfAbsent(arguments, "device", "cpu");
    }
    const Json optimizer = memberOr(arguments, "optim", Json());
    if (optimizer == "adamw_torch" || optimizer == "adamw_torch_fused" || optimizer == "adamw_hf") {
        arguments.erase("optim");
    }
}

bool asksForNothing(const Json& value)
{
    return value.empty() || readFlag(value) == false || value == -1 || value == Json("") || value == "none";
}

/// Names the arguments but never their values, which may be tokens.
void warnOfUnused(const Json& unused, const Job& job)
{
    std::map<std::string_view, std::vector<std::string>> namesByReason;
    for (const auto& [name, value] : unused.items()) {
        if (unused.size() < DumpSize || !asksForNothing(value)) {
            namesByReason[whyUnused(name)].push_back(name);
        }
    }
    std::vector<std::string> lines;
    lines.reserve(namesByReason.size());
    for (const auto& [reason, names] : namesByReason) {
        lines.push_back(fmt::format("{}: {}", fmt::join(names, ", "), reason));
    }
    if (!lines.empty()) {
        job.notify({.severity = Severity::Warning,
                    .title = "Ignored " + countOf(static_cast<std::int64_t>(unused.size()), "Trainer argument"),
                    .detail = fmt::format("{}", fmt::join(lines, "\n"))});
    }
}

} // namespace

bool isTrainerArgument(std::string_view name)
{
    return name == TextColumn || !whyUnused(name).empty() || std::ranges::any_of(Renames, [name](const auto& rename) {
               return rename.first == name || rename.second == name;
           });
}

Json translateTrainerArguments(const Json& arguments, const Job& job)
{
    Json given = Json::object();
    for (const auto& [name, value] : arguments.items()) {
        if (!value.is_null()) {
            given[name] = value;
        }
    }
    translateGeneration(given);
    renameAll(given);
    translateTextColumn(given);
    translateBatchSize(given);
    translateLength(given);
    translateIntervals(given);
    translateSeed(given);
    translateEngine(given);

    Json options = Json::object();
    Json unused = Json::object();
    for (const auto& [name, value] : given.items()) {
        (whyUnused(name).empty() ? options : unused)[name] = value;
    }
    warnOfUnused(unused, job);
    return options;
}

} // namespace headroom
