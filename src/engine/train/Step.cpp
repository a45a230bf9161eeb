#include "engine/train/Step.h"

#include <ATen/ATen.h>

#include <algorithm>

namespace headroom {
namespace {

Examples firstMicroBatch(Examples examples, const MicroBatchLimit& limit)
{
    std::int64_t count = 0;
    std::int64_t frames = 0;
    std::int64_t targetTokens = 0;
    for (; count < std::min(limit.examples, std::ssize(examples)); ++count) {
        frames += examples[count].length();
        targetTokens += std::ssize(examples[count].targetTokens);
        if (count > 0 && (frames > limit.frames || targetTokens > limit.targetTokens)) {
            break;
        }
    }
    return examples.first(count);
}

} // namespace

Step::Step(const ParameterStore& parameters, double lossScale)
    : m_parameters(parameters)
    , m_lossScale(lossScale)
{
    for (const Parameter& parameter : parameters) {
        if (!parameter.isLearned()) {
            m_statistics.emplace_back(parameter.value, parameter.value.clone());
        }
    }
}

Step::~Step()
{
    for (const Parameter& parameter : m_parameters) {
        if (parameter.isTrainable()) {
            parameter.value.mutable_grad().reset();
        }
    }
    for (const auto& [statistic, before] : m_statistics) {
        statistic.set_data(before); // not a copy, which could throw after a fault on the device
    }
}

at::Tensor Step::accumulate(const Task& task, Examples batch, const MicroBatchLimit& limit, Pass pass,
                            const std::function<void()>& between, std::optional<double> wholeCount) const
{
    const double count = wholeCount ? *wholeCount : task.lossCount(batch);
    at::Tensor total = at::zeros({}, m_parameters.front().value.device());
    while (!batch.empty()) {
        if (between) {
            between();
        }
        const Examples part = firstMicroBatch(batch, limit);
        const at::Tensor loss = task.lossSum(part, pass) / count;
        (loss * m_lossScale).backward();
        total += loss.detach();
        pass.firstExample += std::ssize(part);
        batch = batch.subspan(part.size());
    }
    return total;
}

void Step::commit(AdamW& optimizer, double learningRate, double gradientNorm)
{
    optimizer.update(learningRate, gradientNorm, m_lossScale);
    m_statistics.clear();
}

} // namespace headroom
