#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// Work in progress is named .NAME.TAG.partial, and what it displaces .NAME.TAG.replaced.

namespace headroom {

inline constexpr std::string_view PartialSuffix = ".partial";
inline constexpr std::string_view ReplacedSuffix = ".replaced";

/// A fresh one each time.
std::filesystem::path hiddenBeside(const std::filesystem::path& target, std::string_view suffix);

/// The target that hiddenBeside() made `path` for; nothing for any other name.
std::optional<std::filesystem::path> targetOf(const std::filesystem::path& path, std::string_view suffix);

/// `message`, naming each path of work in progress as what it was to become, which is the name that a user knows.
std::string withTargetNames(std::string message);

} // namespace headroom
