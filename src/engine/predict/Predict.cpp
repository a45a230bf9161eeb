// predictWithModel() of Inference.h.

#include "data/OpenDataset.h"
#include "engine/predict/Predictors.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace headroom {
namespace {

void checkRequest(const TrainedModel& trained, const PredictionInputs& inputs)
{
    const std::string& background = trained.rules.background;
    if (!background.empty() && std::ranges::find(trained.classes, background) == trained.classes.end()) {
        throw badInput("background_label is \"{}\", but the model's classes are {}.", background,
                       fmt::join(trained.classes, ", "));
    }
    const TaskInfo& task = infoOf(trained.source.task);
    if (task.hears && !inputs.texts.empty()) {
        throw badInput("--text needs a model of text, and {} takes sound. Give sound files or folders.",
                       trained.source.name);
    }
    if (task.kind != TaskKind::AudioClassification && trained.options.isSet("hop_seconds")) {
        throw badInput("hop_seconds is for audio classification, and the task of {} is {}.", trained.source.name,
                       task.name);
    }
}

} // namespace

void predictWithModel(const Options& options, const PredictionInputs& inputs, const PredictionReporter& report,
                      Forecaster& forecaster, const Site& site, const Job& job)
{
    TrainedModel trained(options, site.engine, job);
    checkRequest(trained, inputs);
    const TaskInfo& task = infoOf(trained.source.task);
    Dataset dataset = task.hears ? openInputs(inputs.paths, job) : openTextInputs(inputs, task.kind, job);
    dataset.task = task.kind;
    trained.load(dataset, TextSetup::Use::Predicting, forecaster, site, job);
    for (const Problem& problem : dataset.problems) {
        if (problem.kind == "not_utf8") { // it was read all the same
            job.notify({.severity = problem.severity, .title = "In " + problem.item, .detail = problem.message});
        } else {
            report({.input = problem.item, .error = problem.message});
        }
    }
    if (task.classifies) {
        predictClasses(trained, dataset, report, job);
    } else if (task.hears) {
        predictTranscripts(trained, dataset, report, job);
    } else {
        predictTexts(trained, dataset, report, job);
    }
}

} // namespace headroom
