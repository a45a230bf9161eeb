#include "engine/nn/PixelTiles.h"

#include "core/Units.h"
#include "engine/nn/Placement.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>

// A tile is [rows, classes, width]. With the classes in the middle, sums over them run along whole rows of pixels, and
// are as quick for two classes as for a hundred.

namespace headroom {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Some rows of the enlargement.
class Band {
public:
    Band(const at::Tensor& coarse, ImageSize size, std::int64_t first, std::int64_t rows)
        : m_first(first)
        , m_rows(std::min(rows, size.height - first))
        , m_width(size.width)
    {
        // In floats, and in this order, as libtorch's own enlargement has it.
        const std::int64_t last = coarse.size(0) - 1;
        const float scale = static_cast<float>(coarse.size(0)) / static_cast<float>(size.height);
        const auto placeOf = [scale](std::int64_t row) {
            return std::max((scale * (static_cast<float>(row) + 0.5F)) - 0.5F, 0.0F);
        };
        const auto above = [&](std::int64_t row) { return std::min(static_cast<std::int64_t>(placeOf(row)), last); };
        m_top = above(first);
        m_sources = std::min(above(first + m_rows - 1) + 1, last) + 1 - m_top;

        std::vector<float> shares(m_rows * m_sources);
        for (std::int64_t row = 0; row < m_rows; ++row) {
            const std::int64_t upper = above(first + row);
            const float ofLower = placeOf(first + row) - static_cast<float>(upper);
            shares[(row * m_sources) + upper - m_top] += 1 - ofLower;
            shares[(row * m_sources) + std::min(upper + 1, last) - m_top] += ofLower;
        }
        m_shares = sendTo(coarse.device(), at::tensor(shares).view({m_rows, m_sources}));
    }

    /// Of [height, width]: its rows, as [rows, 1, width].
    at::Tensor rowsOf(const at::Tensor& mask) const { return mask.narrow(0, m_first, m_rows).unsqueeze(1); }

    /// From [rows, columns, classes].
    at::Tensor enlarge(const at::Tensor& coarse) const
    {
        const at::Tensor wide = at::upsample_linear1d(sourcesOf(coarse).contiguous(), m_width, /*align_corners=*/false);
        return m_shares.mm(wide.flatten(1)).view({m_rows, -1, m_width});
    }

    /// The other way: adds what a tile's gradient means for the coarse logits.
    void addGradient(const at::Tensor& tile, const at::Tensor& ofCoarse) const
    {
        const at::Tensor sources = sourcesOf(ofCoarse);
        const at::Tensor wide = m_shares.t().mm(tile.flatten(1)).view({m_sources, -1, m_width});
        sources.add_(at::upsample_linear1d_backward(wide, m_width, sources.sizes(), /*align_corners=*/false));
    }

private:
    at::Tensor sourcesOf(const at::Tensor& coarse) const { return coarse.narrow(0, m_top, m_sources).transpose(1, 2); }

    std::int64_t m_first;
    std::int64_t m_rows;
    std::int64_t m_width;
    std::int64_t m_top = 0; ///< the first of the coarse rows that it is made from
    std::int64_t m_sources = 0;
    at::Tensor m_shares; ///< [rows, sources]
};

/// Calls `visit` with each band of one image, from the top.
void forEachBand(const at::Tensor& coarse, ImageSize size, std::int64_t tileValues,
                 const std::function<void(const Band&)>& visit)
{
    // A mask that is smaller than the grid takes more rows than it gives.
    const std::int64_t rowValues = coarse.size(2) * std::max<std::int64_t>(size.width, coarse.size(1));
    const std::int64_t rows =
        std::max<std::int64_t>(tileValues / (rowValues * divideUp(coarse.size(0), size.height)), 1);
    for (std::int64_t first = 0; first < size.height; first += rows) {
        visit(Band(coarse, size, first, rows));
    }
}

/// A pixel's target has a weight on its own class, and with smoothing a little on every class.
struct TargetWeights {
    TargetWeights(const PixelTiles& settings, at::Device device)
    {
        const at::Tensor weights = at::tensor(settings.classWeights).to(at::kFloat);
        own = sendTo(device, weights * (1 - settings.smoothing));
        if (settings.smoothing > 0) {
            spread =
                sendTo(device, weights * (settings.smoothing / static_cast<double>(weights.size(0)))).view({1, -1, 1});
        }
    }

