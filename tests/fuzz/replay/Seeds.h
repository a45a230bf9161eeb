#pragma once

#include "tests/fuzz/targets/Bundle.h"

#include <filesystem>

namespace headroom::fuzz {

/// Sound inputs for a fuzzer to start from, by name.
using Seeds = std::map<std::string, Files>;

Seeds safetensorsSeeds();
Seeds torchSeeds();
Seeds tableSeeds();
Seeds annotationSeeds();
Seeds tokenizerSeeds();
Seeds runSeeds();
Seeds mediaSeeds();

/// All under `folder`.
Files filesIn(const std::filesystem::path& folder);

} // namespace headroom::fuzz
