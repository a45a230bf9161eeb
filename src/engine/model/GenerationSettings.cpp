#include "engine/model/GenerationSettings.h"

#include <algorithm>
#include <array>

namespace headroom {
namespace {

constexpr auto SupportedKeys =
    std::to_array({"num_beams", "max_length", "max_new_tokens", "length_penalty", "early_stopping", "suppress_tokens",
                   "begin_suppress_tokens", "forced_bos_token_id", "forced_decoder_ids"});

/// Each with the value at which it does nothing.
Json unsupportedKeys()
{
    return {{"do_sample", false},
            {"min_length", 0},
            {"min_new_tokens", 0},
            {"no_repeat_ngram_size", 0},
            {"encoder_no_repeat_ngram_size", 0},
            {"repetition_penalty", 1},
            {"num_beam_groups", 1},
            {"bad_words_ids", nullptr},
            {"forced_eos_token_id", nullptr},
            {"return_timestamps", false}};
}

std::vector<std::int64_t> idsIn(const ModelConfig& config, const std::string& key)
{
    std::vector<std::int64_t> ids;
    for (const Json& id : memberOr(config.json(), key, Json::array())) {
        if (!id.is_number_integer() || id < 0) {
            throw config.wrongValue(key, "token ids");
        }
        ids.push_back(id.get<std::int64_t>());
    }
    return ids;
}

} // namespace

GenerationSettings readGenerationSettings(const ModelConfig& config)
{
    return {.beams = config.size("num_beams", 1),
            .lengthPenalty = config.number("length_penalty", 1),
            .stopEarly = memberOr(config.json(), "early_stopping", Json()) == true,
            .languages = idsIn(config, "lang_to_id"),
            .suppressed = idsIn(config, "suppress_tokens"),
            .suppressedFirst = idsIn(config, "begin_suppress_tokens")};
}

std::vector<std::string> unsupportedSettings(const ModelConfig& config)
{
    std::vector<std::string> keys;
    const Json unsupported = unsupportedKeys();
    for (const auto& [key, neutral] : unsupported.items()) {
        if (config.has(key) && config.json().at(key) != neutral) {
            keys.push_back(key);
        }
    }
    return keys;
}

Json savedGenerationConfig(const ModelConfig& original, const GenerationSettings& settings)
{
    Json saved = {{"num_beams", settings.beams}, {"max_new_tokens", settings.maxTokens}};
    for (const char* key :
         {"bos_token_id", "suppress_tokens", "begin_suppress_tokens", "is_multilingual", "lang_to_id", "task_to_id",
          "no_timestamps_token_id", "prev_sot_token_id", "max_initial_timestamp_index", "alignment_heads"}) {
        if (original.has(key)) {
            saved[key] = original.json().at(key);
        }
    }
    if (settings.beams > 1) {
        saved["length_penalty"] = settings.lengthPenalty;
        saved["early_stopping"] = settings.stopEarly;
    }
    if (!settings.forced.empty()) {
        saved["forced_bos_token_id"] = settings.forced.front();
    }
    for (const auto& [table, key] : {std::pair("lang_to_id", "language"), std::pair("task_to_id", "task")}) {
        const Json ids = memberOr(saved, table, Json::object());
        for (const auto& [name, id] : ids.items()) {
            if (std::ranges::any_of(settings.prompt, [&](std::int64_t token) { return id == token; })) {
                saved[key] = name;
            }
        }
    }
    return saved;
}

void eraseGenerationKeys(Json& config)
{
    for (const char* key : SupportedKeys) {
        config.erase(key);
    }
    const Json unsupported = unsupportedKeys();
    for (const auto& item : unsupported.items()) {
        config.erase(item.key());
    }
}

} // namespace headroom
