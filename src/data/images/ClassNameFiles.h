#pragma once

#include "core/Options.h"
#include "data/Listing.h"
#include "data/Source.h"
#include "data/images/ClassNames.h"

#include <filesystem>

namespace headroom {

/// Whether it is named as classes.txt, id2label.json and their like are.
bool isNamedForClasses(const std::filesystem::path& file);

/// Those of the file that `class_names` gives, or else of the nearest such file above the listing's masks; none if
/// there is none. Throws BadInput if the option's cannot be read. Any other is then added to the listing's problems.
ClassNames findClassNames(const Source& source, Listing& listing, const Options& options, const Job& job);

} // namespace headroom
