#pragma once

#include "core/Job.h"
#include "core/Options.h"
#include "data/Dataset.h"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

namespace headroom {

enum class DataUse : std::uint8_t {
    Training,   ///< a holdout is made where the data has no split of its own
    Evaluation, ///< Validation is the data's own held-out split or the fold named, else all of it
};

/// Finds the layout of the `data` option, indexes it and splits it. Reads headers, not sound.
/// Throws BadInput if nothing is usable. Data without labels opens, with no classes, every label -1 and an Error among
/// its problems, so that the window can ask which part of the name is the label.
Dataset openDataset(const Options& chosen, DataUse use, const Job& job);

/// The first few hundred clips of a large folder, with no split, problems or labels, to show while
/// openDataset() reads the rest. Nothing if `data` is anything else.
std::optional<Dataset> previewDataset(const Options& options, const Job& job);

/// Throws BadInput if a run cannot learn from it: an Error among its problems, fewer than two classes, nothing to
/// train on.
void requireTrainable(const Dataset& dataset);

/// Sound files, and those under folders, with no labels, all in Validation. An id is the path as given. Unreadable ones
/// are listed among the problems.
Dataset openInputs(std::span<const std::filesystem::path> inputs, const Job& job);

/// Likewise for a model of text: each of `texts`, then each line of the files and of the .txt files under the folders.
Dataset openTextInputs(const PredictionInputs& inputs, TaskKind task, const Job& job);

/// A run keeps its index, so that it resumes on the same examples in the same order whatever was added since.
void freezeIndex(const Dataset& dataset, const std::filesystem::path& file);
/// `options` are the run's; they say where the data is now.
Dataset thawIndex(const std::filesystem::path& file, const Options& options);

} // namespace headroom
