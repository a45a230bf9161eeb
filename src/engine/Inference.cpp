#include "engine/Inference.h"

#include "core/DataSources.h"
#include "data/OpenDataset.h"
#include "data/annotations/Hearing.h"
#include "engine/DataNotices.h"
#include "engine/TrainedModel.h"
#include "engine/model/ImageProcessor.h"
#include "engine/train/Evaluate.h"
#include "engine/train/Replicas.h"
#include "runs/RunFolder.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace fs = std::filesystem;

namespace headroom {
namespace {

/// What decides which examples the data holds, their labels, and which split is not for scoring.
constexpr std::array Habits{"subset",         "label",       "take",        "name_pattern", "input_column",
                            "label_column",   "fold_column", "classes",     "exclude",      "relabel",
                            "rename_classes", "multi_label", "max_seconds", "hop_seconds",  "background_label",
                            "seed",           "train_split", "source_lang", "target_lang",  "ignore_index",
                            "reduce_labels",  "class_names"};

bool isSamePlace(const std::string& first, const std::string& second)
{
    std::error_code ignored;
    return first == second || fs::equivalent(first, second, ignored);
}

/// A run knows how the data that it trained on is labelled. Nothing for any other data or model.
std::optional<Options> withRunsHabits(const Options& chosen)
{
    if (!RunFolder::isRunFolder(chosen.text("model"))) {
        return std::nullopt;
    }
    const Options run = RunFolder(chosen.text("model")).options();
    if (!std::ranges::equal(sourcePaths(run), sourcePaths(chosen), isSamePlace)) {
        return std::nullopt;
    }
    Options habits;
    for (const char* name : Habits) {
        habits.set(name, run.value(name));
    }
    if (!run.isSet("eval_data") && !chosen.isSet("eval_fold")) {
        habits.set("eval_split", run.value("eval_split"));
    }
    Options all = habits.overriddenBy(chosen);
    if (std::ranges::all_of(sourceObjects(chosen.value("data")), [](const Json& each) { return each.size() == 1; })) {
        all.set("data", run.value("data")); // with each source's own options
    }
    return all;
}

/// The data is read as the model needs it, unless the options say otherwise.
Options dataOptions(const Options& chosen, const TrainedModel& trained)
{
    Options suited{{"background_label", trained.rules.background}};
    if (trained.rules.multiLabel) {
        suited.set("multi_label", true);
    }
    if (trained.task().segments) {
        suited.set("reduce_labels", reducesLabels(trained.source.preprocessor));
    }
    const std::optional<Options> habits = withRunsHabits(chosen);
    if (!habits && trained.source.task == TaskKind::AudioClassification) {
        suited.set("max_seconds", trained.model->recipe().maxSeconds()); // for windows of annotated recordings
    }
    Options options = withTask(suited.overriddenBy(habits.value_or(chosen)), trained.source.task);
    options.set("eval_fraction", 0); // no holdout is made, so a lone recording need not be parted for one
    return options;
}

/// Gives the clips to be scored the model's ids for their labels' names.
void adoptClasses(Dataset& dataset, const TrainedModel& trained)
{
    const std::vector<std::string>& classes = trained.classes;
    const auto adopted = [&](int label) {
        const std::string& name = dataset.classes[label];
        const auto found = std::ranges::find(classes, name);
        if (found == classes.end()) {
            throw badInput("The data has the class `{}`, which the model does not know. It knows: {:.300}. The "
                           "`classes` option keeps only those named.",
                           name, fmt::to_string(fmt::join(classes, ", ")));
        }
        return static_cast<int>(found - classes.begin());
    };
    for (Entry& entry : dataset.entries) {
        if (entry.split != Split::Validation) {
            continue;
        }
        if (entry.label < 0) {
            throw badInput("{} has no labels to score against. Name them with label_column, or use `predict`.",
                           dataset.root.string());
        }
        if (!entry.otherLabels.empty() && !trained.rules.multiLabel) {
            throw badInput("{} has several labels, and the model gives one to a clip. {}", entry.id,
                           trained.source.config.has("problem_type")
                               ? "Train one on such data, or keep one label of each with `classes`."
                               : "If it was trained on several, set multi_label.");
        }
        entry.label = adopted(entry.label);
        std::ranges::transform(entry.otherLabels, entry.otherLabels.begin(), adopted);
        std::ranges::sort(entry.otherLabels);
    }
    dataset.classes = classes;
}

} // namespace

Evaluation evaluateModel(const Options& options, Forecaster& forecaster, const Site& site, const Job& job)
{
    Team& team = *site.team;
    team.letLeaderGoFirst();
    TrainedModel trained(options, site, job);
    Dataset dataset = openDataset(dataOptions(options, trained), DataUse::Evaluation, job);
    team.letOthersFollow();
    requireOwnGpu(team, trained.device);
    if (const std::optional<Notice> unheard = unheardCalls(dataset.profile(), trained.model->recipe())) {
        job.notify(*unheard);
    }
    announceProblems(dataset, job);
    if (trained.task().classifies) {
        adoptClasses(dataset, trained);
    } else if (trained.task().segments) {
        adoptMaskClasses(dataset, trained.classes, trained.coding(), options);
    }
    dataset.problems.clear();
    trained.load(dataset, TextSetup::Use::Scoring, forecaster, site, job);
    announceProblems(dataset, job); // the clips that it left out
    requireSameJob(team, trained.options, dataset, trained.model->parameters());
    adoptLeadersWeights(team, trained.model->parameters());

    const std::unique_ptr<Task> task =
        trained.task().classifies
            ? trained.classification()
            : makeTask(*trained.model, trained.request, std::vector<std::int64_t>(trained.classes.size(), 1));
    const BatchLoader loader = trained.loaderOf(dataset);
    const auto add = [&](Scorer& scorer, Examples examples, const Progress& progress) {
        job.throwIfStopped();
        job.report(progress);
        if (!examples.empty()) {
            scorer.add(examples);
        }
    };
    const auto name = [&](const std::vector<Problem>& skipped) {
        for (const Problem& each : skipped) {
            job.notify({.severity = Severity::Warning, .title = "Skipped " + each.item, .detail = each.message});
        }
    };
    Evaluation evaluation =
        evaluateAll({.dataset = dataset, .task = *task, .team = team, .add = add, .onSkipped = name},
                    *loader.evaluation(trained.sizes.evalBatch));
    evaluation.splitMethod = dataset.splitMethod;
    if (const std::optional<Notice> cutOff = noticeOfCutOffs(evaluation, trained.text.generation.maxTokens)) {
        job.notify(*cutOff);
    }
    return evaluation;
}

} // namespace headroom
