#pragma once

#include "core/Job.h"
#include "core/Texts.h"
#include "text/Tokenizer.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace headroom {

/// A CTC vocabulary that can spell the training transcripts.
struct NewAlphabet {
    std::shared_ptr<const Tokenizer> tokenizer;
    /// The new id and the old of each token whose weights still serve. Empty if the data is in another script.
    std::vector<std::pair<std::int64_t, std::int64_t>> keptRows;
    Notice notice;
};

/// Nothing if `own` can spell them already. It may be null. If `normalized`, case and punctuation need no tokens.
std::optional<NewAlphabet> alphabetFor(const TextProfile& texts, const Tokenizer* own, bool normalized, const Job& job);

} // namespace headroom
