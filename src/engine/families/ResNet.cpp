// Transformers' image ResNets, looking at a log-mel picture with frequency as its height.

#include "engine/families/Families.h"
#include "engine/nn/BlockStack.h"
#include "engine/nn/Recompute.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace headroom {
namespace {

constexpr double LongestUnaskedSeconds = 10;

AudioRecipe recipeFor(const ModelRequest& request)
{
    // An image model's file has none of these keys; one that Headroom saved has all.
    const ModelConfig& saved = request.preprocessor;
    const Options& options = request.options;
    const std::int64_t savedRate = saved.size("sampling_rate", 16'000, 1000);
    const std::int64_t rate = options.optionalInteger("sample_rate").value_or(savedRate);
    const double nyquist = static_cast<double>(rate) / 2;
    // About 30 ms, but shorter at ultrasonic rates, where the calls are too.
    const auto window = static_cast<int>(std::clamp(std::bit_ceil(static_cast<unsigned>(rate / 40)), 256U, 2048U));

    AudioRecipe recipe{.kind = AudioRecipe::Kind::LogMel,
                       .sampleRate = static_cast<int>(rate),
                       .melBins = static_cast<int>(saved.size("n_mels", 64)),
                       .windowSamples = window,
                       .hopSamples = window * 5 / 16,
                       .minFrequency = options.optionalNumber("min_frequency").value_or(saved.number("f_min", 20)),
                       .maxFrequency = options.optionalNumber("max_frequency")
                                           .value_or(rate == savedRate ? saved.number("f_max", nyquist) : nyquist),
                       .mean = saved.number("log_mean", -5),
                       .deviation = saved.positive("log_std", 5)};
    if (recipe.minFrequency >= recipe.maxFrequency || recipe.maxFrequency > nyquist) {
        throw badInput(
            "The band from min_frequency to max_frequency is {} to {} Hz. It must rise, and at a sample_rate "
            "of {} Hz end by {} Hz.",
            recipe.minFrequency, recipe.maxFrequency, rate, nyquist);
    }

    const double followed = request.clipSeconds ? std::min(*request.clipSeconds, LongestUnaskedSeconds)
                                                : saved.number("max_seconds", LongestUnaskedSeconds);
    const double seconds = options.optionalNumber("max_seconds").value_or(followed);
    recipe.maxSamples = std::max<std::int64_t>(std::llround(seconds * recipe.sampleRate), window);
    recipe.frames = 1 + (recipe.maxSamples / recipe.hopSamples);
    return recipe;
}

struct ConvShape {
    std::int64_t inputs = 0;
    std::int64_t outputs = 0;
    std::int64_t kernel = 1;
    std::int64_t stride = 1;
    Activation activation = Activation::None;
};

/// A convolution, batch norm and an activation.
class ConvUnit {
public:
    ConvUnit(const Scope& scope, const ConvShape& shape)
        : m_shape(shape)
        , m_weight(&scope.declare(
              "convolution.weight", {shape.outputs, shape.inputs, shape.kernel, shape.kernel},
              Init::normal(std::sqrt(2 / static_cast<double>(shape.outputs * shape.kernel * shape.kernel)))))
        , m_norm(scope / "normalization", shape.outputs)
    {
    }

    at::Tensor operator()(const at::Tensor& input, const Pass& pass) const
    {
        const at::Tensor output = at::conv2d(pass.lower(input), pass.lower(m_weight->value), std::nullopt,
                                             m_shape.stride, m_shape.kernel / 2);
        return activate(m_norm(output, pass), m_shape.activation);
    }

private:
    ConvShape m_shape;
    const Parameter* m_weight;
    BatchNorm m_norm;
};

/// The convolutions on the branch of a block that has the given shape as a whole.
std::vector<ConvShape> branchOf(const ModelConfig& config, const ConvShape& block)
{
    const auto [inputs, outputs, kernel, stride, activation] = block;
    constexpr Activation Inner = Activation::Relu; // whatever `hidden_act` says, as in Transformers
    if (config.choice("layer_type", {"bottleneck", "basic"}) == "basic") {
        return {{.inputs = inputs, .outputs = outputs, .kernel = 3, .stride = stride, .activation = Inner},
                {.inputs = outputs, .outputs = outputs, .kernel = 3}};
    }
    const std::int64_t narrow = std::max<std::int64_t>(outputs / 4, 1);
    const bool stridesFirst = config.flag("downsample_in_bottleneck", false);
    return {
        {.inputs = inputs, .outputs = narrow, .stride = stridesFirst ? stride : 1, .activation = Inner},
        {.inputs = narrow, .outputs = narrow, .kernel = 3, .stride = stridesFirst ? 1 : stride, .activation = Inner},
        {.inputs = narrow, .outputs = outputs}};
}

class ResidualBlock final : public Block {
public:
    ResidualBlock(const Scope& scope, const ModelConfig& config, const ConvShape& shape)
        : m_activation(shape.activation)
    {
        if (shape.inputs != shape.outputs || shape.stride != 1) {
            m_shortcut.emplace(scope / "shortcut",
                               ConvShape{.inputs = shape.inputs, .outputs = shape.outputs, .stride = shape.stride});
        }
        for (const ConvShape& unit : branchOf(config, shape)) {
            m_branch.emplace_back(scope / "layer" / std::ssize(m_branch), unit);
        }
    }

    at::Tensor forward(const at::Tensor& input, const BlockContext& /*context*/, const Pass& pass) const override
    {
        at::Tensor hidden = input;
        for (const ConvUnit& unit : m_branch) {
            hidden = unit(hidden, pass);
        }
        return activate(hidden + (m_shortcut ? (*m_shortcut)(input, pass) : input), m_activation);
    }

private:
    std::optional<ConvUnit> m_shortcut;
    std::vector<ConvUnit> m_branch;
    Activation m_activation;
};

class ResNetClassifier final : public AudioClassifier {
public:
    explicit ResNetClassifier(const ModelRequest& request)
        : m_recipe(recipeFor(request))
        , m_widths(request.config.sizes("hidden_sizes", {256, 512, 1024, 2048}))
        , m_stemShape{.inputs = request.config.size("num_channels", 3),
                      .outputs = request.config.size("embedding_size", 64),
                      .kernel = 7,
                      .stride = 2,
                      .activation = request.config.activation("hidden_act", "relu")}
        , m_stem(root() / "resnet.embedder.embedder", m_stemShape)
        , m_classifier(root().as(Parameter::Part::Classes) / "classifier.1", m_widths.back(), request.classes,
                       Init::uniform(1 / std::sqrt(static_cast<double>(m_widths.back()))))
    {
        addStages(request.config);
    }

    const AudioRecipe& recipe() const override { return m_recipe; }
    std::int64_t pooledWidth() const override { return m_widths.back(); }
    at::Tensor head(const at::Tensor& pooled) const override { return m_classifier(pooled); }

    at::Tensor pool(std::span<const at::Tensor> inputs, const Pass& pass) const override
    {
        // Laid out with the channels last, which the convolutions then keep, and run faster on.
        const at::Tensor pictures = at::stack({inputs.data(), inputs.size()})
                                        .transpose(1, 2)
                                        .unsqueeze(3)
                                        .repeat({1, 1, 1, m_stemShape.inputs})
                                        .permute({0, 3, 1, 2});
        const auto stem = [this](const at::Tensor& input, const Pass& current) {
            return at::max_pool2d(m_stem(input, current), /*kernel_size=*/3, /*stride=*/2, /*padding=*/1);
        };
        const at::Tensor hidden = m_blocks(runSegment(stem, pictures, pass), {}, pass);
        return at::adaptive_avg_pool2d(hidden.to(at::kFloat), {1, 1}).flatten(1);
    }

    ModelDescription describe() const override
    {
        return {.architecture = "ResNetForImageClassification",
                .preprocessor = {{"sampling_rate", m_recipe.sampleRate},
                                 {"max_seconds", m_recipe.maxSeconds()},
                                 {"n_fft", m_recipe.windowSamples},
                                 {"hop_length", m_recipe.hopSamples},
                                 {"n_mels", m_recipe.melBins},
                                 {"f_min", m_recipe.minFrequency},
                                 {"f_max", m_recipe.maxFrequency},
                                 {"log_mean", m_recipe.mean},
                                 {"log_std", m_recipe.deviation}},
                .usage = usage()};
    }

private:
    void addStages(const ModelConfig& config)
    {
        const std::vector<std::int64_t> depths = config.depths("depths", {3, 4, 6, 3});
        if (depths.size() != m_widths.size()) {
            throw config.wrongValue("depths", "as long as hidden_sizes");
        }
        ConvShape shape = m_stemShape;
        for (std::int64_t stage = 0; stage < std::ssize(depths); ++stage) {
            const bool halves = stage > 0 || config.flag("downsample_in_first_stage", false);
            for (std::int64_t layer = 0; layer < depths[stage]; ++layer) {
                shape.inputs = std::exchange(shape.outputs, m_widths[stage]);
                shape.stride = layer == 0 && halves ? 2 : 1;
                const Scope scope = root() / "resnet.encoder.stages" / stage / "layers" / layer;
                m_blocks.add(std::make_unique<ResidualBlock>(scope, config, shape));
            }
        }
    }

    std::string usage() const
    {
        return fmt::format(R"(from torchaudio.transforms import MelSpectrogram
from transformers import AutoModelForImageClassification

model = AutoModelForImageClassification.from_pretrained(folder)

def logits_of(window):
    padded = torch.nn.functional.pad(torch.from_numpy(window), (0, {} - len(window)))
    mel = MelSpectrogram({}, n_fft={}, hop_length={}, n_mels={}, f_min={}, f_max={})(padded)
    picture = ((mel + 1e-6).log() - ({})) / {}
    return model(picture.expand(1, {}, -1, -1)).logits
)",
                           m_recipe.maxSamples, m_recipe.sampleRate, m_recipe.windowSamples, m_recipe.hopSamples,
                           m_recipe.melBins, m_recipe.minFrequency, m_recipe.maxFrequency, m_recipe.mean,
                           m_recipe.deviation, m_stemShape.inputs);
    }

    AudioRecipe m_recipe;
    std::vector<std::int64_t> m_widths;
    ConvShape m_stemShape;
    ConvUnit m_stem;
    BlockStack m_blocks;
    Linear m_classifier;
};

} // namespace

Family resNetFamily()
{
    return {.modelType = "resnet",
            .kind = "resnet",
            .title = "ResNet",
            .backbone = "resnet",
            .heads = {headOf<ResNetClassifier>()}};
}

} // namespace headroom
