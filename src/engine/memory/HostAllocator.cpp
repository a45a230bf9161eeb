#include "engine/memory/HostAllocator.h"

#include "core/Units.h"
#include "system/Memory.h"
#include "system/Poison.h"

#include <c10/core/CPUAllocator.h>
#include <c10/core/impl/alloc_cpu.h>

#include <atomic>

namespace headroom {
namespace {

/// Below this, whole pages would waste more than the heap's slack does.
constexpr std::int64_t SmallestPooled = std::int64_t{16} * 1024;

std::atomic<std::int64_t>& heapCount()
{
    static std::atomic<std::int64_t> bytes = 0;
    return bytes;
}

void release(void* data)
{
    if (data != nullptr && !tensorPool().release(data)) {
        heapCount() -= heapBlockBytes(data);
        c10::free_cpu(data);
    }
}

void* acquire(std::int64_t bytes)
{
    if (bytes < SmallestPooled) {
        void* data = c10::alloc_cpu(bytes);
        heapCount() += heapBlockBytes(data);
        return data;
    }
    const std::int64_t footprint = tensorFootprint(bytes);
    auto* data = static_cast<std::byte*>(tensorPool().allocate(footprint));
    TORCH_CHECK_WITH(OutOfMemoryError, data != nullptr, "A tensor of ", formatBytes(bytes), " does not fit in RAM.");
    poison(data + bytes, footprint - bytes);
    return data;
}

/// Called from inside parallel regions too.
class HostAllocator final : public c10::Allocator {
public:
    c10::DataPtr allocate(std::size_t bytes) override
    {
        void* data = acquire(static_cast<std::int64_t>(bytes));
        return {data, data, release, c10::kCPU};
    }

    /// oneDNN's convolutions abort without one.
    c10::DeleterFnPtr raw_deleter() const override { return release; }

    void copy_data(void* to, const void* from, std::size_t bytes) const override { default_copy_data(to, from, bytes); }
};

} // namespace

void installHostAllocator()
{
    static auto* const allocator = new HostAllocator; // never destroyed: libtorch frees tensors as the process exits
    c10::SetCPUAllocator(allocator);
}

PagePool& tensorPool()
{
    static auto* const pool = new PagePool; // likewise
    return *pool;
}

std::int64_t heapTensorBytes()
{
    return heapCount();
}

std::int64_t tensorFootprint(std::int64_t bytes)
{
    return bytes < SmallestPooled ? bytes : PagePool::footprint(bytes + redZoneBytes());
}

} // namespace headroom
