#pragma once

#include "engine/Inference.h"
#include "engine/TrainedModel.h"

namespace headroom {

// Each predicts for the rows of a data set with a loaded model, a batch at a time and in order.

void predictClasses(const TrainedModel& trained, const Dataset& dataset, const PredictionReporter& report,
                    const Job& job);
void predictTexts(const TrainedModel& trained, const Dataset& dataset, const PredictionReporter& report,
                  const Job& job);
/// Writes each image's mask where `inputs` say.
void predictMasks(const TrainedModel& trained, const Dataset& dataset, const PredictionInputs& inputs,
                  const PredictionReporter& report, const Job& job);
/// A recording that is longer than the model's input is cut at pauses, and the pieces' transcripts are joined.
void predictTranscripts(const TrainedModel& trained, const Dataset& dataset, const PredictionReporter& report,
                        const Job& job);

} // namespace headroom
