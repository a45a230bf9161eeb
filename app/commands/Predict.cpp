#include "app/Command.h"
#include "app/DetectionWriter.h"
#include "app/ModelOptions.h"
#include "core/Units.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace fs = std::filesystem;

namespace headroom {
namespace {

Json predictionAsJson(const Prediction& prediction)
{
    Json json = {{"input", prediction.input}};
    if (!prediction.error.empty()) {
        json["error"] = prediction.error;
        return json;
    }
    if (prediction.window) {
        json["start"] = prediction.window->first;
        json["end"] = prediction.window->second;
    }
    json["label"] = prediction.scores.front().first;
    if (prediction.multiLabel) {
        json["labels"] = Json::array();
        for (const std::string& label : prediction.detected | std::views::keys) {
            json["labels"].push_back(label);
        }
    }
    for (const auto& [label, probability] : prediction.scores) {
        json["scores"][label] = probability;
    }
    return json;
}

/// Parted by tabs, for `cut` and `sort`.
std::string describePrediction(const Prediction& prediction)
{
    const std::string window =
        prediction.window ? fmt::format("{:.2f}\t{:.2f}\t", prediction.window->first, prediction.window->second) : "";
    const auto shown = prediction.multiLabel ? std::span(prediction.detected) : std::span(prediction.scores).first(1);
    const auto percent = [](const auto& score) { return fmt::format("{:.1f}%", 100 * score.second); };
    return fmt::format("{}\t{}{}\t{}", prediction.input, window, fmt::join(shown | std::views::keys, ";"),
                       fmt::join(shown | std::views::transform(percent), ";"));
}

std::vector<fs::path> inputsOf(const Arguments& arguments)
{
    if (arguments.has("--text")) {
        throw badInput("--text needs a text model, and this release of Headroom has audio models only. Give sound "
                       "files or folders.");
    }
    if (!arguments.has("INPUT")) {
        throw badInput("There is nothing to predict for. Give sound files or folders after the model.");
    }
    const std::vector<std::string>& inputs = arguments.parameters.at("INPUT");
    return {inputs.begin(), inputs.end()};
}

std::optional<DetectionWriter> detectionWriterFor(const Arguments& arguments, const Options& options,
                                                  std::span<const fs::path> inputs, const Job& job)
{
    if (!arguments.has("--to") && !arguments.has("--format")) {
        return std::nullopt;
    }
    DetectionWriter writer({.format = arguments.has("--format") ? arguments.text("--format") : "csv",
                            .target = arguments.text("--to"),
                            .overwrite = arguments.has("--overwrite")},
                           options, inputs);
    if (!options.isSet("hop_seconds")) {
        job.notify({.severity = Severity::Warning,
                    .title = "Each recording is judged as a whole",
                    .detail = "A detection then spans all of it. Add --hop_seconds to find where the sounds are."});
    }
    return writer;
}

int predict(const Arguments& arguments, const Context& context)
{
    const std::vector<fs::path> inputs = inputsOf(arguments);
    const Options options = modelOptions(arguments, context.job);
    std::optional<DetectionWriter> detections = detectionWriterFor(arguments, options, inputs, context.job);

    std::int64_t unreadable = 0;
    const auto onPrediction = [&](const Prediction& prediction) {
        const bool wasRead = prediction.error.empty();
        if (!wasRead) {
            ++unreadable;
            context.console.tell(
                {.severity = Severity::Warning, .title = "Skipped " + prediction.input, .detail = prediction.error});
        } else if (detections) {
            detections->add(prediction);
        }
        if (arguments.wantsJson()) {
            context.console.print(toText(predictionAsJson(prediction)));
        } else if (wasRead && !detections) {
            context.console.print(describePrediction(prediction));
        }
    };
    context.engine.predict(options, {.paths = inputs}, onPrediction, context.job);

    if (detections) {
        context.console.tell(
            fmt::format("Wrote {} to {}.", countOf(detections->write(), "detection"), arguments.text("--to")));
    }
    if (unreadable > 0) {
        throw badInput("{} could not be read.", countOf(unreadable, "input"));
    }
    return 0;
}

} // namespace

Command predictCommand()
{
    using enum CommandParameter::Kind;
    return {
        .name = "predict",
        .summary = "Classifies sound files, or finds detections along recordings.",
        .parameters = {ModelParameter,
                       {.name = "INPUT", .kind = Several, .help = "Sound files, or folders of them."},
                       {.name = "--to",
                        .kind = Optional,
                        .value = "PATH",
                        .help = "Write detections here: a file, or for raven and audacity with several "
                                "recordings, a folder."},
                       {.name = "--format", .kind = Optional, .value = "NAME", .help = "csv, raven or audacity. [csv]"},
                       {.name = "--overwrite", .kind = Switch, .help = "Replace detections written earlier."},
                       {.name = "--text", .kind = Optional}},
        .listsOption = [](const OptionSpec& spec) { return isInferenceOption(spec); },
        .run = predict};
}

} // namespace headroom
