#pragma once

#include "core/Texts.h"
#include "engine/model/ModelSource.h"
#include "text/Tokenizer.h"

#include <string>
#include <vector>

namespace headroom {

/// What a model is told besides the text: its languages, in its own codes, and the prefix. An option comes first, then
/// what a trained model was saved with, then what the data's languages suggest.
struct Framing {
    /// A new run takes the data's languages even where the model was saved with others.
    Framing(const ModelSource& source, const Options& options, const TextProfile& texts, bool isNewRun);

    TokenizerSettings languages;
    std::string prefix;
    Options settled; ///< those, as options
    std::vector<Notice> notices;
};

/// The model's generation config. An older Whisper's lacks the ids of its languages and tasks, which its tokenizer has.
ModelConfig withWhispersTables(const ModelSource& source, const Tokenizer& tokenizer);

} // namespace headroom
