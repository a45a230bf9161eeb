#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <thread>

namespace headroom {

/// The one thread that calls libtorch, which keeps thread pools and caches for each thread that it has seen.
class Worker {
public:
    Worker();

    /// Tasks run in the order posted. The future gives the result, or throws what the task threw.
    template <typename Function>
    auto post(Function function)
    {
        auto task = std::make_shared<std::packaged_task<std::invoke_result_t<Function>()>>(std::move(function));
        auto future = task->get_future();
        enqueue([task] { (*task)(); });
        return future;
    }

    /// As post(), but returns only once the task has begun. If `stop` comes first, it never does, and nothing is
    /// returned.
    template <typename Function>
    auto postUnlessStopped(Function function, const std::stop_token& stop)
    {
        // Whichever side comes first settles it, and only that side touches the promise.
        const auto settled = std::make_shared<std::atomic_flag>();
        const auto begins = std::make_shared<std::promise<bool>>();
        std::future<bool> began = begins->get_future();
        auto result = post([settled, begins, work = std::move(function)] {
            if (settled->test_and_set()) {
                throw std::future_error(std::future_errc::broken_promise); // which nobody will read
            }
            begins->set_value(true);
            return work();
        });
        const std::stop_callback withdraw(stop, [&] {
            if (!settled->test_and_set()) {
                begins->set_value(false);
            }
        });
        return began.get() ? std::optional(std::move(result)) : std::nullopt;
    }

private:
    void enqueue(std::function<void()> task);
    void serve(const std::stop_token& stop);

    std::mutex m_mutex;
    std::condition_variable_any m_posted;
    std::deque<std::function<void()>> m_tasks;
    std::jthread m_thread; ///< last, so that it is joined before the rest goes
};

} // namespace headroom
