#pragma once

#include "core/Job.h"
#include "core/Options.h"
#include "data/FileTree.h"
#include "data/Listing.h"
#include "data/texts/TextRoles.h"

namespace headroom {

/// For a listing of sound: whether it is to be classified or transcribed, and if the latter, by which column. The .txt
/// files beside the clips then become the column `transcript`, and the clips that have none are left out.
TextRoles findTranscripts(Listing& listing, const FileTree& tree, const Options& options, const Job& job);

} // namespace headroom
