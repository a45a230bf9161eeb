#pragma once

#include "data/Dataset.h"
#include "engine/train/AdamW.h"
#include "engine/train/RunSetup.h"
#include "engine/train/TrainingState.h"
#include "runs/RunWriter.h"

#include <cstdint>
#include <filesystem>
#include <functional>

namespace headroom {

/// Gives the free bytes on a path's disk.
using DiskProbe = std::function<std::int64_t(const std::filesystem::path&)>;

/// Before training. Throws BadInput unless `folder` may be written and a second checkpoint would fit beside the first,
/// and warns if all that the run keeps would not.
void checkRoomForRun(const RunSetup& setup, const WorkSizes& sizes, const std::filesystem::path& folder,
                     const DiskProbe& freeBytes, const Job& job);

/// Before each save. Throws Failed, having written nothing.
void checkRoomForCheckpoint(const RunSetup& setup, const std::filesystem::path& folder, const DiskProbe& freeBytes);

/// Writes the checkpoint whole or not at all. `predictions`, if not empty, is a file to move into it.
void writeCheckpoint(const std::filesystem::path& folder, const RunSetup& setup, const Dataset& dataset,
                     const AdamW& optimizer, const TrainingState& state, const std::filesystem::path& predictions);

/// False if the latest checkpoint is damaged, so that even a finished run has steps to take again.
bool endsWhole(const RunFolder& run, const Job& job);

/// The checkpoint that a resumed run carries on from: the latest whole one. Any after it are set aside, with a warning
/// in the log. Empty if there is none; throws BadInput, and touches nothing, if all are damaged.
std::filesystem::path checkpointToResume(RunWriter& writer, const Job& job);

std::filesystem::path optimizerFile(const std::filesystem::path& checkpoint);
std::filesystem::path adaptersFile(const std::filesystem::path& checkpoint);
std::filesystem::path stateFile(const std::filesystem::path& checkpoint);

} // namespace headroom
