#pragma once

#include "formats/AtomicWrite.h"
#include "runs/RunFolder.h"
#include "tests/support/TextWeights.h"

#include <optional>

namespace headroom::test {

/// A checkpoint whose one tensor is the text "weights STEP".
inline void addCheckpoint(const RunFolder& run, std::int64_t step, std::optional<double> accuracy = {}, double loss = 1)
{
    const std::filesystem::path folder = run.checkpointFolder(step);
    const Json state = {{"step", step}, {"metrics", toJson(Scores{{"accuracy", accuracy}, {"loss", loss}})}};
    writeFileAtomically(folder / "config.json", "{}");
    writeFileAtomically(folder / "preprocessor_config.json", "{}");
    writeTextAsWeights(folder / "model.safetensors", fmt::format("weights {}", step));
    writeFileAtomically(folder / TrainingStateFolder / TrainingStateFile, state.dump());
}

} // namespace headroom::test
