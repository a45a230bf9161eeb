#include "engine/model/Saving.h"

#include "core/OptionTable.h"
#include "engine/model/TensorFiles.h"
#include "engine/nn/Lora.h"
#include "formats/AtomicWrite.h"

#include <ATen/ATen.h>

#include <algorithm>

namespace headroom {
namespace {

std::vector<PendingTensor> underFileNames(const ParameterStore& parameters)
{
    std::vector<PendingTensor> tensors;
    for (const Parameter& parameter : parameters) {
        if (parameter.part == Parameter::Part::Adapter) {
            continue;
        }
        const auto parts = std::ssize(parameter.fileNames);
        Shape shape = parameter.shape;
        if (parts > 1) {
            shape.front() /= parts;
        }
        if (parameter.storedTransposed) {
            std::ranges::reverse(shape);
        }
        for (std::int64_t part = 0; part < parts; ++part) {
            tensors.push_back({.name = parameter.fileNames[part],
                               .shape = shape,
                               .type = parameter.type(),
                               .fetch = [&parameter, part] {
                                   const at::Tensor value = mergedPart(parameter, part);
                                   return parameter.storedTransposed ? value.t() : value;
                               }});
        }
    }
    return tensors;
}

} // namespace

Json savedConfig(Json config, const ModelDescription& description, const std::vector<std::string>& classes,
                 const LabelRules& rules)
{
    // These describe the model that it came from, or would make Transformers read it as something else.
    for (const char* stale : {"_name_or_path", "transformers_version", "torch_dtype", "num_labels", "auto_map"}) {
        config.erase(stale);
    }
    config.update(description.configChanges);
    config["architectures"] = Json::array({description.architecture});
    config["dtype"] = "float32";
    writeLabelRules(config, rules, classes);
    config["id2label"] = Json::object();
    config["label2id"] = Json::object();
    for (std::size_t id = 0; id < classes.size(); ++id) {
        config["id2label"][std::to_string(id)] = classes[id];
        config["label2id"][classes[id]] = id;
    }
    return config;
}

void saveModel(const Model& model, const ModelConfig& config, const std::vector<std::string>& classes,
               const LabelRules& rules, std::optional<std::int64_t> channel, const std::filesystem::path& folder)
{
    ModelDescription description = model.describe();
    Json saved = savedConfig(config.json(), description, classes, rules);
    if (classes.empty()) {
        for (const char* key : {"problem_type", "id2label", "label2id"}) {
            saved.erase(key);
        }
    }
    writeFileAtomically(folder / "config.json", toText(saved, 2) + '\n');
    if (Json& preprocessor = description.preprocessor; !preprocessor.is_null()) {
        preprocessor.erase("channel");
        if (channel) {
            preprocessor["channel"] = *channel;
        }
        writeFileAtomically(folder / "preprocessor_config.json", toText(preprocessor, 2) + '\n');
    }
    writeTensors(folder / "model.safetensors", underFileNames(model.parameters()));
}

ModelConfig withTextOptions(const ModelConfig& config, const Options& options)
{
    Json changed = config.json();
    eraseGenerationKeys(changed);
    changed.erase("tokenizer_class"); // the tokenizer's own config says
    Json& saved = changed[SavedOptionsKey] = Json::object();
    for (const char* name : SavedOptionNames) {
        if (optionSpec(name).appliesTo(chosenTask(options).value_or(TaskKind::TextToText))) {
            saved[name] = options.value(name);
        }
    }
    return {std::move(changed), "config.json"};
}

} // namespace headroom
