#pragma once

#include "core/Job.h"
#include "core/Options.h"
#include "data/Dataset.h"

namespace headroom {

struct MaskContents;

struct SourceIndex {
    Dataset dataset;
    std::shared_ptr<const MaskContents> masks; ///< for labelImages(); null but for segmentation
};

/// Joins the sources of `data` and `eval_data`, applies the edits, reads the headers and stores the texts. Each entry's
/// `splitName` is still the one that its source gave it. Throws BadInput if nothing is usable.
SourceIndex indexSources(const Options& options, const Job& job);

} // namespace headroom
