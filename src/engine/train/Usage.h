#pragma once

#include "engine/train/RunSetup.h"
#include "metrics/LabelRules.h"

#include <string>
#include <string_view>

namespace headroom {

/// The class of Transformers that loads the run's model by its task.
std::string_view autoClassOf(const RunSetup& setup);

/// Python that gives, with the model in the working folder, what `headroom predict` does for one input.
std::string usageOf(const RunSetup& setup, const LabelRules& rules);

} // namespace headroom
