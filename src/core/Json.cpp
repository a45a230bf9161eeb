#include "core/Json.h"

#include "core/Error.h"

#include <algorithm>
#include <array>
#include <fstream>

namespace fs = std::filesystem;

namespace headroom {
namespace {

constexpr int MaxDepth = 200;

/// The length of the string literal that `text` starts with, quotes included.
std::size_t literalLength(std::string_view text)
{
    std::size_t end = 1;
    while (end < text.size() && text[end] != '"') {
        end += text[end] == '\\' ? 2 : 1;
    }
    return std::min(end + 1, text.size());
}

/// The length of the number that `text` starts with, if it is one that Python writes and JSON lacks; else 0.
std::size_t nonFiniteLength(std::string_view text)
{
    constexpr std::array<std::string_view, 3> Words{"NaN", "Infinity", "-Infinity"};
    const auto* word = std::ranges::find_if(Words, [text](auto candidate) { return text.starts_with(candidate); });
    return word == Words.end() ? 0 : word->size();
}

std::string toStrictJson(std::string_view text, std::string_view origin)
{
    std::string strict;
    strict.reserve(text.size());
    int depth = 0;
    while (!text.empty()) {
        if (const std::size_t length = nonFiniteLength(text); length > 0) {
            strict += "null";
            text.remove_prefix(length);
            continue;
        }
        const char first = text.front();
        if (first == '[' || first == '{') {
            ++depth;
        } else if (first == ']' || first == '}') {
            --depth;
        }
        if (depth > MaxDepth) {
            throw badInput("{} nests lists and objects more than {} deep.", origin, MaxDepth);
        }
        const std::size_t length = first == '"' ? literalLength(text) : 1;
        strict += text.substr(0, length);
        text.remove_prefix(length);
    }
    return strict;
}

/// The library's message, without its code and without the bytes that it last read, which may not be text.
std::string_view reasonOf(const Json::exception& error)
{
    std::string_view reason = error.what();
    reason = reason.substr(0, reason.find("; last read"));
    for (const std::string_view lead : {"] ", "parse error at "}) {
        if (const std::size_t at = reason.find(lead); at != std::string_view::npos) {
            reason.remove_prefix(at + lead.size());
        }
    }
    return reason;
}

} // namespace

Json parseJson(std::string_view text, std::string_view origin)
{
    try {
        return Json::parse(toStrictJson(text, origin));
    } catch (const Json::exception& error) {
        throw badInput("{} is not valid JSON: {}.", origin, reasonOf(error));
    }
}

Json readJsonFile(const fs::path& file)
{
    std::error_code error;
    const fs::file_status status = fs::status(file, error);
    if (error) {
        throw badInput("Cannot read {}: {}.", file.string(), error.message());
    }
    if (!fs::is_regular_file(status)) { // a pipe or a terminal could be waited on for ever
        throw badInput("Expected a JSON file, but {} is {}.", file.string(),
                       fs::is_directory(status) ? "a folder" : "a pipe or a device");
    }
    std::ifstream stream(file, std::ios::binary);
    if (!stream) {
        throw badInput("Cannot read {}: {}.", file.string(), std::generic_category().message(errno));
    }
    // JSON holds no zero byte. Stopping at one keeps a huge empty file from filling the memory.
    std::string content;
    std::getline(stream, content, '\0');
    return parseJson(content, file.string());
}

std::string toText(const Json& json, int indent)
{
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

} // namespace headroom
