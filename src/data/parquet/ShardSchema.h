#pragma once

#include "data/parquet/ParquetModule.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace headroom {

/// The columns that give a row its sound: its bytes, or where they are null a file's path. At least one is there.
struct SoundColumns {
    std::optional<int> bytes;
    std::optional<int> path;

    /// The one that ShardSchema::soundAt() finds both by.
    int main() const { return bytes.value_or(path.value_or(0)); }
};

/// "audio" for audio.bytes and audio.path; any other name stays.
std::string structOf(const std::string& name);

/// Whether a column's name has a word such as audio or wav.
bool soundsLikeSound(const std::string& name);

/// What a shard's columns mean, going by their names and by the features that the datasets library recorded.
class ShardSchema {
public:
    explicit ShardSchema(const ShardFooter& footer);

    /// "Audio", "Image"; empty if none was recorded.
    std::string featureOf(const std::string& name) const;
    /// What its numbers stand for; null unless it is a ClassLabel.
    const std::vector<std::string>* classNames(int column) const;

    /// The likeliest; nothing if no column holds sound or names its files.
    std::optional<SoundColumns> usualSound() const;
    /// The sound that this column is a part of; nothing if it can be no such thing.
    std::optional<SoundColumns> soundAt(int column) const;
    /// By name: a column, or a struct such as `audio`.
    std::optional<SoundColumns> soundNamed(const std::string& name) const;

private:
    std::optional<int> find(std::string_view name, ShardColumn::Kind kind) const;
    std::optional<int> likeliestBytes() const;
    /// For a shard with no struct of bytes and path.
    std::optional<int> fileColumn() const;

    std::vector<ShardColumn> m_columns;
    std::map<std::string, std::string> m_types; ///< of the features, by name: "Audio", "Image"
    std::map<std::string, std::vector<std::string>> m_classNames;
};

} // namespace headroom
