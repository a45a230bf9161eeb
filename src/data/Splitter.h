#pragma once

#include "core/Options.h"
#include "data/Dataset.h"
#include "data/Duplicates.h"
#include "data/OpenDataset.h"

#include <span>
#include <string_view>

namespace headroom {

/// Marks the entries that came from `eval_data`. No split in the data can have this name: it has capitals.
inline constexpr std::string_view EvalDataSplit = "EVAL_DATA";

/// The share that is held out where nothing else is.
inline constexpr double DefaultHoldout = 0.2;

/// Gives every entry its split, starting from the `splitName` that the data gave it, and records the method.
/// Throws BadInput if an option names a split or a fold that the data lacks.
void splitDataset(Dataset& dataset, const Options& options, DataUse use, std::span<const Rows> identical);

} // namespace headroom
