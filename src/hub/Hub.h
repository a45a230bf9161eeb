#pragma once

#include "core/Job.h"
#include "hub/HubSettings.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace headroom {

enum class ModelFiles : std::uint8_t {
    Config,    ///< config.json, and preprocessor_config.json if there is one
    Weights,   ///< those, and the weights; also the tokenizer, if the cache holds an earlier version's
    Tokenizer, ///< the configs, generation_config.json if there is one, and those of the tokenizer's files that it
               ///< needs
};

/// Whether `name` has the form NAME or OWNER/NAME that the Hub allows.
bool isHubName(std::string_view name);

/// The standard Hugging Face cache, shared with Python's libraries.
std::filesystem::path hubCacheFolder();

/// The model's folder in the cache, if these files are all there. Never touches the network.
std::optional<std::filesystem::path> cachedModel(std::string_view name, ModelFiles files);

/// Downloads what the cache lacks, and returns the model's folder there. A stopped download resumes next time.
/// Where the Hub cannot be asked for the latest version, a cached one serves, with a notice.
std::filesystem::path fetchModel(std::string_view name, ModelFiles files, const Job& job,
                                 const HubSettings& settings = HubSettings::fromEnvironment());

} // namespace headroom
