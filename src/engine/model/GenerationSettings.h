#pragma once

#include "engine/model/ModelConfig.h"

#include <cstdint>
#include <string>
#include <vector>

namespace headroom {

/// The defaults, and the outputs, are those of Transformers' `generate`.
struct GenerationSettings {
    std::int64_t beams = 1;      ///< 1 is greedy
    std::int64_t maxTokens = 20; ///< of an output; less if the decoder has no positions for that many
    double lengthPenalty = 1;    ///< outputs compete by log probability over their length to this power
    bool stopEarly = false;      ///< a source is done once `beams` outputs have ended, though others might beat them
    /// Whisper's, if none is named: the likeliest for each source goes before its prompt.
    std::vector<std::int64_t> languages;
    /// Follows the start token, and is no part of the output: Whisper's language and task.
    std::vector<std::int64_t> prompt;
    /// Begins every output, and counts towards its length: NLLB's target language.
    std::vector<std::int64_t> forced;
    std::vector<std::int64_t> suppressed;
    std::vector<std::int64_t> suppressedFirst; ///< as the first token that is chosen freely

    /// The tokens between the start token and the output.
    std::int64_t openingTokens() const { return std::ssize(prompt) + (languages.empty() ? 0 : 1); }
};

/// What a model's generation_config.json says, but for the limit and the tokens that its tokenizer gives.
GenerationSettings readGenerationSettings(const ModelConfig& config);

/// The settings in it that would change what Transformers writes, and that Headroom does not have.
std::vector<std::string> unsupportedSettings(const ModelConfig& config);

/// The generation_config.json with which Transformers writes what Headroom does. `original` is the model's own.
Json savedGenerationConfig(const ModelConfig& original, const GenerationSettings& settings);

/// Older models hold these in config.json, where they would contradict that file.
void eraseGenerationKeys(Json& config);

} // namespace headroom
