#pragma once

#include "engine/model/Model.h"
#include "engine/nn/DecoderCache.h"
#include "engine/nn/Packed.h"

#include <cstdint>
#include <limits>
#include <span>

namespace headroom {

/// The limit of a model whose positions are computed, and not looked up.
inline constexpr std::int64_t AnyLength = std::numeric_limits<std::int32_t>::max();

/// Where the families and text classification meet.
class TextClassifier : public Model {
public:
    static constexpr HeadKind Kind = HeadKind::TextClassifier;

    virtual std::int64_t maxTokens() const = 0;
    /// [texts, classes], in fp32.
    virtual at::Tensor logits(const PackedTokens& texts, const Pass& pass) const = 0;
};

/// A model that writes tokens, having read a text or a clip. Training and generation need no more than this.
class EncoderDecoder : public Model {
public:
    struct Output {
        const Parameter* projection = nullptr; ///< [vocabulary, width], from what decode() gives to logits
        std::int64_t startToken = 0;
        std::int64_t endToken = 0;
        std::int64_t maxTokens = AnyLength; ///< that the decoder can be given
    };

    virtual Output output() const = 0;

    /// A state in fp32 for each token of `inputs`, which has a sequence for each encoded source. With a cache it has
    /// one for each of the cache's rows instead, and holds only the tokens that are new.
    virtual PackedStates decode(const PackedTokens& inputs, const PackedStates& encoded, const Pass& pass,
                                DecoderCache* cache) const = 0;

    /// A state for each token of the targets, from the start token and the tokens before it.
    PackedStates statesFor(const PackedTokens& targets, const PackedStates& encoded, const Pass& pass) const;
};

class TextToText : public EncoderDecoder {
public:
    static constexpr HeadKind Kind = HeadKind::TextToText;

    virtual PackedStates encode(const PackedTokens& texts, const Pass& pass) const = 0;
};

class SpeechToText : public EncoderDecoder {
public:
    static constexpr HeadKind Kind = HeadKind::SpeechToText;

    /// [frames, mel bins], which every clip's features must have.
    virtual Shape inputShape() const = 0;
    virtual PackedStates encode(std::span<const at::Tensor> features, const Pass& pass) const = 0;
};

/// A model that gives a token, or a blank, for each frame of a clip. The request's `classes` is the size of its
/// vocabulary, or 0 for the config's own.
class CtcTranscriber : public Model {
public:
    static constexpr HeadKind Kind = HeadKind::CtcTranscriber;

    virtual std::int64_t blank() const = 0;
    virtual std::int64_t framesOf(std::int64_t samples) const = 0;
    /// Inputs as the recipe makes them, to [frames, vocabulary] in fp32.
    virtual PackedStates logits(std::span<const at::Tensor> inputs, const Pass& pass) const = 0;
};

} // namespace headroom
