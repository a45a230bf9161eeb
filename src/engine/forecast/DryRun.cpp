#include "engine/forecast/DryRun.h"

#include "engine/forecast/DryKernels.h"
#include "engine/memory/HostAllocator.h"

#include <ATen/ATen.h>

// Without NDEBUG, this header checks a member that only a debug build of libtorch ever sets.
#ifndef NDEBUG
#define NDEBUG
#endif
#include <ATen/record_function.h>

#include <cmath>
#include <mutex>

namespace headroom {
namespace {

DryRun*& threadsRun()
{
    thread_local DryRun* run = nullptr; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
    return run;
}

void count(std::int64_t bytes)
{
    if (DryRun* run = DryRun::current()) {
        run->addBytes(bytes);
    }
}

class CountingAllocator final : public c10::Allocator {
public:
    c10::DataPtr allocate(std::size_t bytes) override
    {
        auto size = std::make_unique<std::int64_t>(tensorFootprint(static_cast<std::int64_t>(bytes)));
        count(*size);
        const auto release = [](void* context) {
            count(-*std::unique_ptr<std::int64_t>(static_cast<std::int64_t*>(context)));
        };
        return {nullptr, size.release(), release, c10::kMeta};
    }

    void copy_data(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) const override {}
};

/// libtorch has its own Meta kernels for the matrix products, so their arithmetic is counted from outside.
std::unique_ptr<at::ObserverContext> countProducts(const at::RecordFunction& call)
{
    const std::string_view name = call.name();
    const bool adds = name == "aten::addmm" || name == "aten::addmm_" || name == "aten::baddbmm_";
    if (adds || name == "aten::mm" || name == "aten::bmm") {
        const at::Tensor left = call.inputs()[adds ? 1 : 0].toTensor();
        const at::Tensor right = call.inputs()[adds ? 2 : 1].toTensor();
        Work& work = DryRun::current()->work();
        work.productFlops += 2 * static_cast<double>(left.numel() * right.size(-1));
        work.bytes += static_cast<double>(left.nbytes() + right.nbytes());
    }
    return nullptr;
}

} // namespace

Work Work::along(const Work& from, const Work& to, double times)
{
    return {.productFlops = std::lerp(from.productFlops, to.productFlops, times),
            .convolutionFlops = std::lerp(from.convolutionFlops, to.convolutionFlops, times),
            .bytes = std::lerp(from.bytes, to.bytes, times),
            .operations = std::lerp(from.operations, to.operations, times)};
}

void installDryRuns()
{
    static std::once_flag once;
    std::call_once(once, [] {
        c10::SetAllocator(c10::kMeta, new CountingAllocator, /*priority=*/1); // for the life of the process
        registerDryKernels();
    });
}

DryRun::DryRun(c10::DeviceType device, std::function<void()> onPeak)
    : m_device(device)
    , m_onPeak(std::move(onPeak))
    , m_observer(at::addThreadLocalCallback(
          at::RecordFunctionCallback(countProducts).needsInputs(true).scopes({at::RecordScope::FUNCTION})))
{
    threadsRun() = this;
}

DryRun::~DryRun()
{
    at::removeCallback(m_observer);
    threadsRun() = nullptr;
}

DryRun* DryRun::current()
{
    return threadsRun();
}

void DryRun::countAs(double times, const std::function<void()>& work)
{
    const Work before = m_work;
    work();
    m_work = Work::along(before, m_work, times);
}

void DryRun::addBytes(std::int64_t bytes)
{
    m_held += bytes;
    if (bytes > 0) {
        m_work.bytes += static_cast<double>(bytes);
        ++m_work.operations;
    }
    if (m_held > m_peak) {
        m_peak = m_held;
        m_onPeak();
    }
}

} // namespace headroom
