#pragma once

#include "core/Job.h"
#include "core/Options.h"
#include "runs/RunQueue.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

inline constexpr std::int64_t MostSweepRuns = 200;
/// For data with no folds of its own, unless `folds` says otherwise.
inline constexpr std::int64_t DefaultFolds = 5;

/// An option that a grid varies.
struct GridAxis {
    std::string option;              ///< as the table spells it
    std::vector<std::string> values; ///< as a flag would give them
};

/// `values` is a comma list, or a JSON list where a value holds a comma. Throws BadInput for a wrong or repeated one.
GridAxis readGridAxis(std::string_view option, std::string_view values);
/// From "learning_rate=1e-3,3e-3".
GridAxis readGridAxis(std::string_view typed);

/// How many settings a grid has. Throws BadInput if they are too many, or would not all differ.
std::int64_t checkGrid(const Options& options, std::span<const GridAxis> grid, bool crossValidates);

/// The entries for a grid, a cross-validation or both. `output_dir` becomes the folder that holds their runs.
/// Cross-validation opens the data, to take its own folds or else to try making some. Throws BadInput.
std::vector<QueueEntry> planSweep(const Options& options, std::span<const GridAxis> grid, bool crossValidates,
                                  const Job& job);

} // namespace headroom
