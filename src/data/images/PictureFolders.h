#pragma once

#include "data/images/PictureWords.h"

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

/// The folders or suffixes that `input_column` or `label_column` names.
class WantedNames {
public:
    explicit WantedNames(std::string option);

    const std::string& text() const { return m_text; }
    bool empty() const { return m_parts.empty(); }
    /// Whichever split it is for.
    bool hasFolder(std::string_view name) const;
    /// Its last words are enough: "labelIds" for "gtFine_labelIds".
    bool hasAffix(std::string_view affix) const;

private:
    std::string m_text;
    std::vector<std::string> m_parts; ///< those between slashes, loosely spelled, without splits
    std::string m_affix;              ///< the last, whole
};

/// What the names on the way to a folder say of the pictures in it.
struct PictureFolder {
    PictureKind kind = PictureKind::Unknown;
    std::string marker;              ///< the name that tells the kind
    bool isWanted = false;           ///< an option gave that name
    std::string split;               ///< that a word of the marker stands for
    std::vector<std::string> places; ///< the other names and words, such as splits and cities, in lower case
};

/// By their paths, as folderOfFile() gives them.
using PictureFolders = std::map<std::string_view, PictureFolder>;

/// Empty, or ending with a slash.
std::string_view folderOfFile(std::string_view file);

/// `pictures` must outlive the result.
PictureFolders readPictureFolders(std::span<const std::string> pictures, const WantedNames& images,
                                  const WantedNames& masks);

/// A folder's name without the words for a split, and without `places`, which are sorted: "train_labels" gives labels.
std::string withoutPlaces(std::string_view name, std::span<const std::string> places = {});

} // namespace headroom
