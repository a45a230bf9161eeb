#pragma once

#include "engine/nn/Packed.h"
#include "engine/nn/ParameterStore.h"
#include "engine/nn/Pass.h"

#include <cstdint>
#include <span>

namespace headroom {

/// A step divides the sums of its micro-batches by the total of their counts, so that every token weighs the same.
struct TokenLoss {
    at::Tensor sum;
    std::int64_t count = 0; ///< of target tokens
};

/// Cross-entropy over a vocabulary. Logits exist for one stretch of it at a time, and are made again for the backward
/// pass.
struct VocabularyLoss {
    /// `hidden` is [targets, width], and `projection` [vocabulary, width], which may be an embedding's table too.
    TokenLoss operator()(const at::Tensor& hidden, const Parameter& projection, std::span<const std::int64_t> targets,
                         const Pass& pass) const;

    double smoothing = 0;
    std::int64_t chunkValues = 1 << 22; ///< the most that a chunk's logits, or its weights, may hold
};

/// Connectionist temporal classification, of logits for each frame. Throws BadInput if a clip has too few frames.
TokenLoss ctcLoss(const PackedStates& logits, const PackedTokens& targets, std::int64_t blank);

} // namespace headroom
