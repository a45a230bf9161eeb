// M2M100, which is NLLB's network too: a translator with one table of tokens for both halves and the output.

#include "engine/families/Fairseq.h"
#include "engine/families/Families.h"
#include "engine/model/SequenceModels.h"
#include "engine/nn/Embedding.h"
#include "engine/nn/Placement.h"

#include <ATen/ATen.h>

#include <cmath>

namespace headroom {
namespace {

FairseqDefaults defaults()
{
    return {.block = {.width = 1024, .heads = 16, .innerWidth = 4096, .attentionDropout = 0.1, .branchDropout = 0.1},
            .activation = "relu",
            .depth = 12,
            .layerDrop = 0.05};
}

class M2m100 final : public TextToText {
public:
    explicit M2m100(const ModelRequest& request)
        : m_encoder(fairseqHalf(root() / "model.encoder", request.config, defaults()))
        , m_decoder(fairseqHalf(root() / "model.decoder", request.config, defaults(), &m_encoder))
        , m_tokens(root() / "model.shared", request.config.size("vocab_size", 128'112), width(),
                   m_encoder.config().init)
        , m_tokenScale(request.config.flag("scale_embedding", true) ? std::sqrt(width()) : 1)
        , m_firstPosition(request.config.size("pad_token_id", 1, 0) + 1)
        , m_output{.projection = &m_tokens.table(),
                   .startToken = request.config.size("decoder_start_token_id", 2, 0),
                   .endToken = request.config.size("eos_token_id", 2, 0)}
    {
        request.config.requireFlag("tie_word_embeddings", true);
    }

    Output output() const override { return m_output; }

    PackedStates encode(const PackedTokens& texts, const Pass& pass) const override
    {
        texts.checkLengths(AnyLength);
        return m_encoder(embed(texts, 0), {.lengths = texts.lengths}, pass);
    }

    PackedStates decode(const PackedTokens& inputs, const PackedStates& encoded, const Pass& pass,
                        DecoderCache* cache) const override
    {
        return m_decoder(embed(inputs, positionOf(cache)),
                         {.lengths = inputs.lengths, .encoded = encoded, .cache = cache}, pass);
    }

    ModelDescription describe() const override { return {.architecture = "M2M100ForConditionalGeneration"}; }

private:
    std::int64_t width() const { return m_encoder.config().width; }

    at::Tensor embed(const PackedTokens& tokens, std::int64_t position) const
    {
        const at::Tensor positions = sinusoids(tokens.positions(m_firstPosition + position), width());
        return at::add(sendTo(device(), positions), m_tokens(tokens.ids), m_tokenScale);
    }

    Transformer m_encoder;
    Transformer m_decoder;
    Embedding m_tokens;
    double m_tokenScale;
    std::int64_t m_firstPosition;
    Output m_output;
};

} // namespace

Family m2m100Family()
{
    return {.modelType = "m2m_100",
            .kind = "m2m100",
            .title = "M2M100",
            .backbone = "model",
            // A file may hold the one table under any of its four names.
            .spellings = {{"encoder.embed_tokens.", "shared."},
                          {"decoder.embed_tokens.", "shared."},
                          {"lm_head.", "model.shared."}},
            .heads = {headOf<M2m100>()}};
}

} // namespace headroom
