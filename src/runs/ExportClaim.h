#pragma once

#include "system/File.h"

#include <filesystem>

namespace headroom {

/// Keeps other exports from a folder while it lives, and so can clear away what one that was killed left beside it.
class ExportClaim {
public:
    /// Throws BadInput if another export to `target` is at work. Its parent must exist.
    explicit ExportClaim(const std::filesystem::path& target);
    ~ExportClaim();
    ExportClaim(const ExportClaim&) = delete;
    ExportClaim& operator=(const ExportClaim&) = delete;

private:
    File m_lock;
};

} // namespace headroom
