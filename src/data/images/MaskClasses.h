#pragma once

#include "core/Options.h"
#include "data/Dataset.h"
#include "data/images/ClassNames.h"
#include "image/Image.h"

#include <map>
#include <string>
#include <vector>

namespace headroom {

/// Each value that the masks hold, with the colour that a viewer shows for it.
using HeldValues = std::map<std::uint32_t, std::uint32_t>;

struct MaskClasses {
    std::vector<std::string> names; ///< no two alike
    std::vector<Rgb> colours;
    std::map<std::uint32_t, PixelLabel> labelOfValue; ///< for each held value
    std::vector<std::string> ignored;                 ///< those of the names that only keep a place
    bool areNamed = false;
    std::vector<Problem> problems;
};

/// Reads `ignore_index` and `reduce_labels`. Throws BadInput if there are too many values for classes.
MaskClasses numberClasses(const HeldValues& held, bool areColours, const ClassNames& names, const Options& options);

/// "#804000"
std::string colourName(std::uint32_t colour);

} // namespace headroom
