// Whisper: a transcriber of log-mel features of a fixed length, and its encoder alone as a classifier.

#include "engine/families/Fairseq.h"
#include "engine/families/Families.h"
#include "engine/model/SequenceModels.h"
#include "engine/nn/Embedding.h"
#include "engine/nn/Recompute.h"

#include <ATen/ATen.h>
#include <fmt/ranges.h>

namespace headroom {
namespace {

FairseqDefaults defaults()
{
    return {
        .block = {.width = 384, .heads = 6, .innerWidth = 1536, .keyBias = false}, .activation = "gelu", .depth = 4};
}

/// Over three frames at a time, then GELU. [clips, channels, frames] to the same.
class FrameConvolution {
public:
    FrameConvolution(const Scope& scope, std::int64_t inputs, const BlockConfig& block, std::int64_t stride)
        : m_weight(&scope.declare("weight", {block.width, inputs, 3}, block.init))
        , m_bias(&scope.declare("bias", {block.width}, {}, Parameter::Role::Offset))
        , m_stride(stride)
    {
    }

    at::Tensor operator()(const at::Tensor& frames, const Pass& pass) const
    {
        return at::gelu(at::conv1d(pass.lower(frames), pass.lower(m_weight->value), pass.lower(m_bias->value), m_stride,
                                   /*padding=*/1));
    }

private:
    const Parameter* m_weight;
    const Parameter* m_bias;
    std::int64_t m_stride;
};

class WhisperEncoder {
public:
    WhisperEncoder(const Scope& scope, const ModelRequest& request)
        : m_stack(fairseqHalf(scope, request.config, defaults()))
        , m_melBins(request.config.size("num_mel_bins", 80))
        , m_first(scope / "conv1", m_melBins, block(), /*stride=*/1)
        , m_second(scope / "conv2", block().width, block(), /*stride=*/2)
        , m_positions(&scope.frozen(true).declare("embed_positions.weight",
                                                  {request.config.size("max_source_positions", 1500), block().width},
                                                  {.kind = Init::Kind::Sinusoids}))
        , m_preprocessor({{"feature_extractor_type", "WhisperFeatureExtractor"}, {"feature_size", m_melBins}})
    {
        m_preprocessor.update(request.preprocessor.json());
    }

    const Transformer& stack() const { return m_stack; }
    const BlockConfig& block() const { return m_stack.config(); }
    const Json& preprocessor() const { return m_preprocessor; }
    Shape inputShape() const { return {2 * m_positions->shape[0], m_melBins}; }

    PackedStates operator()(std::span<const at::Tensor> features, const Pass& pass) const
    {
        for (const at::Tensor& clip : features) {
            if (clip.sizes() != inputShape()) {
                throw badInput("This Whisper takes features of the shape {}, but was given {}.", inputShape(),
                               clip.sizes().vec());
            }
        }
        const auto convolve = [this](const at::Tensor& clips, const Pass& current) {
            return m_second(m_first(clips.transpose(1, 2), current), current).transpose(1, 2).contiguous();
        };
        const at::Tensor frames = runSegment(convolve, at::stack({features.data(), features.size()}), pass);
        return m_stack((frames + m_positions->value).flatten(0, 1),
                       {.lengths = std::vector(features.size(), frames.size(1))}, pass);
    }

private:
    Transformer m_stack;
    std::int64_t m_melBins;
    FrameConvolution m_first;
    FrameConvolution m_second;
    const Parameter* m_positions;
    Json m_preprocessor;
};

class WhisperTranscriber final : public SpeechToText {
public:
    explicit WhisperTranscriber(const ModelRequest& request)
        : m_encoder(root() / "model.encoder", request)
        , m_decoder(fairseqHalf(root() / "model.decoder", request.config, defaults(), &m_encoder.stack()))
        , m_tokens(table("embed_tokens", request.config.size("vocab_size", 51'865)))
        , m_positions(table("embed_positions", request.config.size("max_target_positions", 448)))
        , m_output{.projection = &m_tokens.table(),
                   .startToken = request.config.size("decoder_start_token_id", 50'257, 0),
                   .endToken = request.config.size("eos_token_id", 50'256, 0),
                   .maxTokens = m_positions.rows()}
    {
        request.config.requireFlag("tie_word_embeddings", true);
    }

    Output output() const override { return m_output; }
    Shape inputShape() const override { return m_encoder.inputShape(); }

    PackedStates encode(std::span<const at::Tensor> features, const Pass& pass) const override
    {
        return m_encoder(features, pass);
    }

    PackedStates decode(const PackedTokens& inputs, const PackedStates& encoded, const Pass& pass,
                        DecoderCache* cache) const override
    {
        return m_decoder(m_tokens(inputs.ids) + m_positions(inputs.positions(positionOf(cache))),
                         {.lengths = inputs.lengths, .encoded = encoded, .cache = cache}, pass);
    }

    ModelDescription describe() const override
    {
        return {.architecture = "WhisperForConditionalGeneration", .preprocessor = m_encoder.preprocessor()};
    }

private:
    Embedding table(std::string_view name, std::int64_t rows)
    {
        return {root() / "model.decoder" / name, rows, m_encoder.block().width, m_encoder.block().init};
    }

    WhisperEncoder m_encoder;
    Transformer m_decoder;
    Embedding m_tokens;
    Embedding m_positions;
    Output m_output;
};

class WhisperClassifier final : public AudioClassifier {
public:
    explicit WhisperClassifier(const ModelRequest& request)
        : m_encoder(root() / "encoder", request)
        , m_head(root(), request, m_encoder.block().width, m_encoder.block().init)
    {
        request.config.requireFlag("use_weighted_layer_sum", false);
    }

    at::Tensor pool(std::span<const at::Tensor> inputs, const Pass& pass) const override
    {
        return m_encoder(inputs, pass).means();
    }

    std::int64_t pooledWidth() const override { return m_encoder.block().width; }
    at::Tensor head(const at::Tensor& pooled) const override { return m_head(pooled); }

    ModelDescription describe() const override
    {
        return {.architecture = "WhisperForAudioClassification", .preprocessor = m_encoder.preprocessor()};
    }

private:
    WhisperEncoder m_encoder;
    ProjectedHead m_head;
};

} // namespace

Family whisperFamily()
{
    return {.modelType = "whisper",
            .kind = "whisper",
            .title = "Whisper",
            .backbone = "model",
            .spellings = {{"proj_out.", "model.decoder.embed_tokens."}},
            .heads = {headOf<WhisperTranscriber>(), headOf<WhisperClassifier>()}};
}

} // namespace headroom
