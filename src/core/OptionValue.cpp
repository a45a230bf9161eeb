#include "core/OptionValue.h"

#include "core/DataSources.h"
#include "core/Error.h"
#include "core/Spelling.h"
#include "core/Trimmed.h"
#include "core/Units.h"
#include "core/WholeNumbers.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <ranges>

namespace headroom {
namespace {

/// A string as it is, and anything else as JSON writes it.
std::string textOf(const Json& typed)
{
    return typed.is_string() ? typed.get<std::string>() : toText(typed);
}

/// For comparing with keywords.
std::string wordOf(const Json& typed)
{
    std::string word(trimmed(textOf(typed)));
    std::ranges::transform(word, word.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return word;
}

bool isNumeric(const OptionSpec& spec)
{
    return spec.type == OptionType::Integer || spec.type == OptionType::Number;
}

bool isInterval(const OptionSpec& spec)
{
    return spec.type == OptionType::Number && spec.name.ends_with("_steps");
}

Error wrongValue(const OptionSpec& spec, const Json& typed)
{
    return badInput("{} must be {}, not {}.{}", spec.name, describeValues(spec),
                    readNumber(typed) ? textOf(typed) : toText(typed), suggestName(textOf(typed), spec.choices));
}

bool meansNoValue(const OptionSpec& spec, const Json& typed)
{
    if (!spec.fallback.is_null()) {
        return false;
    }
    const std::string word = wordOf(typed);
    // Elsewhere "none" could be the name of a class or a column.
    const bool takesNone = isNumeric(spec) || spec.type == OptionType::Flag || spec.name == "class_weights";
    return word.empty() || word == "[]" || word == "{}" || (spec.allowsAuto && word == "auto") ||
           (takesNone && word == "none");
}

Json toFlag(const OptionSpec& spec, const Json& typed)
{
    const std::optional<bool> flag = readFlag(typed);
    if (!flag) {
        throw wrongValue(spec, typed);
    }
    return *flag;
}

Json toNumber(const OptionSpec& spec, const Json& typed)
{
    const double number = readNumber(typed).value_or(std::nan(""));
    const bool inRange = (spec.excludesMinimum ? number > spec.minimum : number >= spec.minimum) &&
                         (spec.excludesMaximum ? number < spec.maximum : number <= spec.maximum);
    const bool mustBeWhole = spec.type == OptionType::Integer || (isInterval(spec) && number > 1);
    if (!inRange || (mustBeWhole && (number != std::floor(number) || std::abs(number) >= WholeNumberLimit))) {
        throw wrongValue(spec, typed);
    }
    return spec.type == OptionType::Integer ? Json(static_cast<std::int64_t>(number)) : Json(number);
}

Json toSize(const OptionSpec& spec, const Json& typed)
{
    const std::int64_t bytes = parseBytes(wordOf(typed)).value_or(0);
    if (bytes < 1) {
        throw wrongValue(spec, typed);
    }
    return bytes;
}

Json toChoice(const OptionSpec& spec, const Json& typed)
{
    std::string word = withUnderscores(wordOf(typed));
    if (spec.name == "metric_for_best_model" && word.starts_with("eval_")) {
        word.erase(0, std::string_view("eval_").size());
    }
    const auto found = std::ranges::find(spec.choices, word, withUnderscores);
    if (found == spec.choices.end()) {
        throw wrongValue(spec, typed);
    }
    return std::string(*found);
}

Json toDevice(const OptionSpec& spec, const Json& typed)
{
    constexpr std::string_view Card = "cuda:";
    std::string word = wordOf(typed);
    const bool namesCard = word.starts_with(Card) && word.size() > Card.size() && word.size() <= Card.size() + 2 &&
                           word.find_first_not_of("0123456789", Card.size()) == std::string::npos;
    if (word != "auto" && word != "cpu" && word != "cuda" && !namesCard) {
        throw wrongValue(spec, typed);
    }
    return word;
}

Json toPlainText(const OptionSpec& spec, const Json& typed)
{
    if ((!typed.is_string() && !typed.is_number()) || textOf(typed).empty()) {
        throw wrongValue(spec, typed);
    }
    return textOf(typed);
}

/// "a, b", or the JSON list that an item with a comma needs.
Json splitList(std::string_view text)
{
    if (Json list = Json::accept(text) ? parseJson(text, "A list") : Json(); list.is_array()) {
        return list;
    }
    Json items = Json::array();
    for (const auto part : std::views::split(text, ',')) {
        items.push_back(std::string(trimmed({part.begin(), part.end()})));
    }
    return items;
}

bool areClassWeights(const Json& items)
{
    return items == Json::array({"balanced"}) ||
           std::ranges::all_of(items, [](const Json& item) { return readNumber(item).value_or(0) > 0; });
}

Json toList(const OptionSpec& spec, const Json& typed)
{
    Json items = Json::array();
    for (const Json& item : typed.is_string() ? splitList(textOf(typed)) : typed) {
        if (typed.is_object() || item.is_structured() || item.is_null() || textOf(item).empty()) {
            throw wrongValue(spec, typed);
        }
        items.push_back(textOf(item));
    }
    if (spec.name == "class_weights" && !areClassWeights(items)) {
        throw wrongValue(spec, typed);
    }
    return items;
}

/// "a=b, c=d", or a JSON object.
Json splitPairs(const OptionSpec& spec, const std::string& text)
{
    if (text.starts_with('{')) {
        return parseJson(text, std::string(spec.name));
    }
    Json pairs = Json::object();
    for (const Json& item : splitList(text)) {
        const std::string pair = textOf(item);
        const std::size_t sign = pair.rfind('=');
        if (sign == std::string::npos) {
            throw wrongValue(spec, text);
        }
        pairs[std::string(trimmed(pair.substr(0, sign)))] = std::string(trimmed(pair.substr(sign + 1)));
    }
    return pairs;
}

Json toMap(const OptionSpec& spec, const Json& typed)
{
    Json pairs = typed.is_string() ? splitPairs(spec, textOf(typed)) : typed;
    if (!pairs.is_object()) {
        throw wrongValue(spec, typed);
    }
    for (Json& value : pairs) {
        value = toPlainText(spec, value);
    }
    return pairs;
}

std::string describeRange(const OptionSpec& spec)
{
    if (!std::isfinite(spec.maximum)) {
        return spec.excludesMinimum ? fmt::format("above {}", spec.minimum) : fmt::format("from {} up", spec.minimum);
    }
    if (spec.excludesMinimum) {
        return fmt::format("above {} and up to {}", spec.minimum, spec.maximum);
    }
    return fmt::format("from {} to {}{}", spec.minimum, spec.excludesMaximum ? "below " : "", spec.maximum);
}

std::string describeType(const OptionSpec& spec)
{
    switch (spec.type) {
    case OptionType::Flag:
        return "true or false";
    case OptionType::Integer:
        return "a whole number " + describeRange(spec);
    case OptionType::Number:
        return isInterval(spec) ? "a whole number of steps, or a share between 0 and 1"
                                : "a number " + describeRange(spec);
    case OptionType::Size:
        return "a size, such as 2GiB, 1.5 GB or 800M";
    case OptionType::Choice:
        return fmt::format("{}{}", spec.choices.size() > 1 ? "one of " : "", fmt::join(spec.choices, ", "));
    case OptionType::Path:
        return spec.name == "data" ? "a path, or a list of sources" : "a path";
    case OptionType::Map:
        return "pairs, such as a=b,c=d";
    case OptionType::List:
        return spec.name == "class_weights" ? "balanced, or a list of numbers above 0" : "a list of names";
    case OptionType::Text:
        break;
    }
    return spec.name == "device" ? "one of auto, cpu, cuda, cuda:N" : "text";
}

} // namespace

Json toOptionValue(const OptionSpec& spec, const Json& typed)
{
    if (spec.name == "prefix" && wordOf(typed).empty()) {
        return "none"; // with no value, it would be the model's own
    }
    if (meansNoValue(spec, typed)) {
        return nullptr;
    }
    switch (spec.type) {
    case OptionType::Flag:
        return toFlag(spec, typed);
    case OptionType::Integer:
    case OptionType::Number:
        return toNumber(spec, typed);
    case OptionType::Size:
        return toSize(spec, typed);
    case OptionType::Choice:
        return toChoice(spec, typed);
    case OptionType::Path:
        return spec.name == "data" ? toSources(typed) : toPlainText(spec, typed);
    case OptionType::List:
        return toList(spec, typed);
    case OptionType::Map:
        return toMap(spec, typed);
    case OptionType::Text:
        break;
    }
    return spec.name == "device" ? toDevice(spec, typed) : toPlainText(spec, typed);
}

std::string toOptionText(const OptionSpec& spec, const Json& value)
{
    if (value.is_null()) {
        if (spec.allowsAuto) {
            return "auto";
        }
        return isNumeric(spec) ? "none" : "";
    }
    if (spec.type == OptionType::Size) {
        return bytesAsText(value.get<std::int64_t>());
    }
    if (value.is_number_float()) {
        return fmt::format("{}", value.get<double>());
    }
    if (spec.type == OptionType::List) {
        const std::string joined = fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), ","));
        return splitList(joined) == value ? joined : toText(value);
    }
    return textOf(value);
}

std::string describeValues(const OptionSpec& spec)
{
    return describeType(spec) + (spec.allowsAuto ? ", or auto" : "");
}

std::optional<double> readNumber(const Json& typed)
{
    double number = 0;
    if (typed.is_number()) {
        number = typed.get<double>();
    } else {
        const std::string word = wordOf(typed);
        const char* end = word.data() + word.size();
        const auto [stop, error] = std::from_chars(word.data(), end, number);
        if (error != std::errc() || stop != end) {
            return std::nullopt;
        }
    }
    return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::optional<bool> readFlag(const Json& typed)
{
    const std::string word = wordOf(typed);
    if (word == "true" || word == "yes" || word == "on" || word == "1") {
        return true;
    }
    if (word == "false" || word == "no" || word == "off" || word == "0") {
        return false;
    }
    return std::nullopt;
}

} // namespace headroom
