#pragma once

#include "core/Job.h"
#include "runs/ExportCheck.h"
#include "runs/RunFolder.h"

#include <filesystem>

namespace headroom {

/// Whether it holds a config and weights, which is all that an export may overwrite.
bool isModelFolder(const std::filesystem::path& folder);

/// Throws BadInput if its run has pruned it.
void requirePresent(const Checkpoint& checkpoint);

/// Writes a checkpoint's model as a Hugging Face folder, whole or not at all. Throws BadInput if `target` holds
/// anything, unless `overwrite` is given and it is a model folder; what it holds besides the model then stays.
/// The copy is read back and checked before it takes the place of anything.
ExportCheck exportCheckpoint(const Checkpoint& checkpoint, const std::filesystem::path& target, bool overwrite,
                             const Job& job);

} // namespace headroom
