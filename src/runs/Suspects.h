#pragma once

#include "runs/Verdicts.h"

#include <cstdint>
#include <filesystem>

namespace headroom {

/// The held-out examples whose labels a model believes least: those most likely to be labelled wrongly.
struct Suspects {
    VerdictList list;          ///< the least believed first; a source for each run that was pooled
    std::int64_t examples = 0; ///< that they were picked from
    std::int64_t folds = 0;    ///< of the cross-validation, finished or not; 0 for a run on its own
};

/// The `most` least believed of a classifier's run. For a fold of a cross-validation, its finished folds are pooled.
///
/// Each run speaks through the kept checkpoint with the lowest validation loss. Loss scores the probabilities
/// themselves, where accuracy keeps rising in a model that has learned the wrong labels by heart and is sure of all.
///
/// Throws BadInput for a run that is no classifier's, or has no checkpoint that was evaluated.
Suspects findSuspects(const std::filesystem::path& run, std::int64_t most, const Job& job);

} // namespace headroom
