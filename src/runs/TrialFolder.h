#pragma once

#include "system/File.h"

#include <filesystem>
#include <optional>

namespace headroom {

/// A folder in the cache that goes with its owner, or after a crash, when the next is made.
class TrialFolder {
public:
    TrialFolder() = default;
    TrialFolder(TrialFolder&&) noexcept = default;
    ~TrialFolder();

    /// Nothing touches the disk before the first call.
    const std::filesystem::path& make();

private:
    std::filesystem::path m_path;
    std::optional<File> m_lock; ///< beside the folder, and held for as long as it is in use
};

} // namespace headroom
