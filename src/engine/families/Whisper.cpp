// Whisper: a transcriber of log-mel features of a fixed length, and its encoder alone as a classifier.

#include "engine/families/Fairseq.h"
#include "engine/families/Families.h"
#include "engine/model/SequenceModels.h"
#include "engine/nn/Embedding.h"
#include "engine/nn/Recompute.h"
#include "engine/nn/StridedConvolution.h"

#include <ATen/ATen.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace headroom {
namespace {

FairseqDefaults defaults()
{
    return {
        .block = {.width = 384, .heads = 6, .innerWidth = 1536, .keyBias = false}, .activation = "gelu", .depth = 4};
}

constexpr std::int64_t FramesPerPosition = 2;

std::int64_t storedPositions(const ModelConfig& config)
{
    return config.size("max_source_positions", 1500);
}

std::int64_t stepsToHold(std::int64_t samples, std::int64_t step)
{
    return std::max<std::int64_t>(1, (samples + step - 1) / step);
}

/// The length and the bands are the config's, whatever the preprocessor says, since the weights allow no others.
AudioRecipe ownRecipe(const ModelRequest& request)
{
    constexpr std::int64_t UsualHop = 160;
    const ModelConfig& preprocessor = request.preprocessor;
    const std::int64_t rate = preprocessor.size("sampling_rate", 16'000, 16'000);
    const std::int64_t frames = FramesPerPosition * storedPositions(request.config);
    // WhisperFeatureExtractor takes only whole seconds. Where no file names a hop, it is widened to fill them.
    const std::int64_t filled = stepsToHold(frames * UsualHop, rate) * rate;
    const std::int64_t hop = preprocessor.size("hop_length", filled % frames == 0 ? filled / frames : UsualHop);
    return {.kind = AudioRecipe::Kind::WhisperLogMel,
            .sampleRate = static_cast<int>(rate),
            .maxSamples = frames * hop,
            .frames = frames,
            .melBins = static_cast<int>(request.config.size("num_mel_bins", 80)),
            .windowSamples = static_cast<int>(preprocessor.size("n_fft", hop * 5 / 2)),
            .hopSamples = static_cast<int>(hop),
            .maxFrequency = 8000};
}

/// A classifier hears the whole seconds that cover `max_seconds`, or else the data's clips.
AudioRecipe fittedRecipe(const ModelRequest& request)
{
    constexpr double LongestUnaskedSeconds = 30;
    AudioRecipe recipe = ownRecipe(request);
    std::optional<double> seconds = request.options.optionalNumber("max_seconds");
    if (!seconds && request.clipSeconds) {
        seconds = std::min(*request.clipSeconds, std::max(recipe.maxSeconds(), LongestUnaskedSeconds));
    }
    if (seconds) {
        const std::int64_t rate = recipe.sampleRate;
        const std::int64_t step = std::lcm(rate, FramesPerPosition * recipe.hopSamples); // ends on a whole position
        recipe.maxSamples = stepsToHold(std::llround(*seconds * recipe.sampleRate), step) * step;
        recipe.frames = recipe.maxSamples / recipe.hopSamples;
    }
    return recipe;
}

Json preprocessorOf(const AudioRecipe& recipe)
{
    const bool isWholeSeconds = recipe.maxSamples % recipe.sampleRate == 0;
    return {{"feature_extractor_type", "WhisperFeatureExtractor"},
            {"feature_size", recipe.melBins},
            {"sampling_rate", recipe.sampleRate},
            {"n_fft", recipe.windowSamples},
            {"hop_length", recipe.hopSamples},
            {"chunk_length", isWholeSeconds ? Json(recipe.maxSamples / recipe.sampleRate) : Json(recipe.maxSeconds())},
            {"n_samples", recipe.maxSamples},
            {"nb_max_frames", recipe.frames},
            {"padding_value", 0.0},
            {"return_attention_mask", false}};
}

/// Cuts [positions, width] to `count` rows. They are sinusoids that are never trained, so more can be computed.
at::Tensor fitPositions(const at::Tensor& stored, std::int64_t count)
{
    if (count <= stored.size(0)) {
        return stored.slice(0, 0, count).clone();
    }
    std::vector<std::int64_t> further(count - stored.size(0));
    std::iota(further.begin(), further.end(), stored.size(0));
    return at::cat({stored, sinusoids(further, stored.size(1))});
}

/// Over three frames at a time, then GELU. One clip's [frames, channels] to the same.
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
        const at::Tensor padded = at::constant_pad_nd(pass.lower(frames), {0, 0, 1, 1});
        return at::gelu(stridedConvolution(padded, pass.lower(byTaps(m_weight->value)), m_stride) +
                        pass.lower(m_bias->value));
    }

