#include "app/Command.h"
#include "app/ModelOptions.h"
#include "core/Units.h"
#include "metrics/Metric.h"

#include <chrono>
#include <utility>

namespace headroom {
namespace {

int evaluate(const Arguments& arguments, const Context& context)
{
    // Scoring is the engine's last activity, after any downloading, indexing and loading.
    std::string activity;
    auto began = std::chrono::steady_clock::now();
    Job job = context.job;
    job.onProgress = [&](const Progress& progress) {
        if (std::exchange(activity, progress.activity) != progress.activity) {
            began = std::chrono::steady_clock::now();
        }
        context.job.report(progress);
    };
    const Evaluation evaluation = context.engine.evaluate(modelOptions(arguments, job), job);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
    if (arguments.wantsJson()) {
        Json json = {{"examples", evaluation.examples},
                     {"split_method", evaluation.splitMethod},
                     {"seconds", taken.count()},
                     {"metrics", toJson(evaluation.metrics)}};
        for (const auto& [name, iou] : evaluation.iouByClass) {
            json["iou_by_class"][name] = valueOrNull(iou);
        }
        context.console.print(toText(json, 2));
        return 0;
    }
    Fields fields{{"Examples", fmt::format("{} ({})", formatCount(evaluation.examples), evaluation.splitMethod)}};
    for (const auto& [name, score] : evaluation.metrics) {
        fields.emplace_back(metricInfo(name).title, formatScore(name, score));
    }
    for (const auto& [name, iou] : evaluation.iouByClass) {
        if (iou) {
            fields.emplace_back("IoU of " + name, formatScore("mean_iou", iou));
        }
    }
    context.console.print(formatFields(fields));
    return 0;
}

} // namespace

Command evaluateCommand()
{
    return {.name = "evaluate",
            .summary = "Scores a model on the data's held-out split or the fold named, else on all of it.",
            .parameters = {ModelParameter, {.name = "DATA", .help = optionSpec("data").help}},
            .listsOption =
                [](const OptionSpec& spec) {
                    const bool picksExamples = spec.group == OptionGroup::Data && !spec.name.ends_with("data") &&
                                               spec.name.find("train") == std::string_view::npos &&
                                               spec.name != "eval_fraction";
                    return picksExamples || spec.group == OptionGroup::Image || isInferenceOption(spec);
                },
            .run = evaluate,
            .isShared = true};
}

} // namespace headroom
