#pragma once

#include "data/Dataset.h"
#include "data/Duplicates.h"
#include "data/OpenDataset.h"

#include <optional>
#include <span>
#include <string_view>

namespace headroom {

/// The kind of a layout's note whose message lists the columns that could be the label. checkDataset() takes it out,
/// and words `no_labels` with it.
inline constexpr std::string_view LabelCandidates = "label_candidates";

/// The kind of the Error that asks the user which columns hold the texts.
inline constexpr std::string_view UnclearColumns = "unclear_columns";

/// What a task learns to give, for a message: "labels", "transcripts", "outputs".
std::string_view answersOf(TaskKind task);

/// Adds the problems that show in the headers, the labels and the split, and puts the gravest first.
void checkDataset(Dataset& dataset, DataUse use, std::span<const Rows> identical);

/// The Error that keeps a run from learning from this index, if there is one.
std::optional<Problem> obstacleToTraining(const Dataset& dataset);

} // namespace headroom
