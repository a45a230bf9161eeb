#include "engine/cpu/Scratch.h"

#include "core/Units.h"
#include "engine/cpu/Parallel.h"
#include "system/Poison.h"

#include <ATen/Parallel.h>

#include <atomic>
#include <memory>
#include <utility>

namespace headroom::cpu {
namespace {

constexpr std::int64_t LineValues = 16;
constexpr std::int64_t ValueBytes = sizeof(float);

std::vector<std::vector<float>*>& threadsBuffers()
{
    thread_local std::vector<std::vector<float>*> buffers;
    return buffers;
}

} // namespace

Scratch::Scratch()
{
    threadsBuffers().push_back(&m_values);
}

Scratch::~Scratch()
{
    std::erase(threadsBuffers(), &m_values);
}

float* Scratch::values(std::int64_t count)
{
    if (std::ssize(m_values) < count + LineValues) {
        m_values = std::vector<float>(); // so that both are never held
        m_values.resize(count + LineValues);
    }
    void* start = m_values.data();
    std::size_t room = m_values.size() * sizeof(float);
    std::align(LineValues * sizeof(float), count * sizeof(float), start, room);
    poison(m_values.data(), std::ssize(m_values) * ValueBytes);
    unpoison(start, count * ValueBytes);
    return static_cast<float*>(start);
}

OutputMatrix Scratch::matrix(std::int64_t rows, std::int64_t columns)
{
    const std::int64_t stride = (divideUp(columns, LineValues) / 2 * 2 + 1) * LineValues;
    return {.data = values(rows * stride), .rows = rows, .columns = columns, .rowStride = stride};
}

std::int64_t releaseScratch()
{
    std::atomic<std::int64_t> bytes = 0;
    onThreads(at::get_num_threads(), [&] {
        for (std::vector<float>* buffer : threadsBuffers()) {
            bytes += static_cast<std::int64_t>(std::exchange(*buffer, {}).size() * sizeof(float));
        }
    });
    return bytes;
}

} // namespace headroom::cpu
