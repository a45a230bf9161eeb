#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace headroom {

/// Nothing where it is unset or empty.
std::optional<std::string> environmentVariable(const char* name);
/// The first of them that is set.
std::optional<std::string> firstVariableOf(std::initializer_list<const char*> names);
/// The first of them that is set, made absolute, with a leading ~ as the home folder.
std::filesystem::path pathFromEnvironment(std::initializer_list<const char*> names,
                                          const std::filesystem::path& otherwise);

std::filesystem::path homeFolder();
/// XDG_DATA_HOME/headroom and XDG_CACHE_HOME/headroom. Neither need exist yet.
std::filesystem::path dataFolder();
std::filesystem::path cacheFolder();

/// `path`, or the nearest above it that is a folder, and so a place on the disk that would hold it.
std::filesystem::path nearestFolder(std::filesystem::path path);
/// On the disk that holds `path`, or would hold it.
std::int64_t freeDiskBytes(const std::filesystem::path& path);
/// The sizes of the files under `folder`, added up; 0 if it is absent.
std::int64_t folderBytes(const std::filesystem::path& folder);

} // namespace headroom