private:
    const Parameter* m_weight;
    const Parameter* m_bias;
    std::int64_t m_stride;
};

class WhisperEncoder {
public:
    WhisperEncoder(const Scope& scope, const ModelRequest& request, const AudioRecipe& recipe)
        : m_stack(fairseqHalf(scope, request.config, defaults()))
        , m_recipe(recipe)
        , m_first(scope / "conv1", recipe.melBins, block(), /*stride=*/1)
        , m_second(scope / "conv2", block().width, block(), FramesPerPosition)
        , m_positions(&scope.frozen(true).declare("embed_positions.weight",
                                                  {recipe.frames / FramesPerPosition, block().width},
                                                  {.kind = Init::Kind::Sinusoids}))
    {
        if (const Shape expected{storedPositions(request.config), block().width}; expected != m_positions->shape) {
            m_positions->adapt = [expected, count = positions()](const at::Tensor& stored) {
                return stored.sizes() == expected ? fitPositions(stored, count) : at::Tensor();
            };
        }
    }

    const Transformer& stack() const { return m_stack; }
    const BlockConfig& block() const { return m_stack.config(); }
    const AudioRecipe& recipe() const { return m_recipe; }
    std::int64_t positions() const { return m_positions->shape[0]; }
    Shape inputShape() const { return {m_recipe.frames, m_recipe.melBins}; }

    PackedStates operator()(std::span<const at::Tensor> features, const Pass& pass) const
    {
        for (const at::Tensor& clip : features) {
            if (clip.sizes() != inputShape()) {
                throw badInput("This Whisper takes features of the shape {}, but was given {}.", inputShape(),
                               clip.sizes().vec());
            }
        }
        const auto convolve = [this](const at::Tensor& clips, const Pass& current) {
            std::vector<at::Tensor> each = clips.unbind();
            for (at::Tensor& clip : each) {
                clip = m_second(m_first(clip, current), current);
            }
            return at::stack(each);
        };
        const at::Tensor frames = runSegment(convolve, at::stack({features.data(), features.size()}), pass);
        return m_stack((frames + m_positions->value).flatten(0, 1),
                       {.lengths = std::vector(features.size(), frames.size(1))}, pass);
    }

private:
    Transformer m_stack;
    AudioRecipe m_recipe;
    FrameConvolution m_first;
    FrameConvolution m_second;
    Parameter* m_positions;
};

class WhisperTranscriber final : public SpeechToText {
public:
    explicit WhisperTranscriber(const ModelRequest& request)
        : m_encoder(root() / "model.encoder", request, ownRecipe(request))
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

    const AudioRecipe& recipe() const override { return m_encoder.recipe(); }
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
        return {.architecture = "WhisperForConditionalGeneration", .preprocessor = preprocessorOf(recipe())};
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
        : m_encoder(root() / "encoder", request, fittedRecipe(request))
        , m_head(root(), request, m_encoder.block().width, m_encoder.block().init)
    {
        request.config.requireFlag("use_weighted_layer_sum", false);
    }

    at::Tensor pool(std::span<const at::Tensor> inputs, const Pass& pass) const override
    {
        return m_encoder(inputs, pass).means();
    }

    const AudioRecipe& recipe() const override { return m_encoder.recipe(); }
    std::int64_t pooledWidth() const override { return m_encoder.block().width; }
    at::Tensor head(const at::Tensor& pooled) const override { return m_head(pooled); }

    ModelDescription describe() const override
    {
        return {.architecture = "WhisperForAudioClassification",
                .configChanges = {{"max_source_positions", m_encoder.positions()}},
                .preprocessor = preprocessorOf(recipe()),
                .usage = autoClassUsage(recipe())};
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
