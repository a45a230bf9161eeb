#pragma once

#include "data/Dataset.h"
#include "data/Duplicates.h"

#include <span>

// The part of checkDataset() that is about texts.

namespace headroom {

/// `identical` are the sets of entries with one input. Repeats are common in text, so they make few problems.
void checkRepeatedTexts(Dataset& dataset, std::span<const Rows> identical);

/// Of each kind that may concern thousands of rows, keeps the first few problems and makes one of the rest.
void condenseProblems(Dataset& dataset);

} // namespace headroom
