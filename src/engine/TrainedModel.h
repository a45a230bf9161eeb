#pragma once

#include "data/images/TrainedCoding.h"
#include "engine/forecast/Forecaster.h"
#include "engine/memory/MemoryWatch.h"
#include "engine/model/ModelSource.h"
#include "engine/tasks/Classification.h"
#include "engine/texts/TextSetup.h"

#include <memory>
#include <string>
#include <vector>

namespace headroom {

/// A trained model, for `evaluate` and `predict`. On the worker thread.
struct TrainedModel {
    /// Finds `model` and reads its config. Throws BadInput unless it has been trained for its task.
    TrainedModel(const Options& chosen, const Site& site, const Job& job);

    /// Reads its tokenizer and weights, and holds it to its budget on the data's Validation rows. Those that it cannot
    /// be scored on are taken out of them. Throws OverBudget if it does not fit.
    void load(Dataset& dataset, TextSetup::Use use, Forecaster& forecaster, const Site& site, const Job& job);

    const TaskInfo& task() const { return infoOf(source.task); }
    std::unique_ptr<Classification> classification() const;
    TrainedCoding coding() const;
    /// The data set must outlive it.
    BatchLoader loaderOf(const Dataset& dataset) const
    {
        return {dataset, model->recipe(), options, text.recipe, model->imageRecipe(), share};
    }

    Share share; ///< of the Validation rows, for this rank
    c10::Device device;
    ModelSource source;
    Options options; ///< those chosen, over the channel and the scoring that the model was trained with
    std::vector<std::string> classes;
    LabelRules rules; ///< the model's, but for what the options set
    ModelRequest request;
    std::unique_ptr<Model> model;
    TextSetup text; ///< once loaded
    WorkSizes sizes;
    std::unique_ptr<MemoryWatch> watch;
};

} // namespace headroom
