#pragma once

#include <filesystem>
#include <functional>

namespace headroom {

/// Moves a folder to the trash, or returns false if there is none for it.
using Trash = std::function<bool(const std::filesystem::path&)>;

/// Deletes a run: to `trash` if that takes it, which it returns, and else for good. Throws BadInput, and touches
/// nothing, if the run is live, if Headroom did not make the folder, or if anything else has been put into it.
bool removeRun(const std::filesystem::path& folder, const Trash& trash = {});

} // namespace headroom
