#include "engine/TrainedModel.h"

#include "data/Names.h"
#include "engine/Devices.h"
#include "engine/model/ImageProcessor.h"
#include "engine/model/Loading.h"
#include "metrics/MultiLabelMetrics.h"

#include <ATen/Parallel.h>

#include <algorithm>

namespace headroom {
namespace {

ModelSource trainedSource(const Options& options, const Job& job)
{
    const std::string name = options.text("model");
    if (name == "small-cnn") {
        throw badInput("small-cnn has no weights until it is trained. Name a run folder or an exported model.");
    }
    ModelSource source = findModel(name, ModelFiles::Weights, job, chosenTask(options));
    if (infoOf(source.task).classifies && source.config.classes().empty()) {
        throw badInput("{} is not a classifier: its config.json has no id2label. Fine-tune it first.", source.name);
    }
    const std::string architectures = toText(memberOr(source.config.json(), "architectures", Json("Segmentation")));
    if (infoOf(source.task).segments && architectures.find("Segmentation") == std::string::npos) {
        throw badInput("{} is not a segmentation model, but an encoder for one. Fine-tune it first.", source.name);
    }
    if (infoOf(source.task).segments && source.config.classes().size() == 1) {
        throw badInput("{} has one output, a sigmoid, and Headroom needs one for each class. Fine-tune it first.",
                       source.name);
    }
    return source;
}

/// Transformers leaves the names out of a config where they are its own defaults.
std::vector<std::string> classesOf(const ModelSource& source)
{
    std::vector<std::string> classes =
        infoOf(source.task).hasClasses() ? source.config.classes() : std::vector<std::string>();
    if (infoOf(source.task).segments && classes.empty()) {
        classes = {"LABEL_0", "LABEL_1"};
    }
    return classes;
}

Options optionsFor(const ModelSource& source, Options options)
{
    if (source.preprocessor.has("channel")) {
        options = Options{{"channel", source.preprocessor.size("channel", 0, 0)}}.overriddenBy(options);
    }
    for (const char* forTraining : {"method", "class_weights"}) {
        options.unset(forTraining);
    }
    const Options scoring{{"normalize_text", source.savedOptions().flag("normalize_text")}};
    return withTask(scoring.overriddenBy(options), source.task);
}

LabelRules rulesFor(const ModelSource& source, const std::vector<std::string>& classes, const Options& options)
{
    if (!infoOf(source.task).classifies) {
        return {};
    }
    LabelRules rules = readLabelRules(source.config.json(), classes, "the config.json of " + source.name);
    // Models such as AudioSet's were trained on several labels a clip, and their configs do not say so.
    if (!source.config.has("problem_type") && options.optionalFlag("multi_label") == true) {
        rules.multiLabel = true;
        rules.thresholds.assign(classes.size(), UsualThreshold);
    }
    if (const std::optional<double> threshold = options.optionalNumber("threshold")) {
        std::ranges::fill(rules.thresholds, static_cast<float>(*threshold));
        rules.tuned = false;
    }
    if (options.isSet("background_label")) {
        rules.background = composed(options.text("background_label"));
    }
    return rules;
}

} // namespace

TrainedModel::TrainedModel(const Options& chosen, const Site& site, const Job& job)
    : share(site.team->seat().share)
    , device(chooseDevice(chosen, site.engine, site.team->seat()))
    , source(trainedSource(chosen, job))
    , options(optionsFor(source, chosen))
    , classes(classesOf(source))
    , rules(rulesFor(source, classes, options))
    , request(source.request(options))
{
    request.classes = std::ssize(classes);
    request.multiLabel = rules.multiLabel;
    model = buildForTask(*source.family, request);
}

void TrainedModel::load(Dataset& dataset, TextSetup::Use use, Forecaster& forecaster, const Site& site, const Job& job)
{
    DataProfile data = dataset.profile();
    if (data.texts) {
        auto scored = std::make_shared<TextProfile>(*data.texts);
        std::erase_if(scored->items, [](const TextProfile::Item& item) { return !item.validation; });
        data.texts = std::move(scored);
        data.trainExamples = 0;
    }
    text = TextSetup(source, options, data, use, job);
    text.leaveOutMisfits(dataset);
    data = text.kept(std::move(data));
    for (const Notice& notice : text.notices) {
        job.notify(notice);
    }
    if (!statesImageSize(source.preprocessor)) {
        request.imageSize = data.images.usual;
    }
    if (source.task != TaskKind::AudioClassification) {
        request = text.completed(std::move(request));
        model = buildForTask(*source.family, request);
    }

    const InputSizes inputs(model->recipe(), data, options, text.recipe, text.counts, model->imageRecipe());
    const Forecast forecast = forecaster.forInference(*source.family, request, inputs, device, site);
    if (!forecast.fits()) {
        throw Error(ErrorKind::OverBudget, explainRefusal(forecast));
    }
    sizes = forecast.sizes;
    watch = std::make_unique<MemoryWatch>(forecast, device, site.ram);
    loadWeights(model->parameters(), source, HeadPolicy::Require, device, 0, job);
    watch->enter(Phase::Evaluate, forecast.ram.phases.back().owners[Owner::Data]);
    at::set_num_threads(sizes.threads);
}

TrainedCoding TrainedModel::coding() const
{
    TrainedCoding coding = TrainedCoding::read(source.config.json(), static_cast<int>(classes.size()));
    coding.reducesLabels = reducesLabels(source.preprocessor);
    return coding;
}

std::unique_ptr<Classification> TrainedModel::classification() const
{
    return std::make_unique<Classification>(*model, std::vector(classes.size(), 1.0), 0, rules);
}

} // namespace headroom
