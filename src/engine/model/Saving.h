#pragma once

#include "engine/model/ModelSource.h"
#include "metrics/LabelRules.h"

#include <filesystem>
#include <string>
#include <vector>

namespace headroom {

/// What config.json says of the model once it is saved. `config` is the one that it was built from.
Json savedConfig(Json config, const ModelDescription& description, const std::vector<std::string>& classes,
                 const LabelRules& rules);

/// Writes config.json, preprocessor_config.json and model.safetensors as Transformers reads them, adapters merged.
/// `classes` is empty for a model that writes. Of `options`, it keeps those that say how sound and masks are read.
void saveModel(const Model& model, const ModelConfig& config, const std::vector<std::string>& classes,
               const LabelRules& rules, const Options& options, const std::filesystem::path& folder);

/// For a task that has texts: `config` with the options that say how the model is fed, to be given to saveModel().
ModelConfig withTextOptions(const ModelConfig& config, const Options& options);

} // namespace headroom
