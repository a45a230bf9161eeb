#include "engine/forecast/Planner.h"

#include "core/Units.h"
#include "engine/Devices.h"

#include <algorithm>

namespace headroom {
namespace {

constexpr double NearlyAsFast = 1.05;

/// The sizes that cut a batch into even parts, each at least a fifth less than the one before.
std::vector<std::int64_t> evenSplits(std::int64_t batch)
{
    std::vector<std::int64_t> sizes{batch};
    while (sizes.back() > 1) {
        sizes.push_back(divideUp(batch, divideUp(batch, std::max<std::int64_t>(sizes.back() * 4 / 5, 1))));
    }
    return sizes;
}

std::vector<bool> settingsOf(std::optional<bool> pinned)
{
    return pinned ? std::vector{*pinned} : std::vector{false, true};
}

/// Doubles an evaluation's batch for as long as that makes it quicker, and it fits.
std::int64_t quickestFrom(std::int64_t batch, const std::function<double(std::int64_t)>& secondsEach,
                          const std::function<bool(std::int64_t)>& fits)
{
    constexpr std::int64_t Most = 64;
    while (2 * batch <= Most && secondsEach(batch) > NearlyAsFast * secondsEach(2 * batch) && fits(2 * batch)) {
        batch *= 2;
    }
    return batch;
}

Forecast forecastOf(const Capacity& machine, const Peaks& peaks, const Peaks& least)
{
    return {.ram = machine.ram.forecast(peaks.ram, least.ramBytes()),
            .vram = machine.vram ? std::optional(machine.vram->forecast(peaks.vram, least.vramBytes())) : std::nullopt};
}

} // namespace

Planner::Planner(const RunSetup& setup, Rehearsal& rehearsal, const Capacity& machine)
    : m_setup(setup)
    , m_machine(machine)
    , m_costs(setup, rehearsal, machine)
{
}

std::vector<WorkSizes> Planner::candidates() const
{
    const Pins& pins = m_setup.pins;
    std::vector<WorkSizes> all;
    for (const std::int64_t micro :
         pins.microBatch ? std::vector{*pins.microBatch} : evenSplits(m_setup.largestBatch())) {
        for (const bool recompute : settingsOf(pins.recompute)) {
            for (const bool offload : settingsOf(pins.offload)) {
                for (const bool readsAhead : {true, false}) {
                    all.push_back({.microBatch = micro,
                                   .evalBatch = pins.evalBatch.value_or(1),
                                   .threads = pins.threads,
                                   .recompute = recompute,
                                   .offload = offload,
                                   .readsAhead = readsAhead});
                }
            }
        }
    }
    return all;
}

WorkSizes Planner::smallest() const
{
    std::vector<WorkSizes> all = candidates();
    std::erase_if(all, [least = all.back().microBatch](const WorkSizes& each) { return each.microBatch > least; });
    return std::ranges::min(all, {}, [&](const WorkSizes& each) {
        const Peaks peaks = m_costs.peaks(each);
        return std::tuple(!m_machine.ram.holds(peaks.ramBytes()) && m_machine.vram, peaks.mainBytes(),
                          peaks.ramBytes());
    });
}

WorkSizes Planner::withEvalBatch(WorkSizes sizes) const
{
    if (m_setup.pins.evalBatch) {
        return sizes;
    }
    const auto fits = [&](std::int64_t batch) {
        WorkSizes tried = sizes;
        tried.evalBatch = batch;
        return m_costs.peaks(tried).fit(m_machine);
    };
    // One large image keeps a device as busy as several.
    const bool segments = infoOf(m_setup.data.task).segments;
    sizes.evalBatch = segments ? 1 : sizes.microBatch;
    while (sizes.evalBatch > 1 && !fits(sizes.evalBatch)) {
        sizes.evalBatch /= 2;
    }
    // Each step of a search reads all the decoder's weights for one token a row.
    if (m_setup.plan.evaluates() && (segments || m_setup.text.generates())) {
        const Pace pace = nominalPace(m_setup.device.type());
        sizes.evalBatch = quickestFrom(
            sizes.evalBatch, [&](std::int64_t batch) { return m_costs.evaluationSeconds(batch, pace); }, fits);
    }
    return sizes;
}

WorkSizes Planner::choose() const
{
    struct Plan {
        WorkSizes sizes;
        double seconds;
        std::int64_t bytes;
    };
    std::vector<Plan> plans;
    const Pace pace = nominalPace(m_setup.device.type());
    for (const WorkSizes& sizes : candidates()) {
        if (const Peaks rough = m_costs.roughPeaks(sizes); rough.fit(m_machine)) {
            // Offloading wears a disk or fills the RAM, and a short prefetch leaves the model waiting whenever a file
            // is slow. Counted as slower than they are, neither is used unless it is needed.
            const double reluctance = (sizes.offload ? 1.1 : 1) * (sizes.readsAhead ? 1 : 1.06);
            plans.push_back(
                {.sizes = sizes, .seconds = reluctance * m_costs.stepSeconds(sizes, pace), .bytes = rough.mainBytes()});
        }
    }
    while (!plans.empty()) {
        const double slowest = NearlyAsFast * std::ranges::min(plans, {}, &Plan::seconds).seconds;
        const auto best = std::ranges::min_element(plans, {}, [slowest](const Plan& plan) {
            return std::tuple(plan.seconds > slowest, plan.bytes, plan.seconds);
        });
        if (const WorkSizes sizes = withEvalBatch(best->sizes); m_costs.peaks(sizes).fit(m_machine)) {
            return sizes;
        }
        plans.erase(best);
    }
    return smallest();
}

std::vector<Lever> Planner::leversOf(const WorkSizes& sizes) const
{
    std::vector<Lever> levers;
    const auto list = [&]<typename Value>(Value WorkSizes::* field, Value plain, std::string name, std::string title) {
        WorkSizes without = sizes;
        without.*field = plain;
        if (without == sizes) {
            return;
        }
        const auto bytes = name != "prefetch" ? &Peaks::mainBytes : &Peaks::ramBytes;
        levers.push_back(
            {.name = std::move(name),
             .title = std::move(title),
             .savedBytes = std::max<std::int64_t>(
                 (m_costs.roughPeaks(without).*bytes)() - (m_costs.roughPeaks(sizes).*bytes)(), 0),
             .slowdown = std::max(
                 (m_costs.stepSeconds(sizes, m_machine.pace) / m_costs.stepSeconds(without, m_machine.pace)) - 1,
                 0.0)});
    };
    const std::int64_t batch = m_setup.largestBatch();
    list(&WorkSizes::microBatch, std::max(batch, sizes.microBatch), "micro_batch_size",
         fmt::format("Each batch of {} runs as {} micro-batches of {}", batch, divideUp(batch, sizes.microBatch),
                     sizes.microBatch));
    list(&WorkSizes::recompute, false, "gradient_checkpointing", "Activations are recomputed, not kept");
    list(&WorkSizes::offload, false, "optimizer_offload",
         fmt::format("The optimizer's state is kept {}", m_setup.device.is_cuda() ? "in RAM" : "on disk"));
    list(&WorkSizes::readsAhead, true, "prefetch", "Only the next batch is read ahead");
    // A split that changes what batch norm learns is the user's, and a lever that makes no difference is no news.
    std::erase_if(levers, [&](const Lever& lever) {
        return (lever.name == "micro_batch_size" && m_setup.model->parameters().learnsStatistics()) ||
               (lever.savedBytes < (1 << 20) && lever.slowdown < 0.02);
    });
    return levers;
}

Forecast Planner::forecast(const Resumption& from) const
{
    const WorkSizes sizes = from.sizes && m_costs.peaks(*from.sizes).fit(m_machine) ? *from.sizes : choose();
    Forecast forecast = forecastOf(m_machine, m_costs.peaks(sizes), m_costs.peaks(smallest()));
    forecast.sizes = sizes;
    forecast.precision = precisionName(m_setup.precision);
    forecast.seconds = m_costs.runSeconds(sizes, from.step);
    forecast.diskBytes = m_costs.diskBytes(sizes);
    forecast.levers = leversOf(sizes);
    return forecast;
}

Forecast planInference(const Options& options, const InputSizes& inputs, Rehearsal& rehearsal, const Capacity& machine)
{
    const auto peaksOf = [&](std::int64_t examples) {
        OwnerBytes tensors;
        OwnerBytes onHost;
        Peaks peaks;
        tensors[Owner::Weights] = weightBytes(rehearsal.parameters());
        peaks.addLoading(machine, rehearsal.parameters(), tensors, onHost);
        tensors[Owner::Evaluation] = rehearsal.costOf({.batch = inputs.worstEvaluated(examples)}).peakBytes;
        onHost[Owner::Data] = inputs.evaluationBytes(examples, Prefetch::suited());
        peaks.add(machine, Phase::Evaluate, tensors, onHost);
        return peaks;
    };
    const Pace pace = nominalPace(machine.vram ? c10::kCUDA : c10::kCPU);
    const auto secondsEach = [&](std::int64_t examples) {
        return pace.secondsFor(rehearsal.costOf({.batch = inputs.usualEvaluated(examples)}).work) /
               static_cast<double>(examples);
    };

    const auto fits = [&](std::int64_t examples) { return peaksOf(examples).fit(machine); };

    const std::optional<std::int64_t> pinned = options.optionalInteger("eval_batch_size");
    const std::int64_t batch = pinned ? *pinned : quickestFrom(1, secondsEach, fits);
    Forecast forecast = forecastOf(machine, peaksOf(batch), peaksOf(pinned.value_or(1)));
    forecast.sizes = {.evalBatch = batch, .threads = threadsOf(options)};
    return forecast;
}

} // namespace headroom
