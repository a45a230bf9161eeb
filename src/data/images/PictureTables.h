#pragma once

#include "core/Options.h"
#include "data/Source.h"

#include <filesystem>

// What the start of a table shows, which spares reading every table of texts twice.

namespace headroom {

bool namesPictures(const std::filesystem::path& table);

/// Whether it starts as COCO's JSON does, which holds outlines where Headroom needs masks.
bool isCoco(const std::filesystem::path& table);

/// Throws BadInput that says what is needed, if the source is such a file or has one beside its pictures.
void refuseCoco(const Source& source, const Options& options);

} // namespace headroom
