#include "system/Signals.h"

#include "core/Error.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <map>
#include <system_error>
#include <thread>

namespace headroom {
namespace {

using Clock = std::chrono::steady_clock;

/// One request can arrive twice: `timeout` signals its child and then the child's whole group.
constexpr std::chrono::milliseconds EchoTime{100};

// A signal handler can reach only globals.
std::atomic<int> wakeDescriptor = -1;
std::atomic<Clock::time_point> firstSignalTime;
static_assert(std::atomic<Clock::time_point>::is_always_lock_free);

void handleSignal(int number)
{
    const int savedError = errno;
    const Clock::time_point now = Clock::now();
    if (Clock::time_point first; firstSignalTime.compare_exchange_strong(first, now)) {
        [[maybe_unused]] const ssize_t written = ::write(wakeDescriptor, "!", 1);
    } else if (number != SIGHUP && now - first > EchoTime) {
        ::_exit(static_cast<int>(ErrorKind::Stopped));
    }
    errno = savedError;
}

/// False if the pipe was closed instead.
bool waitForByte(int descriptor)
{
    char byte = 0;
    ssize_t count = ::read(descriptor, &byte, 1);
    while (count < 0 && errno == EINTR) {
        count = ::read(descriptor, &byte, 1);
    }
    return count == 1;
}

} // namespace

struct InterruptWatcher::State {
    std::array<int, 2> pipe{};
    std::map<int, struct sigaction> earlierActions;
    std::thread thread;
};

InterruptWatcher::InterruptWatcher(std::function<void()> onInterrupt)
    : m_state(std::make_unique<State>())
{
    if (wakeDescriptor >= 0) {
        throw std::logic_error("Only one InterruptWatcher may exist at a time.");
    }
    if (::pipe2(m_state->pipe.data(), O_CLOEXEC) != 0) {
        throw failure("Cannot watch for interrupts: {}.", std::generic_category().message(errno));
    }
    m_state->thread = std::thread([descriptor = m_state->pipe[0], call = std::move(onInterrupt)] {
        if (waitForByte(descriptor)) {
            call();
        }
    });
    firstSignalTime = Clock::time_point();
    wakeDescriptor = m_state->pipe[1];

    struct sigaction action{};
    action.sa_handler = handleSignal;
    action.sa_flags = SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction& earlier = m_state->earlierActions[number];
        ::sigaction(number, nullptr, &earlier);
        if (number != SIGHUP || earlier.sa_handler != SIG_IGN) {
            ::sigaction(number, &action, nullptr);
        }
    }
    action.sa_handler = SIG_IGN;
    ::sigaction(SIGXFSZ, &action, &m_state->earlierActions[SIGXFSZ]);
}

InterruptWatcher::~InterruptWatcher()
{
    for (const auto& [number, action] : m_state->earlierActions) {
        ::sigaction(number, &action, nullptr);
    }
    ::close(wakeDescriptor.exchange(-1));
    m_state->thread.join();
    ::close(m_state->pipe[0]);
}

void surviveBrokenPipes()
{
    std::signal(SIGPIPE, SIG_IGN);
}

} // namespace headroom