    at::Tensor own;    ///< [classes]
    at::Tensor spread; ///< [1, classes, 1]; undefined without smoothing
};

/// Works in place on one tile, which goes from logits to exponentials, and then to a gradient or to labels.
class Softmax {
public:
    /// `truth` is [rows, 1, width], or undefined.
    Softmax(at::Tensor logits, const at::Tensor& truth, const TargetWeights& weights)
        : m_tile(std::move(logits))
        , m_spread(weights.spread)
    {
        m_tile.sub_(m_tile.amax(1, /*keepdim=*/true));
        if (!truth.defined()) {
            m_tile.exp_();
            return;
        }
        m_counts = truth.ge(0).to(at::kFloat);
        m_labels = truth.clamp_min(0).to(at::kLong);
        m_own = weights.own.index_select(0, m_labels.flatten()).view(truth.sizes()) * m_counts;
        m_whole = m_own;
        at::Tensor wanted = m_tile.gather(1, m_labels) * m_own;
        if (m_spread.defined()) {
            m_whole = m_own + (m_counts * m_spread.sum());
            wanted = wanted + ((m_tile * m_spread).sum(1, /*keepdim=*/true) * m_counts);
        }
        m_total = m_tile.exp_().sum(1, /*keepdim=*/true);
        m_loss = ((m_total.log() * m_whole) - wanted).sum(at::kDouble);
    }

    const at::Tensor& lossSum() const { return m_loss; }

    /// Of that sum.
    at::Tensor gradient() &&
    {
        m_tile.mul_(m_whole / m_total).scatter_add_(1, m_labels, m_own * -1);
        return m_spread.defined() ? m_tile.addcmul_(m_spread, m_counts, -1) : m_tile;
    }

    /// [rows, 1, width]. Only the greatest logit's exponential is 1, so rounding down marks it. That takes a fraction
    /// of the time of argmax, which the CPU does not vectorize. `countdown` is [1, classes, 1], from `classes` down
    /// to 1.
    at::Tensor labels(const at::Tensor& countdown) &&
    {
        const auto classes = static_cast<double>(countdown.numel());
        return m_tile.floor_().mul_(countdown).amax(1, /*keepdim=*/true).mul_(-1).add_(classes);
    }

private:
    at::Tensor m_tile;
    at::Tensor m_spread;
    // Each is [rows, 1, width].
    at::Tensor m_counts; ///< 1, or 0 for an ignored pixel
    at::Tensor m_labels;
    at::Tensor m_own;   ///< the target's weight on that label
    at::Tensor m_whole; ///< and on all classes
    at::Tensor m_total; ///< of the exponentials
    at::Tensor m_loss;
};

/// The gradient is found along with the loss, while each tile is at hand.
struct TiledCrossEntropy : torch::autograd::Function<TiledCrossEntropy> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& logits, const at::Tensor& truth,
                              const PixelTiles* settings)
    {
        const ImageSize size{.width = static_cast<int>(truth.size(2)), .height = static_cast<int>(truth.size(1))};
        const TargetWeights weights(*settings, logits.device());
        const at::Tensor gradient = at::zeros(logits.sizes(), logits.options());
        const at::Tensor sum = at::zeros({}, logits.options().dtype(at::kDouble));
        for (std::int64_t image = 0; image < logits.size(0); ++image) {
            forEachBand(logits[image], size, settings->tileValues, [&](const Band& band) {
                Softmax softmax(band.enlarge(logits[image]), band.rowsOf(truth[image]), weights);
                sum.add_(softmax.lossSum());
                band.addGradient(std::move(softmax).gradient(), gradient[image]);
            });
        }
        context->save_for_backward({gradient});
        return sum.to(at::kFloat);
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        return {context->get_saved_variables().front() * gradients.front(), {}, {}};
    }
};

} // namespace

at::Tensor PixelTiles::lossSum(const at::Tensor& logits, const at::Tensor& truth) const
{
    return TiledCrossEntropy::apply(logits, truth, this);
}

PixelTiles::Verdict PixelTiles::judge(const at::Tensor& logits, ImageSize size, const at::Tensor& truth) const
{
    const std::int64_t classes = logits.size(2);
    const TargetWeights weights({.classWeights = std::vector(classes, 1.0)}, logits.device());
    const at::Tensor countdown = sendTo(logits.device(), at::arange(classes, 0, -1, at::kFloat).view({1, -1, 1}));
    Verdict verdict{.labels = at::empty({size.height, size.width}, logits.options().dtype(at::kShort)),
                    .lossSum = at::zeros({}, logits.options().dtype(at::kDouble))};
    forEachBand(logits, size, tileValues, [&](const Band& band) {
        Softmax softmax(band.enlarge(logits), truth.defined() ? band.rowsOf(truth) : truth, weights);
        if (truth.defined()) {
            verdict.lossSum.add_(softmax.lossSum());
        }
        band.rowsOf(verdict.labels).copy_(std::move(softmax).labels(countdown));
    });
    verdict.labels.clamp_(0, classes - 1); // whatever logits that were not finite came to
    return verdict;
}

} // namespace headroom
