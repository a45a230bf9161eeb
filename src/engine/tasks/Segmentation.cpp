#include "engine/tasks/Segmentation.h"

#include "engine/nn/Placement.h"
#include "engine/tasks/Classification.h"
#include "metrics/MaskFile.h"
#include "metrics/SegmentationMetrics.h"

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>

#include <algorithm>

namespace headroom {
namespace {

/// One field of some examples, which are of one size, as [examples, ...shape] on a device.
template <typename Value>
at::Tensor stacked(Examples examples, const std::vector<Value>& (*valuesOf)(const PreparedExample&), Shape shape,
                   at::Device device)
{
    shape.insert(shape.begin(), std::ssize(examples));
    const auto type = at::dtype<Value>();
    if (device.is_meta()) {
        return at::empty(shape, type.device(device)); // a dry run's examples have sizes alone
    }
    const at::Tensor all = at::empty(shape, type);
    auto* next = all.data_ptr<Value>();
    for (const PreparedExample& example : examples) {
        const std::vector<Value>& values = valuesOf(example);
        TORCH_CHECK(std::ssize(values) * std::ssize(examples) == all.numel(), "The examples differ in size.");
        next = std::ranges::copy(values, next).out;
    }
    return sendTo(device, all);
}

at::Tensor truthOf(Examples examples, at::Device device)
{
    const ImageSize size = examples.front().mask.size;
    return stacked<PixelLabel>(
        examples, [](const PreparedExample& each) -> const auto& { return each.mask.labels; },
        {size.height, size.width}, device);
}

/// They cross to the device as bytes, a quarter of their size as floats.
at::Tensor pixelsOf(Examples examples, const ImageRecipe& recipe, at::Device device)
{
    const ImageSize size = examples.front().image.size;
    const auto byChannel = [device](const std::array<double, 3>& values) {
        return sendTo(device, (at::tensor(at::ArrayRef<double>(values)) * 255).to(at::kFloat));
    };
    return stacked<std::uint8_t>(
               examples, [](const PreparedExample& each) -> const auto& { return each.image.rgb; },
               {size.height, size.width, 3}, device)
        .to(at::kFloat)
        .sub_(byChannel(recipe.mean))
        .div_(byChannel(recipe.deviation));
}

class MaskScorer final : public Scorer {
public:
    MaskScorer(const Segmentation& task, const std::filesystem::path& predictions)
        : m_task(task)
        , m_metrics(task.classes(), predictions)
    {
    }

    void add(Examples examples) override
    {
        const Segmentation::Outcome outcome = m_task.segment(examples);
        for (std::size_t index = 0; index < examples.size(); ++index) {
            const PreparedExample& example = examples[index];
            m_metrics.add(example.row, example.id, example.mask, outcome.masks[index]);
            m_pixels += std::ssize(example.mask.labels) - std::ranges::count(example.mask.labels, IgnoredPixel);
        }
        m_examples += std::ssize(examples);
        m_lossSum += outcome.lossSum;
    }

    Evaluation result() override
    {
        if (m_examples > 0 && m_pixels == 0) {
            throw badInput("Every pixel of the validation masks is ignored, so there is nothing to score. Check "
                           "ignore_index and reduce_labels.");
        }
        Evaluation evaluation{.examples = m_examples,
                              .metrics = withLoss(m_metrics.result(), m_lossSum / static_cast<double>(m_pixels))};
        for (const std::optional<double>& iou : m_metrics.iouByClass()) {
            evaluation.iouByClass.emplace_back("", scoreOf(evaluation.metrics, "loss") ? iou : std::nullopt);
        }
        return evaluation;
    }

    Json finishPart() override
    {
        m_metrics.result();
        return {{"loss", m_lossSum}, {"pixels", m_pixels}};
    }

    void merge(const Json& sums, const std::filesystem::path& predictions) override
    {
        const MaskReader part(predictions);
        m_metrics.merge(part);
        m_examples += part.size();
        m_lossSum += sums.at("loss").get<double>();
        m_pixels += sums.at("pixels").get<std::int64_t>();
    }

private:
    const Segmentation& m_task;
    SegmentationMetrics m_metrics;
    std::int64_t m_examples = 0;
    double m_lossSum = 0;
    std::int64_t m_pixels = 0; ///< that are not ignored
};

} // namespace

Segmentation::Segmentation(const Model& model, const ModelRequest& request, std::span<const std::int64_t> counts)
    : m_model(dynamic_cast<const Segmenter&>(model))
    , m_tiles{.classWeights = classWeights(request.options, counts),
              .smoothing = request.options.number("label_smoothing_factor")}
{
}

at::Tensor Segmentation::logits(Examples examples, const Pass& pass) const
{
    return m_model.logits(pixelsOf(examples, m_model.imageRecipe(), m_model.device()), pass);
}

at::Tensor Segmentation::lossSum(Examples examples, const Pass& pass) const
{
    return m_tiles.lossSum(logits(examples, pass), truthOf(examples, m_model.device()));
}

double Segmentation::lossCount(Examples examples) const
{
    double count = 0;
    for (const PreparedExample& example : examples) {
        for (const PixelLabel label : example.mask.labels) {
            count += label == IgnoredPixel ? 0 : m_tiles.classWeights[label];
        }
    }
    return count;
}

std::unique_ptr<Scorer> Segmentation::scorer(const std::filesystem::path& predictions) const
{
    return std::make_unique<MaskScorer>(*this, predictions);
}

Segmentation::Outcome Segmentation::segment(Examples examples) const
{
    const at::NoGradGuard noGradients;
    const at::Device device = m_model.device();
    const at::Tensor coarse = logits(examples, {});
    Outcome outcome;
    std::int64_t pixels = 0;
    for (std::int64_t index = 0; index < std::ssize(examples); ++index) {
        const Mask& truth = examples[index].mask;
        const bool hasTruth = device.is_meta() || !truth.labels.empty();
        const PixelTiles::Verdict verdict = m_tiles.judge(
            coarse[index], truth.size, hasTruth ? truthOf(examples.subspan(index, 1), device)[0] : at::Tensor());
        if (!device.is_meta()) {
            const at::Tensor labels = verdict.labels.cpu();
            const std::span values(labels.data_ptr<PixelLabel>(), labels.numel());
            pixels += truth.size.pixels();
            outcome.counted = countAsPrepared(pixels * std::int64_t{sizeof(PixelLabel)});
            outcome.masks.push_back({.size = truth.size, .labels = {values.begin(), values.end()}});
            outcome.lossSum += verdict.lossSum.item<double>();
        }
    }
    return outcome;
}

} // namespace headroom
