// predictWithModel() of Inference.h.

#include "data/OpenDataset.h"
#include "data/images/ImageData.h"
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
    if (!task.reads() && !inputs.texts.empty()) {
        throw badInput("--text needs a model of text, and {} takes {}. Give {} files or folders.", trained.source.name,
                       task.hears ? "sound" : "images", task.hears ? "sound" : "image");
    }
    if (task.kind != TaskKind::AudioClassification && trained.options.isSet("hop_seconds")) {
        throw badInput("hop_seconds is for audio classification, and the task of {} is {}.", trained.source.name,
                       task.name);
    }
}

Dataset datasetOf(const PredictionInputs& inputs, const TaskInfo& task, const Job& job)
{
    if (task.reads()) {
        return openTextInputs(inputs, task.kind, job);
    }
    return task.hears ? openInputs(inputs.paths, job) : openImageInputs(inputs.paths, job);
}

} // namespace

void predictWithModel(const Options& options, const PredictionInputs& inputs, const PredictionReporter& report,
                      Forecaster& forecaster, const Site& site, const Job& job)
{
    TrainedModel trained(options, site, job);
    checkRequest(trained, inputs);
    const TaskInfo& task = infoOf(trained.source.task);
    const PredictionReporter tell = [&](Prediction prediction) {
        prediction.task = task.kind;
        report(prediction);
    };
    Dataset dataset = datasetOf(inputs, task, job);
    dataset.task = task.kind;
    trained.load(dataset, TextSetup::Use::Predicting, forecaster, site, job);
    for (const Problem& problem : dataset.problems) {
        if (problem.kind == "not_utf8") { // it was read all the same
            job.notify({.severity = problem.severity, .title = "In " + problem.item, .detail = problem.message});
        } else {
            tell({.input = problem.item, .error = problem.message});
        }
    }
    if (task.classifies) {
        predictClasses(trained, dataset, tell, job);
    } else if (task.segments) {
        predictMasks(trained, dataset, inputs, tell, job);
    } else if (task.hears) {
        predictTranscripts(trained, dataset, tell, job);
    } else {
        predictTexts(trained, dataset, tell, job);
    }
}

} // namespace headroom
