#pragma once

#include "ui/state/Background.h"

namespace headroom {

/// Makes short changes on the disk, in order and off the window's thread. Unlike a Background it drops none: its
/// destruction waits for them all.
class Errands : public QObject {
public:
    Errands();

    /// `onDone`, or `onError` with what `work` threw, runs later on this thread.
    void run(std::function<void()> work, std::function<void()> onDone, Background::ErrorHandler onError);

private:
    QThreadPool m_pool;
};

} // namespace headroom
