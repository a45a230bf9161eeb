#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What the name of a folder, a column or a file's suffix says of the pictures behind it.

namespace headroom {

enum class PictureKind : std::uint8_t { Unknown, Image, Mask };

/// As they are spelled: "JPEGImages" gives JPEG and Images, and "trainannot" train and annot.
std::vector<std::string> wordsOfName(std::string_view name);

/// A word for masks outweighs one for images, as in "label_images".
PictureKind kindOfName(std::string_view name);
/// That of the innermost part of a path that has one, the file's name included.
PictureKind kindOfPath(std::string_view path);

/// Whether it speaks of masks that are not of classes, or are meant for the eye: "SegmentationObject", "color".
bool isSideProduct(std::string_view name);

/// A file's stem in two parts.
struct StemCut {
    std::string rest;
    std::string affix;
};

/// Without its last word, its last two and its last three, and then without its first.
std::vector<StemCut> cutsOf(std::string_view stem);

} // namespace headroom
