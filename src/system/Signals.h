#pragma once

#include <functional>
#include <memory>

namespace headroom {

/// While it lives, SIGINT, SIGTERM or SIGHUP calls `onInterrupt`, once, on an ordinary thread of its own.
/// A later SIGINT or SIGTERM ends the process at once with status 130. Under nohup, SIGHUP stays ignored.
/// A write beyond `ulimit -f` fails as on a full disk, instead of ending the process.
/// Only one may exist at a time.
class InterruptWatcher {
public:
    explicit InterruptWatcher(std::function<void()> onInterrupt);
    /// Waits for a call in progress, and puts the earlier handlers back.
    ~InterruptWatcher();
    InterruptWatcher(const InterruptWatcher&) = delete;
    InterruptWatcher& operator=(const InterruptWatcher&) = delete;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

/// From now on, writing to a pipe that has no reader fails instead of ending the process.
void surviveBrokenPipes();

} // namespace headroom
