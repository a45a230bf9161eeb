#pragma once

#include "core/Json.h"
#include "tests/support/Paths.h"

#include <string_view>

namespace headroom::test {

/// Writes a little data and a tiny model's config, and gives the options of a run that trains it from scratch in a
/// second, holding out a quarter. Bytes stand in for its tokens.
/// - bert: `verbs.csv` has 36 sentences, of the classes sleeps, waits and plays.
/// - t5: `animals/train.en` and `train.de` have the same, and their German.
/// - whisper, wav2vec2-ctc: `commands/` has 16 clips such as `go-up.wav`, with a tone for each letter.
Json tinyJob(std::string_view network, const ScratchFolder& scratch);

/// A job for T5 whose first evaluation, of 4,500 pairs, is so long that no machine finishes it before it is stopped.
Json endlessEvaluation(const ScratchFolder& scratch);

} // namespace headroom::test
