#pragma once

#include "core/Options.h"
#include "data/Dataset.h"

#include <span>
#include <string>
#include <vector>

namespace headroom {

struct PairedFiles {
    std::string image;
    std::string mask;
    std::string split; ///< that a folder such as train_images stands for; empty for none
};

/// Masks of one kind, with their images.
struct MaskSet {
    std::string name; ///< of their folder, their suffix or both: "annotations", "mask", "gtFine/gtFine_labelIds"
    std::vector<PairedFiles> pairs;
};

struct Pairing {
    std::string imageName;
    /// First the one that `label_column` names, or else the likeliest. Empty if there is no such.
    std::vector<MaskSet> sets;
    bool byFolder = false; ///< the masks have folders of their own
    std::vector<Problem> problems;
};

inline constexpr std::string_view UnpairedImage = "unpaired_image";
/// The name of a set whose masks only their extension marks.
inline constexpr std::string_view MasksByExtension = "png";

/// Tells masks from images by their folders, else by their suffixes, else as PNGs beside JPEGs, and pairs them by name.
Pairing pairPictures(std::span<const std::string> pictures, const Options& options);

} // namespace headroom
