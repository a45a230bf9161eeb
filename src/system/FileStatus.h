#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace headroom {

/// Throws BadInput, with the system's reason and then `advice`, if this process may not write in `folder` or, where
/// that is yet to be made, in the nearest above it.
void requireWritable(const std::filesystem::path& folder, std::string_view advice);

/// Tells a file from another that takes its name, so long as it is held open. Nothing if there is none.
std::optional<std::uint64_t> inodeOf(const std::filesystem::path& file);

} // namespace headroom
