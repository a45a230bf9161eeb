#pragma once

#include "core/Job.h"
#include "data/Dataset.h"

#include <filesystem>
#include <limits>
#include <string>
#include <vector>

namespace headroom {

/// The files under a folder that a layout may care for: paths from `root` with forward slashes, in natural order.
struct FileTree {
    std::filesystem::path root;
    std::vector<std::string> sounds;
    std::vector<std::string> tables; ///< CSV, TSV, JSON, JSON Lines, workbooks, and the texts named as tables
    std::vector<std::string> texts;  ///< .txt
    std::vector<std::string> parquetFiles;
    std::vector<std::string> others; ///< of any other extension, or of none
    std::vector<Problem> problems;   ///< folders that could not be listed
};

inline constexpr std::size_t AllSounds = std::numeric_limits<std::size_t>::max();

/// Skips hidden files and what desktops and archivers leave behind. Follows links, but enters no folder twice.
/// Stops once it has `mostSounds`.
FileTree scanFolder(const std::filesystem::path& root, const Job& job, std::size_t mostSounds = AllSounds);

/// Those of its other files that are PNG or JPEG.
std::vector<std::string> picturesOf(const FileTree& tree);

/// Throws as File does.
std::string bytesOfFile(const std::filesystem::path& path);

bool hasTableExtension(const std::filesystem::path& file);
bool hasWorkbookExtension(const std::filesystem::path& file);
/// Whether its name has a word such as "metadata", "labels" or a split's.
bool isNamedAsTable(const std::filesystem::path& file);
/// Whether it is a read-me, a licence or the like.
bool isAboutTheData(const std::filesystem::path& file);
bool hasParquetExtension(const std::filesystem::path& file);

} // namespace headroom
