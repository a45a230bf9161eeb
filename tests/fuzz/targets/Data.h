#pragma once

#include "data/Dataset.h"
#include "tests/fuzz/targets/Reading.h"

namespace headroom::fuzz {

/// Gives each sound and picture a content of its own, so that an input need only name them.
void makeUpMedia(const Reading& input);

/// Opens the folder as a data set, with the options in the input's .options, and uses it.
void readDataset(Reading& input);

/// Checks an index, and reads its first examples.
void useDataset(const Dataset& dataset);

} // namespace headroom::fuzz
