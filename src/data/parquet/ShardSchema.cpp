#include "data/parquet/ShardSchema.h"

#include "core/Error.h"
#include "core/Json.h"
#include "data/Names.h"
#include "data/tables/ColumnNames.h"

#include <algorithm>
#include <array>

namespace headroom {
namespace {

using Kind = ShardColumn::Kind;

/// Null if there are none, or they are not JSON.
Json featuresOf(const ShardFooter& footer)
{
    try {
        const Json metadata = parseJson(footer.huggingFace, "The shard's metadata");
        return memberOr(memberOr(metadata, "info", Json()), "features", Json());
    } catch (const Error&) {
        return {};
    }
}

/// Calls `visit` with each typed feature, under the name that its column has.
void forEachFeature(const Json& feature, const std::string& name,
                    const std::function<void(const std::string&, const Json&)>& visit)
{
    const bool isTyped = feature.is_object() && feature.contains("_type") && feature["_type"].is_string();
    if (isTyped && feature.contains("feature")) { // a Sequence or a List
        forEachFeature(feature["feature"], name, visit);
    } else if (isTyped) {
        visit(name, feature);
    } else if (feature.is_array() && !feature.empty()) {
        forEachFeature(feature.front(), name, visit);
    } else if (feature.is_object()) {
        for (const auto& [key, inner] : feature.items()) {
            forEachFeature(inner, name.empty() ? key : fmt::format("{}.{}", name, key), visit);
        }
    }
}

} // namespace

std::string structOf(const std::string& name)
{
    return name.ends_with(".bytes") || name.ends_with(".path") ? name.substr(0, name.rfind('.')) : name;
}

bool soundsLikeSound(const std::string& name)
{
    const std::string folded = caseless(name);
    return std::ranges::any_of(std::array{"audio", "wav", "speech", "sound", "flac", "mp3", "ogg"},
                               [&](const char* word) { return folded.find(word) != std::string::npos; });
}

ShardSchema::ShardSchema(const ShardFooter& footer)
    : m_columns(footer.columns)
{
    forEachFeature(featuresOf(footer), {}, [&](const std::string& name, const Json& feature) {
        m_types[name] = feature["_type"].get<std::string>();
        if (m_types[name] == "ClassLabel") {
            for (const Json& label : memberOr(feature, "names", Json())) {
                m_classNames[name].push_back(label.is_string() ? label.get<std::string>() : toText(label));
            }
        }
    });
}

const std::vector<std::string>* ShardSchema::classNames(int column) const
{
    const auto found = m_classNames.find(m_columns.at(column).name);
    return found == m_classNames.end() || m_columns[column].kind != Kind::Whole ? nullptr : &found->second;
}

std::string ShardSchema::featureOf(const std::string& name) const
{
    return m_types.contains(name) ? m_types.at(name) : std::string();
}

std::optional<int> ShardSchema::likeliestBytes() const
{
    std::optional<int> best;
    int bestRank = 0;
    for (int column = 0; column < std::ssize(m_columns); ++column) {
        const std::string name = structOf(m_columns[column].name);
        const std::string type = featureOf(name);
        const bool isOther = !type.empty() && type != "Audio" && type != "Value";
        const int rank = 1 + (soundsLikeSound(name) ? 1 : 0) + (type == "Audio" ? 2 : 0);
        if (m_columns[column].kind == Kind::Bytes && !m_columns[column].isList && !isOther && rank > bestRank) {
            best = column;
            bestRank = rank;
        }
    }
    return best;
}

std::optional<SoundColumns> ShardSchema::usualSound() const
{
    for (const std::optional<int> column : {likeliestBytes(), find("audio.path", Kind::Text), fileColumn()}) {
        if (column) {
            return soundAt(*column);
        }
    }
    return std::nullopt;
}

std::optional<SoundColumns> ShardSchema::soundAt(int column) const
{
    if (column < 0 || column >= std::ssize(m_columns) || m_columns[column].isList) {
        return std::nullopt;
    }
    const ShardColumn& given = m_columns[column];
    const std::string name = structOf(given.name);
    if (given.kind == Kind::Bytes) {
        return SoundColumns{.bytes = column,
                            .path = name == given.name ? fileColumn() : find(name + ".path", Kind::Text)};
    }
    if (given.kind == Kind::Text) {
        return SoundColumns{.bytes = column == fileColumn() ? likeliestBytes() : find(name + ".bytes", Kind::Bytes),
                            .path = column};
    }
    return std::nullopt;
}

std::optional<SoundColumns> ShardSchema::soundNamed(const std::string& name) const
{
    for (const std::optional<int> column : {find(name + ".bytes", Kind::Bytes), find(name, Kind::Bytes),
                                            find(name + ".path", Kind::Text), find(name, Kind::Text)}) {
        if (column) {
            return soundAt(*column);
        }
    }
    return std::nullopt;
}

std::optional<int> ShardSchema::find(std::string_view name, Kind kind) const
{
    const std::string wanted = looseName(name);
    const auto found = std::ranges::find_if(m_columns, [&](const ShardColumn& column) {
        return column.kind == kind && !column.isList && looseName(column.name) == wanted;
    });
    return found == m_columns.end() ? std::nullopt : std::optional(static_cast<int>(found - m_columns.begin()));
}

std::optional<int> ShardSchema::fileColumn() const
{
    for (const std::string_view name : FileColumnNames) {
        if (const std::optional<int> column = find(name, Kind::Text)) {
            return column;
        }
    }
    return std::nullopt;
}

} // namespace headroom
