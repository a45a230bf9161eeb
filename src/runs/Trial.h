#pragma once

#include "core/Engine.h"
#include "runs/RunFolder.h"
#include "runs/TrialLog.h"

#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace headroom {

/// A checkpoint, and the new inputs to try it on.
struct TrialRequest {
    Checkpoint checkpoint;
    TaskKind task = TaskKind::AudioClassification;
    PredictionInputs inputs;
    /// Whether an audio classifier searches along each recording. Nothing searches if a recording is long.
    std::optional<bool> searches;
    std::optional<double> hopSeconds; ///< else half of the model's input
    std::optional<double> threshold;  ///< of a search; else the model's own
};

/// Blocks, also while the engine trains. A run in progress may prune the checkpoint meanwhile without harm.
void runTrial(Engine& engine, const TrialRequest& request, TrialLog& log, const Job& job);

/// A row an input, with its labels or what the model wrote. No cell can be taken for a formula by a spreadsheet.
std::string resultsAsCsv(std::span<const TrialResult> results, TaskKind task);

/// Writes the results' detections as `predict --format` does: to a folder if the format takes a file for each of
/// several recordings, which must be new or empty, and else in place of any file at `target`. Returns their number.
std::int64_t saveDetections(std::span<const TrialResult> results, const std::string& format,
                            const std::filesystem::path& target);
bool savesDetectionsToFolder(std::span<const TrialResult> results, std::string_view format);

/// Copies the results' masks, which lie under `from`, into a new or empty folder.
void saveMasks(std::span<const TrialResult> results, const std::filesystem::path& from,
               const std::filesystem::path& target, const Job& job);

} // namespace headroom
