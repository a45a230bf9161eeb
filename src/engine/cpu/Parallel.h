#pragma once

#include <cstdint>
#include <functional>

namespace headroom::cpu {

/// How many of libtorch's threads so much arithmetic is worth waking.
std::int64_t threadsFor(double flops);

/// Calls `work` once on each of so many of libtorch's threads, the caller's among them.
void onThreads(std::int64_t threads, const std::function<void()>& work);

/// Calls `work` for each number below `count`, on so many of libtorch's threads, each taking the next as it is free.
void inParallel(std::int64_t count, std::int64_t threads, const std::function<void(std::int64_t)>& work);

} // namespace headroom::cpu
