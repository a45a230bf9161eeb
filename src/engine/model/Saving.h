#pragma once

#include "engine/model/ModelSource.h"
#include "metrics/LabelRules.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace headroom {

/// What config.json says of the model once it is saved. `config` is the one that it was built from.
Json savedConfig(Json config, const ModelDescription& description, const std::vector<std::string>& classes,
                 const LabelRules& rules);

/// Writes config.json, preprocessor_config.json and model.safetensors as Transformers reads them, adapters merged.
/// `classes` is empty for a model that writes.
void saveModel(const Model& model, const ModelConfig& config, const std::vector<std::string>& classes,
               const LabelRules& rules, std::optional<std::int64_t> channel, const std::filesystem::path& folder);

/// For a task that has texts: `config` with the options that say how the model is fed, to be given to saveModel().
ModelConfig withTextOptions(const ModelConfig& config, const Options& options);

} // namespace headroom
