#pragma once

#include "core/OptionTable.h"

#include <vector>

/// The rows of optionTable(), a function for each OptionGroup.
namespace headroom::optionrows {

using Rows = std::vector<OptionSpec>;

// OptionRowsOfData.cpp
Rows data();
Rows audio();
Rows text();

// OptionRowsOfImages.cpp
Rows image();

// OptionRowsOfTraining.cpp
Rows model();
Rows training();
Rows schedule();
Rows evaluation();
Rows augmentation();

// OptionRows.cpp
Rows memory();
Rows output();

} // namespace headroom::optionrows
