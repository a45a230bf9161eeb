#pragma once

#include "ui/state/Clip.h"
#include "ui/state/DataSummary.h"

#include <QString>

#include <string>
#include <vector>

namespace headroom {

QString capitalized(const QString& text);
/// "clips", "texts", "pairs".
QString pluralNoun(TaskKind task);

/// "400 clips · 10 classes · 33 min · 44.1 kHz mono · ~/Audio/esc10".
QString datasetFacts(const Dataset& dataset, const DataSummary& summary);
/// "spam · train, fold 1".
QString exampleFacts(const Entry& entry, const QString& className);
/// "Baby cry · train, fold 1 · 5.0 s · 44.1 kHz mono · peak −2.4 dBFS". `clip` is null until it is read.
QString clipFacts(const Entry& entry, const QString& className, const Clip* clip);
/// "train, fold 1 · 480×360 · 9 classes".
QString imageFacts(const Entry& entry);
/// What a model gets of an image of this size.
QString resizingNote(ImageSize own, ImageSize taken);
/// "A recording of 3 h, with 212 annotations."
QString recordingNote(const AudioInfo& audio, std::int64_t annotations);
/// What a model gets of a clip of this length.
QString recipeNote(const AudioRecipe& recipe, double clipSeconds, TaskKind task);

/// "fold 5", "folds 1–4", "folds 1, 3"; empty for none. `folds` are in order.
QString foldsText(const std::vector<std::string>& folds);

} // namespace headroom
