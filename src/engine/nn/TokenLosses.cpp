#include "engine/nn/TokenLosses.h"

#include "core/Error.h"
#include "data/TextInputs.h"
#include "engine/nn/Embedding.h"
#include "engine/nn/Products.h"

#include <ATen/ATen.h>
#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>
#include <limits>

namespace headroom {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// One stretch of the vocabulary.
struct Chunk {
    /// `hidden` is already in the precision to compute in, and `targets` is [rows, 1].
    Chunk(const at::Tensor& hidden, const at::Tensor& table, const at::Tensor& targets, std::int64_t first,
          std::int64_t size)
        : weights(table.slice(0, first, first + size).to(hidden.scalar_type()))
        , logits(product(hidden, weights.t()).to(at::kFloat))
        , columns((targets - first).clamp(0, weights.size(0) - 1))
        , holdsTarget((targets - first).eq(columns).to(at::kFloat))
    {
    }

    at::Tensor weights;     ///< [size, width]
    at::Tensor logits;      ///< [rows, size]
    at::Tensor columns;     ///< [rows, 1]: the target's, or any where it lies in another chunk
    at::Tensor holdsTarget; ///< [rows, 1]: 1 or 0
};

struct ChunkedCrossEntropy : torch::autograd::Function<ChunkedCrossEntropy> {
    static at::Tensor forward(AutogradContext* context, const at::Tensor& hidden, const at::Tensor& table,
                              const at::Tensor& targets, double smoothing, std::int64_t size)
    {
        const double spread = smoothing / static_cast<double>(table.size(0));
        const auto floats = hidden.options().dtype(at::kFloat);
        at::Tensor logTotal = at::full(targets.sizes(), -std::numeric_limits<float>::infinity(), floats);
        const at::Tensor wanted = at::zeros(targets.sizes(), floats); // the logits' mean under the smoothed target
        for (std::int64_t first = 0; first < table.size(0); first += size) {
            const Chunk chunk(hidden, table, targets, first, size);
            wanted.add_(chunk.logits.gather(1, chunk.columns) * chunk.holdsTarget, 1 - smoothing);
            if (smoothing > 0) {
                wanted.add_(chunk.logits.sum(1, /*keepdim=*/true), spread);
            }
            const at::Tensor peak = chunk.logits.amax(1, /*keepdim=*/true);
            logTotal = at::logaddexp(logTotal, peak + chunk.logits.sub_(peak).exp_().sum(1, /*keepdim=*/true).log());
        }
        context->save_for_backward({hidden, table, targets, logTotal});
        context->saved_data["smoothing"] = smoothing;
        context->saved_data["size"] = size;
        return (logTotal - wanted).sum();
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients)
    {
        const variable_list saved = context->get_saved_variables();
        const auto& [hidden, table, targets, logTotal] = std::tie(saved[0], saved[1], saved[2], saved[3]);
        const double smoothing = context->saved_data["smoothing"].toDouble();
        const std::int64_t size = context->saved_data["size"].toInt();

        const at::Tensor ofTable = table.requires_grad() ? gradientToAddTo(table) : at::Tensor();
        const at::Tensor ofHidden = at::zeros(hidden.sizes(), logTotal.options());
        for (std::int64_t first = 0; first < table.size(0); first += size) {
            const Chunk chunk(hidden, table, targets, first, size);
            // The softmax, less the smoothed target.
            chunk.logits.sub_(logTotal).exp_().sub_(smoothing / static_cast<double>(table.size(0)));
            chunk.logits.scatter_add_(1, chunk.columns, chunk.holdsTarget * (smoothing - 1));
            const at::Tensor ofLogits = chunk.logits.mul_(gradients.front()).to(hidden.scalar_type());
            ofHidden.add_(product(ofLogits, chunk.weights));
            if (ofTable.defined()) {
                ofTable.slice(0, first, first + size).add_(product(ofLogits.t(), hidden));
            }
        }
        return {ofHidden, {}, {}, {}, {}};
    }
};

void checkSpellable(std::span<const std::int64_t> target, std::int64_t frames, std::int64_t tokens, std::int64_t blank)
{
    for (const std::int64_t id : target) {
        if (id < 0 || id >= tokens || id == blank) {
            throw badInput("A transcript should hold ids from 0 to {} other than the blank, {}, but holds {}.",
                           tokens - 1, blank, id);
        }
    }
    if (const std::int64_t needed = ctcFramesNeeded(target); frames < needed) {
        throw badInput("A clip of {} frames is too short for its transcript, which needs {}.", frames, needed);
    }
}

} // namespace

TokenLoss VocabularyLoss::operator()(const at::Tensor& hidden, const Parameter& projection,
                                     std::span<const std::int64_t> targets, const Pass& pass) const
{
    checkRows(projection, targets);
    const std::int64_t size = std::max<std::int64_t>(chunkValues / std::max(hidden.size(0), hidden.size(1)), 1);
    return {.sum = ChunkedCrossEntropy::apply(pass.lower(hidden), projection.value,
                                              indexTensor(targets, hidden.device()).unsqueeze(1), smoothing, size),
            .count = std::ssize(targets)};
}

TokenLoss ctcLoss(const PackedStates& logits, const PackedTokens& targets, std::int64_t blank)
{
    const auto sequences = targets.sequences();
    for (std::size_t index = 0; index < sequences.size(); ++index) {
        checkSpellable(sequences[index], logits.lengths.at(index), logits.rows.size(1), blank);
    }
    // The operator takes [frames, clips, tokens], and never reads the padding. ctc_loss might choose cuDNN's instead.
    const at::Tensor padded = at::pad_sequence(logits.rows.log_softmax(1).split_with_sizes(logits.lengths));
    const at::Tensor losses = std::get<0>(at::_ctc_loss(padded, indexTensor(targets.ids, padded.device()),
                                                        at::IntArrayRef(logits.lengths), targets.lengths, blank));
    return {.sum = losses.sum(), .count = std::ssize(targets.ids)};
}

} // namespace headroom
