#pragma once

#include "core/Job.h"
#include "system/File.h"

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace headroom {

/// What was found on reading an export back.
struct ExportCheck {
    std::int64_t files = 0; ///< each with the bytes of the checkpoint's
    std::int64_t bytes = 0;
    std::int64_t tensors = 0;   ///< that its weights opened with, an adapter's included
    std::int64_t jsonFiles = 0; ///< that parsed
};

/// Holds the folder `copy` to `originals`, the open files of the folder `checkpoint`. Throws Failed if it differs from
/// them, and BadInput if it is the same but no whole model.
ExportCheck checkExport(std::span<const File> originals, const std::filesystem::path& checkpoint,
                        const std::filesystem::path& copy, const Job& job);

/// A sentence.
std::string describe(const ExportCheck& check);

} // namespace headroom
