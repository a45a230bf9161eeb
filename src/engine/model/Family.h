#pragma once

#include "core/Options.h"
#include "core/TaskKind.h"
#include "engine/model/GenerationSettings.h"
#include "engine/model/Model.h"
#include "engine/model/ModelConfig.h"

#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace headroom {

class TensorSource;

/// All that a family builds a model from, and a task is made from.
struct ModelRequest {
    ModelConfig config;
    ModelConfig preprocessor;
    Options options;
    std::int64_t classes = 0;
    /// How long the data's clips are, where the input length is to follow them. Nothing keeps the model's own.
    std::optional<double> clipSeconds;
    std::optional<double> windowSeconds; ///< likewise, where they are all windows of recordings
    std::optional<ImageSize> imageSize;  ///< likewise, the usual size of the data's images
    bool multiLabel = false;
    TaskKind task = TaskKind::AudioClassification;
    TextRecipe text; ///< this and the next are for its task; no family reads them
    GenerationSettings generation;
};

/// Parts of tensor names, each with what takes its place. Applied in order.
using Spellings = std::vector<std::pair<std::string_view, std::string_view>>;

std::string respelled(std::string name, const Spellings& spellings);

/// Builds a family's model behind one of the head interfaces.
struct HeadMaker {
    HeadKind kind = HeadKind::AudioClassifier;
    std::unique_ptr<Model> (*make)(const ModelRequest&) = nullptr;
};

template <typename Concrete>
HeadMaker headOf()
{
    return {.kind = Concrete::Kind, .make = [](const ModelRequest& request) -> std::unique_ptr<Model> {
                return std::make_unique<Concrete>(request);
            }};
}

struct Family {
    std::string_view modelType; ///< as in config.json
    std::string_view kind;      ///< as withDefaults() takes it
    std::string_view title;
    std::string_view backbone; ///< the prefix, if there is one, that a file of the backbone alone leaves out
    Spellings spellings;       ///< from those of some files to Headroom's
    Spellings namesInMemory;   ///< from Headroom's to those of Transformers' modules, which PEFT goes by
    std::vector<HeadMaker> heads;
    /// Where the weights can overrule the config, gives the keys to change in it. `files` is null if they are not here.
    Json (*settle)(const ModelConfig& config, const TensorSource* files) = nullptr;
    bool overflowsInFp16 = false;
};

/// The model, with as much frozen, and such adapters, as the request's `method` says.
std::unique_ptr<Model> buildModel(const Family& family, HeadKind head, const ModelRequest& request);

template <typename Head = AudioClassifier>
std::unique_ptr<Head> buildModel(const Family& family, const ModelRequest& request)
{
    return std::unique_ptr<Head>(static_cast<Head*>(buildModel(family, Head::Kind, request).release()));
}

/// With the head that the request's task uses.
std::unique_ptr<Model> buildForTask(const Family& family, const ModelRequest& request);

/// The family of a config's `model_type`. Throws BadInput unless it can do the task, if one is given.
const Family& familyOf(const ModelConfig& config, std::optional<TaskKind> task);

/// What a model was saved to do: of a family's tasks, classification unless its architecture says otherwise.
TaskKind savedTask(const Family& family, const ModelConfig& config);

} // namespace headroom
