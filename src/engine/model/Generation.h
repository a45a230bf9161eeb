#pragma once

#include "engine/model/GenerationSettings.h"
#include "engine/model/SequenceModels.h"

#include <cstdint>
#include <functional>
#include <vector>

namespace headroom {

struct Generated {
    std::vector<std::int64_t> ids; ///< up to and with the end token
    bool hitLimit = false;         ///< it was cut off, and so has no end token
};

/// An output for each encoded source. A source that is done costs nothing further. `between` is called before each
/// step with the number of rows that it will decode, and may throw to stop.
std::vector<Generated> generate(const EncoderDecoder& model, const PackedStates& encoded,
                                const GenerationSettings& settings, at::ScalarType precision = at::kFloat,
                                const std::function<void(std::int64_t rows)>& between = {});

/// In a dry run, makes the tensors that generate() would if every beam ran to the limit, and counts the work of outputs
/// of `usualTokens`.
void rehearseGeneration(const EncoderDecoder& model, const PackedStates& encoded, const GenerationSettings& settings,
                        std::int64_t usualTokens);

/// For each source, the one of `languages` that the model would write first; none if there are none to choose from.
std::vector<std::vector<std::int64_t>> detectLanguages(const EncoderDecoder& model, const PackedStates& encoded,
                                                       const std::vector<std::int64_t>& languages);

/// The likeliest token of each frame, with repeats merged and blanks left out, for each clip.
std::vector<std::vector<std::int64_t>> readCtc(const PackedStates& logits, std::int64_t blank);

} // namespace headroom
