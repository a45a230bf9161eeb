#pragma once

#include "core/Job.h"
#include "core/TaskKind.h"
#include "metrics/OutputReader.h"
#include "runs/RunFolder.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace headroom {

struct ScoredOutput {
    OutputReader::Place place;
    std::int64_t row = 0; ///< in the data set's index
    float score = 0;
    bool hitLimit = false;
};

/// How a checkpoint that writes text did on each validation example. The texts stay in the file.
struct OutputReport {
    OutputReader reader;
    TaskKind task = TaskKind::TextToText;
    std::string_view metric;           ///< of each score: WER for speech, and else chrF
    std::vector<ScoredOutput> outputs; ///< in the file's order
    std::int64_t exact = 0;            ///< outputs with the best score that there is
    std::int64_t cutOff = 0;
};

/// Nothing if its step was not evaluated. Throws BadInput if its outputs are damaged.
std::optional<OutputReport> readOutputReport(const Checkpoint& checkpoint, TaskKind task, const Job& job);

enum class OutputOrder : std::uint8_t { WorstFirst, BestFirst, CutOffFirst, AsInData };

/// The outputs that hold `search` in their id or any text, whatever its case. Ties keep the data's order.
std::vector<ScoredOutput> arrangeOutputs(const OutputReport& report, OutputOrder order, std::string_view search,
                                         const Job& job);

} // namespace headroom
