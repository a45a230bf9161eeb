#include "engine/train/Guard.h"

#include "core/Units.h"
#include "engine/Devices.h"

#include <thread>

namespace headroom {

Guard::Guard(Run run)
    : m_run(std::move(run))
{
    countOptimizer();
}

void Guard::attempt(Phase phase, const std::function<void()>& work)
{
    bool waited = false;
    for (bool triedAsItIs = false;;) {
        bool onGpu = false;
        try {
            work();
            return;
        } catch (const std::exception& exception) {
            const std::optional<c10::DeviceType> lacking = lackingMemory(exception);
            if (!lacking) {
                throw;
            }
            onGpu = lacking == c10::kCUDA;
        }
        m_run.watch.ledger().dropGradients();
        const std::string cause = m_run.watch.explainShortage(onGpu);
        releaseCachedMemory();
        m_run.watch.refresh();

        if (phase == Phase::Save) {
            // It takes one tensor at a time, and without it every step since the last would be lost.
            m_run.log.recovered({.phase = phase, .cause = cause, .change = "The checkpoint is written all the same."});
            m_run.watch.overdraw(work);
            return;
        }

        std::optional<std::string> change =
            !std::exchange(waited, true) && outwait(onGpu) ? "The shortage passed." : tighten(phase, onGpu);
        if (!change && std::exchange(triedAsItIs, true)) {
            throw Error(ErrorKind::OverBudget,
                        fmt::format("{} Nothing that keeps the result is left to tighten. Free some memory or raise "
                                    "{}, then resume.",
                                    cause, onGpu ? "vram_budget" : "memory_budget"));
        }
        m_run.watch.enter(phase, m_run.setup.dataBytes(m_run.sizes, phase));
        m_run.log.recovered({.phase = phase, .cause = cause, .change = change.value_or("Caches were emptied.")});
    }
}

void Guard::insist(const std::function<void()>& work) const
{
    try {
        work();
    } catch (const std::exception& exception) {
        if (!lackingMemory(exception)) {
            throw;
        }
        m_run.watch.overdraw(work);
    }
}

bool Guard::outwait(bool onGpu) const
{
    constexpr int Looks = 20;
    for (int look = 0; look < Looks && m_run.watch.isCrowded(onGpu); ++look) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        if (!m_run.watch.isCrowded(onGpu)) {
            return true;
        }
    }
    return false;
}

std::optional<std::string> Guard::tighten(Phase phase, bool onGpu)
{
    const Pins& pins = m_run.setup.pins;
    WorkSizes& sizes = m_run.sizes;
    const std::string_view noun = infoOf(m_run.setup.data.task).noun;
    // When a GPU trains and it is the RAM that has run out, only the data can give way.
    if (onGpu == m_run.setup.device.is_cuda()) {
        if (phase == Phase::Train && !pins.microBatch && sizes.microBatch > 1) {
            sizes.microBatch = (sizes.microBatch + 1) / 2;
            return fmt::format("Micro-batches now hold {}.", countOf(sizes.microBatch, noun));
        }
        if (phase == Phase::Evaluate && !pins.evalBatch && sizes.evalBatch > 1) {
            sizes.evalBatch = (sizes.evalBatch + 1) / 2;
            return fmt::format("Evaluation now takes {} at a time.", countOf(sizes.evalBatch, noun));
        }
        if (phase == Phase::Train && !pins.recompute && !sizes.recompute) {
            sizes.recompute = true;
            return "Activations are now recomputed.";
        }
        if (!pins.offload && !sizes.offload && offload()) {
            return fmt::format("The optimizer's state is now {}.", onGpu ? "in RAM" : "on disk");
        }
    }
    if (!onGpu && sizes.readsAhead) {
        sizes.readsAhead = false;
        m_run.dropPrefetch();
        return "Only the next batch is now read ahead.";
    }
    return std::nullopt;
}

bool Guard::offload()
{
    try {
        m_run.watch.overdraw([this] { m_run.moments.offload(); }); // its buffers come before it frees anything
    } catch (const std::exception&) {
        return false; // there is no room there either
    }
    m_run.sizes.offload = true;
    countOptimizer();
    return true;
}

void Guard::countOptimizer()
{
    const Moments::Bytes bytes =
        Moments::bytesFor(m_run.setup.model->parameters(), m_run.setup.device, m_run.sizes.offload);
    m_run.watch.ledger().setOptimizer(bytes.onDevice, bytes.offloaded);
}

} // namespace headroom
