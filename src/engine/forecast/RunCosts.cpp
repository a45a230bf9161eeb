#include "engine/forecast/RunCosts.h"

#include "engine/train/Moments.h"
#include "system/PagePool.h"

#include <algorithm>
#include <cmath>

namespace headroom {
namespace {

constexpr double DiskBytesASecond = 6e8;
constexpr double BusBytesASecond = 8e9;
/// To prepare a second of sound: each time, and more the first time, when it is decoded.
constexpr double FeatureSeconds = 4e-4;
constexpr double DecodingSeconds = 1e-3;
/// To decode and resize a pixel of an image and its mask.
constexpr double PixelSeconds = 4e-8;

std::int64_t highest(const std::vector<PhasePeak>& phases)
{
    std::int64_t bytes = 0;
    for (const PhasePeak& phase : phases) {
        bytes = std::max(bytes, phase.owners.total());
    }
    return bytes;
}

OwnerBytes plus(OwnerBytes owners, Owner owner, std::int64_t bytes)
{
    owners[owner] += bytes;
    return owners;
}

/// The largest tensor that is copied on its way to or from a file, once all the weights are held. On a CPU, a frozen
/// table of tokens is not, and it can be a third of the model.
std::int64_t largestCopyBytes(const ParameterStore& parameters, const Capacity& machine)
{
    constexpr std::int64_t Large = std::int64_t{32} << 20;
    std::int64_t bytes = 0;
    for (const Parameter& each : parameters) {
        const bool staysPut =
            !machine.vram && !each.isTrainable() && each.adapter.down == nullptr && !each.storedTransposed;
        bytes = std::max(bytes, staysPut && each.bytes() > Large ? 0 : each.bytes());
    }
    return bytes;
}

/// How far the weights pass their own size while they are read, the largest first and each beside a copy.
std::int64_t readingExcess(const ParameterStore& parameters)
{
    std::vector<std::int64_t> sizes;
    std::ranges::transform(parameters, std::back_inserter(sizes), &Parameter::bytes);
    std::ranges::sort(sizes);
    std::int64_t excess = 0;
    std::int64_t readLater = 0;
    for (const std::int64_t size : sizes) {
        excess = std::max(excess, size - readLater);
        readLater += size;
    }
    return excess;
}

} // namespace

void Peaks::add(const Capacity& machine, Phase phase, OwnerBytes tensors, OwnerBytes onHost)
{
    if (machine.vram) {
        // CUDA's allocator cannot hand back the pages between its blocks, and cuBLAS and cuDNN take workspace from it.
        tensors[Owner::Cached] = (tensors.total() / 20) + (std::int64_t{64} << 20);
        vram.push_back({.phase = phase, .owners = plus(tensors, Owner::Runtime, machine.vram->runtimeBytes)});
    } else {
        tensors[Owner::Cached] =
            PagePool::slackFor(tensors[Owner::Gradients] + tensors[Owner::Activations] + tensors[Owner::Evaluation]);
        for (const Owner owner : AllOwners) {
            onHost[owner] += tensors[owner];
        }
    }
    ram.push_back({.phase = phase, .owners = plus(onHost, Owner::Runtime, machine.ram.runtimeBytes)});
}

void Peaks::addLoading(const Capacity& machine, const ParameterStore& parameters, OwnerBytes tensors, OwnerBytes onHost)
{
    // A tensor is read beside the one that it becomes, and on its way to a GPU both are in RAM.
    add(machine, Phase::Load, tensors,
        plus(onHost, Owner::Weights,
             std::max((machine.vram ? 2 : 1) * largestCopyBytes(parameters, machine), readingExcess(parameters))));
}

std::int64_t Peaks::ramBytes() const
{
    return highest(ram);
}

std::int64_t Peaks::vramBytes() const
{
    return highest(vram);
}

bool Peaks::fit(const Capacity& machine) const
{
    return machine.ram.holds(ramBytes()) && (!machine.vram || machine.vram->holds(vramBytes()));
}

RunCosts::RunCosts(const RunSetup& setup, Rehearsal& rehearsal, const Capacity& machine)
    : m_setup(setup)
    , m_rehearsal(rehearsal)
    , m_machine(machine)
{
}

Peaks RunCosts::peaks(const WorkSizes& sizes) const
{
    const InputSizes& inputs = m_setup.inputs;
    const std::int64_t batch = m_setup.largestBatch();
    const auto costOf = [&](std::int64_t examples, bool holdsGradients) {
        return m_rehearsal.costOf({.batch = inputs.worstTrained(examples),
                                   .training = true,
                                   .recompute = sizes.recompute,
                                   .holdsGradients = holdsGradients});
    };
    Rehearsal::Cost training = costOf(std::min(sizes.microBatch, batch), sizes.microBatch < batch);
    const auto mayPart = [batch](const LengthSpread& side) { return side.limit(batch) < batch * side.longest; };
    if (sizes.microBatch >= batch && (mayPart(inputs.inputs) || mayPart(inputs.targets))) {
        // A batch that is too long as a whole leaves an example for a second micro-batch.
        training = std::ranges::max(training, costOf(1, true), {}, &Rehearsal::Cost::peakBytes);
    }
    if (!m_setup.plan.evaluates()) {
        return peaksWith(sizes, training, 0);
    }
    const BatchShape evaluated = inputs.worstEvaluated(inputs.largestEvalBatch(sizes.evalBatch));
    return peaksWith(sizes, training, m_rehearsal.costOf({.batch = evaluated}).peakBytes);
}

Peaks RunCosts::roughPeaks(const WorkSizes& sizes) const
{
    return peaksWith(sizes, usualCost(sizes), 0);
}

Peaks RunCosts::peaksWith(const WorkSizes& sizes, const Rehearsal::Cost& training, std::int64_t evaluationBytes) const
{
    const ParameterStore& parameters = m_rehearsal.parameters();
    const Moments::Bytes moments = Moments::bytesFor(parameters, m_setup.device, sizes.offload);
    const OwnerBytes held = plus(plus({}, Owner::Weights, weightBytes(parameters)), Owner::Optimizer, moments.onDevice);
    const auto onHost = [&](Phase phase) {
        return plus(plus({}, Owner::Optimizer, moments.offloaded), Owner::Data, m_setup.dataBytes(sizes, phase));
    };

    Peaks peaks;
    peaks.addLoading(m_machine, parameters, held, onHost(Phase::Load));
    peaks.add(m_machine, Phase::Train,
              plus(plus(held, Owner::Gradients, training.gradientBytes), Owner::Activations,
                   training.peakBytes - training.gradientBytes),
              onHost(Phase::Train));
    if (m_setup.plan.evaluates()) {
        peaks.add(m_machine, Phase::Evaluate, plus(held, Owner::Evaluation, evaluationBytes), onHost(Phase::Evaluate));
    }
    // One tensor at a time is merged, or fetched from the card or the disk.
    peaks.add(m_machine, Phase::Save, held,
              plus(onHost(Phase::Save), Owner::Weights, largestCopyBytes(parameters, m_machine)));
    return peaks;
}

Rehearsal::Cost RunCosts::usualCost(const WorkSizes& sizes) const
{
    const auto costOf = [&](std::int64_t examples) {
        return m_rehearsal.costOf({.batch = m_setup.inputs.usualTrained(examples),
                                   .training = true,
                                   .recompute = sizes.recompute,
                                   .holdsGradients = examples < m_setup.largestBatch()});
    };
    const std::int64_t examples = std::min(sizes.microBatch, m_setup.largestBatch());
    if (examples <= 2 || m_setup.largestBatch() <= 2) {
        return costOf(examples);
    }
    // Each further example adds what the second did.
    const Rehearsal::Cost one = costOf(1);
    const Rehearsal::Cost two = costOf(2);
    return {.peakBytes = one.peakBytes + ((examples - 1) * (two.peakBytes - one.peakBytes)),
            .gradientBytes = one.gradientBytes,
            .work = Work::along(one.work, two.work, static_cast<double>(examples - 1))};
}

double RunCosts::evaluationSeconds(std::int64_t batchSize, const Pace& pace) const
{
    const InputSizes& inputs = m_setup.inputs;
    const std::int64_t examples = inputs.largestEvalBatch(batchSize);
    return pace.secondsFor(m_rehearsal.costOf({.batch = inputs.usualEvaluated(examples)}).work) /
           static_cast<double>(examples * inputs.evaluatedInputs.usual);
}

double RunCosts::stepSeconds(const WorkSizes& sizes, const Pace& pace) const
{
    const auto batch = static_cast<double>(m_setup.largestBatch());
    const double parts = std::max(batch / static_cast<double>(sizes.microBatch), 1.0);
    const auto gradients = static_cast<double>(gradientBytes(m_rehearsal.parameters()));
    // The update reads or writes a tensor of the gradients' size eight times: at about three for each one made.
    const double update = pace.secondsFor({.bytes = gradients * 8 / 3});
    const double offloading = 4 * gradients / (m_setup.device.is_cuda() ? BusBytesASecond : 2 * DiskBytesASecond);
    return (parts * inPrecision(pace, m_setup.device.type(), m_setup.precision).secondsFor(usualCost(sizes).work)) +
           update + (sizes.offload ? offloading : 0);
}

double RunCosts::runSeconds(const WorkSizes& sizes, std::int64_t step) const
{
    const RunPlan& plan = m_setup.plan;
    const InputSizes& inputs = m_setup.inputs;
    const auto trainExamples = static_cast<double>(m_setup.data.trainExamples);
    const double ownPart = 1.0 / m_setup.seat.share.ranks;
    const double epochs = static_cast<double>(plan.totalSteps - step) / static_cast<double>(plan.stepsPerEpoch);
    const auto evaluations =
        static_cast<double>(plan.evaluationsAfter(step) + (step == 0 && plan.evaluatesOnStart ? 1 : 0));
    const double trained = epochs * trainExamples;
    const double firstTrained = std::min(epochs, 1.0) * trainExamples;
    const double firstEvaluations = std::min(evaluations, 1.0);
    const bool reuses = plan.reusesBackbone;

    double seconds = (reuses ? firstTrained : trained) * stepSeconds(sizes, m_machine.pace) /
                     static_cast<double>(m_setup.largestBatch());
    if (plan.evaluates()) {
        seconds += (reuses ? firstEvaluations : evaluations) * evaluationSeconds(sizes.evalBatch, m_machine.pace) *
                   inputs.evaluatedInputs.total;
    }
    const double pixels = static_cast<double>(m_setup.data.images.usual.pixels()) *
                          (trained + (evaluations * static_cast<double>(m_setup.data.evalExamples)));
    const double preparing =
        (PixelSeconds * pixels) +
        (inputs.meanSeconds * ((FeatureSeconds * trained) + (DecodingSeconds * firstTrained))) +
        (inputs.evaluatedSeconds * ((FeatureSeconds * evaluations) + (DecodingSeconds * firstEvaluations)));
    seconds = m_setup.device.is_cuda() ? std::max(seconds, preparing / Prefetch::suited(sizes.readsAhead).threads)
                                       : seconds + (preparing / sizes.threads);
    const auto moved = weightBytes(m_rehearsal.parameters()) + (plan.savesAfter(step) * m_setup.checkpointBytes());
    return (ownPart * seconds) + (static_cast<double>(moved) / DiskBytesASecond);
}

std::int64_t RunCosts::diskBytes(const WorkSizes& sizes) const
{
    return (m_setup.plan.checkpointsAtOnce() * m_setup.checkpointBytes()) + m_setup.otherDiskBytes(sizes);
}

} // namespace headroom
