#pragma once

#include "runs/RunFolder.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace headroom {

inline constexpr std::string_view StepPrefix = "step-";

/// Reads "120" and "step-120".
std::optional<std::int64_t> stepNamed(std::string_view name);

/// The steps that have a folder, whole or not, rising.
std::vector<std::int64_t> savedSteps(const RunFolder& run);

/// Renames a checkpoint to step-N.damaged, where nothing lists or prunes it, and returns that path.
std::filesystem::path setAside(const std::filesystem::path& checkpoint);

/// Whether it is named as a checkpoint is, or as one that was set aside.
bool hasCheckpointName(const std::filesystem::path& path);

} // namespace headroom
