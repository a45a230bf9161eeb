#pragma once

#include "core/Options.h"
#include "data/parquet/Shard.h"
#include "data/parquet/ShardSchema.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace headroom {

struct PictureColumn {
    std::string name; ///< "image", for image.bytes and image.path
    int place = 0;    ///< of its bytes
    /// That again, where an option chose another column than the usual one.
    std::optional<int> unusualPlace;
};

/// The columns of a shard that hold pictures.
class PictureColumns {
public:
    explicit PictureColumns(const Shard& shard);

    /// Whether two hold pictures, and their names or `label_column` say that one is of masks.
    bool suggestSegmentation(const Options& options) const;
    /// That of the images and that of the masks. Throws BadInput unless there are both.
    std::pair<PictureColumn, PictureColumn> choose(const Options& options) const;

    // For a RowFinder.
    static std::optional<SoundColumns> usualImages(const Shard& shard);
    static std::optional<SoundColumns> usualMasks(const Shard& shard);

private:
    const PictureColumn* named(const std::string& name) const;
    /// Each is null if there is none but `other`.
    const PictureColumn* likeliestMasks(const PictureColumn* other) const;
    const PictureColumn* likeliestImages(const PictureColumn* other) const;

    std::string m_location;
    std::vector<std::string> m_names; ///< of all its columns
    std::vector<PictureColumn> m_columns;
};

} // namespace headroom
