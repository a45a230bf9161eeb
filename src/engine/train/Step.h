#pragma once

#include "engine/nn/ParameterStore.h"
#include "engine/tasks/Task.h"
#include "engine/train/AdamW.h"

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace headroom {

/// The most that one micro-batch holds. An example that is too long by itself goes alone.
struct MicroBatchLimit {
    std::int64_t examples = std::numeric_limits<std::int64_t>::max();
    std::int64_t frames = std::numeric_limits<std::int64_t>::max(); ///< or tokens, of the inputs
    std::int64_t targetTokens = std::numeric_limits<std::int64_t>::max();
};

/// One optimizer step, as a transaction. Unless it is committed, the model is left exactly as it was found, so the
/// step can be skipped, stopped or done again.
class Step {
public:
    /// The gradients will be `lossScale` times the true ones.
    explicit Step(const ParameterStore& parameters, double lossScale = 1);
    ~Step();
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;

    /// Adds up the batch's gradients, a micro-batch at a time, and returns its mean loss. `between` is called before
    /// each micro-batch, and may throw. Where `batch` is a rank's part, `pass` gives its place in the whole, and
    /// `wholeCount` the whole's lossCount(); the ranks' gradients and losses then add up to the whole's.
    at::Tensor accumulate(const Task& task, Examples batch, const MicroBatchLimit& limit, Pass pass,
                          const std::function<void()>& between = {}, std::optional<double> wholeCount = {}) const;

    /// `gradientNorm` is the optimizer's own figure.
    void commit(AdamW& optimizer, double learningRate, double gradientNorm);

private:
    const ParameterStore& m_parameters;
    double m_lossScale;
    /// Batch norm's statistics, which the forward pass changes, each with its value beforehand.
    std::vector<std::pair<at::Tensor, at::Tensor>> m_statistics;
};

} // namespace headroom
