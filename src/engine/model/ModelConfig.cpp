#include "engine/model/ModelConfig.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace headroom {
namespace {

/// Above any real width, depth or length, and low enough that a tensor's size cannot overflow.
constexpr std::int64_t LargestSize = 1'000'000;
constexpr std::int64_t MostLayers = 1000;
/// Its square is still finite in fp32.
constexpr double LargestNumber = 1e9;

bool isSize(const Json& value, std::int64_t least)
{
    return value.is_number_integer() && value >= least && value <= LargestSize;
}

} // namespace

ModelConfig::ModelConfig(Json json, std::string origin)
    : m_json(std::move(json))
    , m_origin(std::move(origin))
{
    if (!m_json.is_object()) {
        throw badInput("{} should hold a JSON object, but holds {}.", m_origin, m_json.type_name());
    }
}

bool ModelConfig::has(const std::string& key) const
{
    return m_json.contains(key) && !m_json[key].is_null();
}

Error ModelConfig::wrongValue(const std::string& key, std::string_view expected) const
{
    return badInput("In {}, {} should be {}, but is {:.80}.", m_origin, key, expected,
                    has(key) ? toText(m_json[key]) : "absent");
}

std::int64_t ModelConfig::size(const std::string& key, std::int64_t fallback, std::int64_t least) const
{
    if (has(key) && !isSize(m_json[key], least)) {
        throw wrongValue(key, fmt::format("a whole number from {} to {}", least, LargestSize));
    }
    return has(key) ? m_json[key].get<std::int64_t>() : fallback;
}

std::vector<std::int64_t> ModelConfig::sizes(const std::string& key, std::vector<std::int64_t> fallback) const
{
    if (!has(key)) {
        return fallback;
    }
    const Json& list = m_json[key];
    if (!list.is_array() || list.empty() || std::ssize(list) > MostLayers ||
        !std::ranges::all_of(list, [](const Json& n) { return isSize(n, 1); })) {
        throw wrongValue(key, fmt::format("a list of up to {} positive whole numbers", MostLayers));
    }
    return list.get<std::vector<std::int64_t>>();
}

std::int64_t ModelConfig::depth(const std::string& key, std::int64_t fallback) const
{
    const std::int64_t layers = size(key, fallback);
    if (layers > MostLayers) {
        throw wrongValue(key, fmt::format("at most {}", MostLayers));
    }
    return layers;
}

std::vector<std::int64_t> ModelConfig::depths(const std::string& key, std::vector<std::int64_t> fallback) const
{
    std::vector<std::int64_t> layers = sizes(key, std::move(fallback));
    if (std::reduce(layers.begin(), layers.end()) > MostLayers) {
        throw wrongValue(key, fmt::format("at most {} in all", MostLayers));
    }
    return layers;
}

std::int64_t ModelConfig::divisor(const std::string& key, std::int64_t fallback, std::int64_t width) const
{
    const std::int64_t value = size(key, fallback);
    if (width % value != 0) {
        throw wrongValue(key, fmt::format("a divisor of {}", width));
    }
    return value;
}

bool ModelConfig::isNumber(const Json& value)
{
    return value.is_number() && std::abs(value.get<double>()) <= LargestNumber;
}

double ModelConfig::number(const std::string& key, double fallback) const
{
    if (has(key) && !isNumber(m_json[key])) {
        throw wrongValue(key, fmt::format("a number from -{0:g} to {0:g}", LargestNumber));
    }
    return has(key) ? m_json[key].get<double>() : fallback;
}

double ModelConfig::positive(const std::string& key, double fallback) const
{
    const double value = number(key, fallback);
    if (value <= 0) {
        throw wrongValue(key, "positive");
    }
    return value;
}

double ModelConfig::probability(const std::string& key, double fallback) const
{
    const double value = number(key, fallback);
    if (value < 0 || value > 1) {
        throw wrongValue(key, "from 0 to 1");
    }
    return value;
}

bool ModelConfig::flag(const std::string& key, bool fallback) const
{
    if (has(key) && !m_json[key].is_boolean()) {
        throw wrongValue(key, "true or false");
    }
    return has(key) ? m_json[key].get<bool>() : fallback;
}

void ModelConfig::requireFlag(const std::string& key, bool wanted) const
{
    if (flag(key, wanted) != wanted) {
        throw wrongValue(key, fmt::format("{}, as Headroom has no other kind of this model", wanted));
    }
}

std::string ModelConfig::text(const std::string& key, const std::string& fallback) const
{
    if (has(key) && !m_json[key].is_string()) {
        throw wrongValue(key, "text");
    }
    return has(key) ? m_json[key].get<std::string>() : fallback;
}

std::string ModelConfig::choice(const std::string& key, const std::vector<std::string>& choices) const
{
    std::string value = text(key, choices.front());
    if (std::ranges::find(choices, value) == choices.end()) {
        throw wrongValue(key, fmt::format("one of {}", fmt::join(choices, ", ")));
    }
    return value;
}

Activation ModelConfig::activation(const std::string& key, const std::string& fallback) const
{
    static const std::map<std::string, Activation> known = {
        {"gelu", Activation::Gelu}, {"gelu_new", Activation::GeluTanh}, {"gelu_pytorch_tanh", Activation::GeluTanh},
        {"relu", Activation::Relu}, {"silu", Activation::Silu},         {"swish", Activation::Silu},
    };
    const auto found = known.find(text(key, fallback));
    if (found == known.end()) {
        throw wrongValue(key, "gelu, gelu_new, relu or silu");
    }
    return found->second;
}

std::vector<std::string> ModelConfig::classes() const
{
    if (!has("id2label")) {
        return {};
    }
    const Json& names = m_json["id2label"];
    std::vector<std::string> classes;
    for (std::size_t id = 0; id < names.size(); ++id) {
        const auto found = names.find(std::to_string(id));
        if (found == names.end()) {
            throw wrongValue("id2label", "a name for each id from 0");
        }
        classes.push_back(found->is_string() ? found->get<std::string>() : toText(*found));
    }
    return classes;
}

} // namespace headroom
