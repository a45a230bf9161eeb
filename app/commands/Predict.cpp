#include "app/Command.h"
#include "app/ModelOptions.h"
#include "core/Units.h"
#include "runs/DetectionWriter.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace headroom {
namespace {

Json predictionAsJson(const Prediction& prediction)
{
    Json json = {{"input", prediction.input}};
    if (!prediction.error.empty()) {
        json["error"] = prediction.error;
        return json;
    }
    if (prediction.text) {
        json["text"] = *prediction.text;
        if (prediction.hitLimit) {
            json["hit_limit"] = true;
        }
        return json;
    }
    if (!prediction.mask.empty()) {
        json["mask"] = prediction.mask.string();
        for (const auto& [label, share] : prediction.scores) {
            json["shares"][label] = share;
        }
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

std::string inOneCell(std::string text)
{
    std::ranges::replace_if(
        text, [](char character) { return character == '\t' || character == '\n' || character == '\r'; }, ' ');
    return text;
}

/// Parted by tabs, for `cut` and `sort`.
std::string describePrediction(const Prediction& prediction)
{
    if (prediction.text) {
        return fmt::format("{}\t{}", inOneCell(prediction.input), inOneCell(*prediction.text));
    }
    if (!prediction.mask.empty()) {
        return fmt::format("{}\t{}", inOneCell(prediction.input), inOneCell(prediction.mask.string()));
    }
    const std::string window =
        prediction.window ? fmt::format("{:.2f}\t{:.2f}\t", prediction.window->first, prediction.window->second) : "";
    const auto shown = prediction.multiLabel ? std::span(prediction.detected) : std::span(prediction.scores).first(1);
    const auto percent = [](const auto& score) { return fmt::format("{:.1f}%", 100 * score.second); };
    return fmt::format("{}\t{}{}\t{}", inOneCell(prediction.input), window, fmt::join(shown | std::views::keys, ";"),
                       fmt::join(shown | std::views::transform(percent), ";"));
}

PredictionInputs inputsOf(const Arguments& arguments)
{
    PredictionInputs inputs{.maskFolder = arguments.has("--format") ? "" : arguments.text("--to"),
                            .overwritesMasks = arguments.has("--overwrite")};
    if (arguments.has("INPUT")) {
        const std::vector<std::string>& paths = arguments.parameters.at("INPUT");
        inputs.paths.assign(paths.begin(), paths.end());
    }
    if (arguments.has("--text")) {
        inputs.texts = arguments.parameters.at("--text");
    }
    if (inputs.paths.empty() && inputs.texts.empty()) {
        throw badInput("There is nothing to predict for. Give files or folders after the model, or --text.");
    }
    return inputs;
}

Error noDetections()
{
    return badInput(
        "--to and --format write detections, which only audio classifiers give. Redirect the output instead.");
}

std::optional<DetectionWriter> detectionWriterFor(const Arguments& arguments, const Options& options,
                                                  const PredictionInputs& inputs)
{
    if (!arguments.has("--to") && !arguments.has("--format")) {
        return std::nullopt;
    }
    if (!inputs.texts.empty()) {
        throw noDetections();
    }
    return DetectionWriter({.format = arguments.has("--format") ? arguments.text("--format") : "csv",
                            .target = arguments.text("--to"),
                            .overwrite = arguments.has("--overwrite")},
                           options, inputs.paths);
}

int predict(const Arguments& arguments, const Context& context)
{
    const PredictionInputs inputs = inputsOf(arguments);
    const Options options = modelOptions(arguments, context.job);
    // --to alone may be for masks, which only the first prediction tells.
    const bool wantsDetections = arguments.has("--format") || arguments.text("--to").ends_with(".csv");
    std::optional<DetectionWriter> detections =
        wantsDetections ? detectionWriterFor(arguments, options, inputs) : std::nullopt;

    std::int64_t unreadable = 0;
    const auto onPrediction = [&](const Prediction& prediction) {
        const bool wasRead = prediction.error.empty();
        if (!detections && !infoOf(prediction.task).segments) {
            detections = detectionWriterFor(arguments, options, inputs);
        }
        if (detections && prediction.task != TaskKind::AudioClassification) {
            throw noDetections();
        }
        if (!wasRead) {
            ++unreadable;
            context.console.tell(
                {.severity = Severity::Warning, .title = "Skipped " + prediction.input, .detail = prediction.error});
        } else if (detections) {
            detections->add(prediction);
        } else if (prediction.hitLimit) {
            context.console.tell({.severity = Severity::Warning,
                                  .title = "An output was cut off",
                                  .detail = fmt::format("That of {:.80} reached max_new_tokens.", prediction.input)});
        }
        if (arguments.wantsJson()) {
            context.console.print(toText(predictionAsJson(prediction)));
        } else if (wasRead && !detections) {
            context.console.print(describePrediction(prediction));
        }
    };
    context.engine.predict(options, inputs, onPrediction, context.job);

    if (detections && !options.isSet("hop_seconds")) {
        context.job.notify(
            {.severity = Severity::Warning,
             .title = "Each recording is judged as a whole",
             .detail = "A detection then spans all of it. Add --hop_seconds to find where the sounds are."});
    }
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
        .summary = "Classifies, transcribes, translates or segments, or finds detections along recordings.",
        .parameters = {ModelParameter,
                       {.name = "INPUT",
                        .kind = Several,
                        .help = "Sound files, images, text files of one input a line, or folders of them."},
                       {.name = "--to",
                        .kind = Optional,
                        .value = "PATH",
                        .help = "Write detections here: a file, or for raven and audacity with several "
                                "recordings, a folder. For images, the folder for their masks."},
                       {.name = "--format", .kind = Optional, .value = "NAME", .help = "csv, raven or audacity. [csv]"},
                       {.name = "--overwrite", .kind = Switch, .help = "Replace detections or masks written earlier."},
                       {.name = "--text",
                        .kind = Several,
                        .value = "TEXT",
                        .help = "An input for a model of text. It may be repeated."}},
        .listsOption = [](const OptionSpec& spec) { return isInferenceOption(spec); },
        .run = predict};
}

} // namespace headroom
