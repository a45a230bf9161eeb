#pragma once

#include "core/Options.h"
#include "data/Listing.h"
#include "data/Source.h"

// Pictures that are not images with masks: figures beside texts, and image data in a form that Headroom does not read.

namespace headroom {

/// Whether what was listed as texts is data of its own, and no list of pictures or of their classes.
bool areTextsOfTheirOwn(const Listing& texts);

// Each throws BadInput that says what is needed, if the source is of that form.

/// A .txt file of numbers for each image.
void refuseYolo(const Source& source, const Options& options);
/// TIFF, GIF and the like.
void refuseOtherFormats(const Source& source);
/// A table that was taken for a list of sounds, and whose `files` are pictures.
void refuseListOfPictures(const Source& source, const std::vector<std::string>& files);

} // namespace headroom
