#include "runs/ScoreIntervals.h"

#include "metrics/ClassIntervals.h"
#include "metrics/MaskFile.h"
#include "metrics/OutputReader.h"
#include "metrics/TextMetrics.h"
#include "runs/CheckpointReport.h"
#include "text/Transcript.h"

namespace headroom {
namespace {

template <typename First, typename Second>
Intervals outputIntervals(const Checkpoint& checkpoint, std::pair<std::string_view, Bootstrap<First>> first,
                          std::pair<std::string_view, Bootstrap<Second>> second, const Job& job)
{
    const OutputReader reader(predictionsOf(checkpoint));
    const auto asScored = [&](const std::string& text) {
        return reader.isNormalized() ? normalizedTranscript(text) : text;
    };
    reader.forEach([&](const WrittenOutput& written, OutputReader::Place) {
        job.throwIfStopped();
        const std::string reference = asScored(written.reference);
        const std::string output = asScored(written.output);
        first.second.next().add(reference, output);
        second.second.next().add(reference, output);
    });
    Intervals intervals;
    addInterval(intervals, first.first, first.second.interval(job));
    addInterval(intervals, second.first, second.second.interval(job));
    return intervals;
}

/// The file keeps no image's own counts of pixels, so the two scores that are made of those have none.
Intervals maskIntervals(const Checkpoint& checkpoint, const Job& job)
{
    Bootstrap ious(RatioTally{});
    MaskReader(predictionsOf(checkpoint)).forEach([&](const ScoredImage& image) {
        job.throwIfStopped();
        if (image.meanIou) {
            ious.next().merge({.part = *image.meanIou, .whole = 1});
        }
    });
    Intervals intervals;
    addInterval(intervals, "mean_iou_per_image", ious.interval(job));
    return intervals;
}

} // namespace

Intervals readScoreIntervals(const Checkpoint& checkpoint, TaskKind task, const Job& job)
{
    if (infoOf(task).segments) {
        return maskIntervals(checkpoint, job);
    }
    if (infoOf(task).classifies) {
        const ClassPredictions predictions = openClassPredictions(checkpoint);
        return classIntervals(*predictions.reader, predictions.thresholds, job);
    }
    if (infoOf(task).hears) {
        using enum ErrorRate::Unit;
        return outputIntervals<ErrorRate, ErrorRate>(checkpoint, {"wer", Bootstrap(ErrorRate(Words))},
                                                     {"cer", Bootstrap(ErrorRate(Characters))}, job);
    }
    return outputIntervals<CorpusBleu, CorpusChrf>(checkpoint, {"bleu", Bootstrap(CorpusBleu())},
                                                   {"chrf", Bootstrap(CorpusChrf())}, job);
}

} // namespace headroom
