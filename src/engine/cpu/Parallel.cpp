#include "engine/cpu/Parallel.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/TensorIterator.h>

#include <algorithm>
#include <atomic>

namespace headroom::cpu {

std::int64_t threadsFor(double flops)
{
    constexpr double FlopsAThread = 5e5; // some microseconds' worth
    return static_cast<std::int64_t>(std::clamp<double>(flops / FlopsAThread, 1, at::get_num_threads()));
}

void onThreads(std::int64_t threads, const std::function<void()>& work)
{
    if (threads <= 1) {
        work();
        return;
    }
    // at::parallel_for would be compiled here, and could bring in another OpenMP runtime than libtorch's own. An
    // iterator's loop is compiled in libtorch, so one over a byte for each thread reaches its threads.
    const at::Tensor seats = at::empty({threads}, at::kByte);
    at::TensorIteratorConfig().add_const_input(seats).build().for_each(
        [&](char** /*data*/, const std::int64_t* /*strides*/, std::int64_t /*size*/) { work(); }, /*grain_size=*/1);
}

void inParallel(std::int64_t count, std::int64_t threads, const std::function<void(std::int64_t)>& work)
{
    std::atomic<std::int64_t> next = 0;
    onThreads(std::min(count, threads), [&] {
        for (std::int64_t index = next++; index < count; index = next++) {
            work(index);
        }
    });
}

} // namespace headroom::cpu
