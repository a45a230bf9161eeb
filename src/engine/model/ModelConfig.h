#pragma once

#include "core/Error.h"
#include "core/Json.h"
#include "engine/nn/Layers.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

/// A model's config.json or preprocessor_config.json. An absent or null key gives the fallback, which is Transformers'
/// default; a wrong value throws BadInput that names the file and the key.
class ModelConfig {
public:
    ModelConfig() = default;
    ModelConfig(Json json, std::string origin);

    const Json& json() const { return m_json; }
    bool has(const std::string& key) const;
    void update(const Json& changes) { m_json.update(changes); }

    std::int64_t size(const std::string& key, std::int64_t fallback, std::int64_t least = 1) const;
    std::vector<std::int64_t> sizes(const std::string& key, std::vector<std::int64_t> fallback) const;
    /// A count of layers, or one for each stage. Layers are declared before a budget can refuse them, so these are few.
    std::int64_t depth(const std::string& key, std::int64_t fallback) const;
    std::vector<std::int64_t> depths(const std::string& key, std::vector<std::int64_t> fallback) const;
    /// A count of attention heads, which must divide `width`.
    std::int64_t divisor(const std::string& key, std::int64_t fallback, std::int64_t width) const;
    /// One that fp32 can compute with.
    static bool isNumber(const Json& value);
    double number(const std::string& key, double fallback) const;
    double positive(const std::string& key, double fallback) const;
    /// From 0 to 1, as are a norm's epsilon and the spread of new weights too.
    double probability(const std::string& key, double fallback) const;
    bool flag(const std::string& key, bool fallback) const;
    /// For a variant that Headroom does not have. Absent counts as `wanted`.
    void requireFlag(const std::string& key, bool wanted) const;
    std::string text(const std::string& key, const std::string& fallback) const;
    /// One of `choices`; the first is the fallback.
    std::string choice(const std::string& key, const std::vector<std::string>& choices) const;
    Activation activation(const std::string& key, const std::string& fallback) const;

    /// `id2label`, by id; empty if there is none.
    std::vector<std::string> classes() const;

    Error wrongValue(const std::string& key, std::string_view expected) const;

private:
    Json m_json = Json::object();
    std::string m_origin;
};

} // namespace headroom
