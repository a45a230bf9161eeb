#pragma once

#include "engine/tasks/Writing.h"

namespace headroom {

struct TextScoring {
    bool transcribes = false; ///< WER and CER, and else BLEU and chrF
    bool normalized = false;  ///< those take no account of case or punctuation
    bool generates = false;   ///< so its outputs have a length and a limit
};

/// Scores what a model writes. The task must outlive it.
std::unique_ptr<Scorer> makeTextScorer(const Writing& task, const TextScoring& scoring,
                                       const std::filesystem::path& predictions);

} // namespace headroom
