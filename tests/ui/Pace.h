#pragma once

#include "system/Memory.h"

#include <QElapsedTimer>
#include <QEventLoop>
#include <QTest>
#include <QThreadPool>
#include <QTimer>

#include <algorithm>
#include <chrono>
#include <functional>
#include <utility>

// What the window's benchmarks measure with.

namespace headroom::test {

using namespace std::chrono_literals;

/// The longest time for which this thread ran no timer, whatever it was doing or waiting for.
class StallWatch {
public:
    StallWatch()
    {
        m_timer.setTimerType(Qt::PreciseTimer);
        m_timer.callOnTimeout([this] { m_longest = std::max(m_longest, m_clock.restart()); });
        m_timer.start(1ms);
        m_clock.start();
    }

    /// In ms, since the last call.
    qint64 take() { return std::max(std::exchange(m_longest, 0), m_clock.restart()); }

private:
    QTimer m_timer;
    QElapsedTimer m_clock;
    qint64 m_longest = 0;
};

/// Unlike QTest's waits, it never sleeps between events, which would count as a stall.
inline void spinUntil(const std::function<bool()>& condition, std::chrono::milliseconds atLeast = 100ms)
{
    const QDeadlineTimer earliest(atLeast);
    const QDeadlineTimer latest(10min);
    while (!latest.hasExpired() && !(earliest.hasExpired() && condition())) {
        QEventLoop loop;
        QTimer::singleShot(5ms, &loop, &QEventLoop::quit);
        loop.exec();
    }
    QVERIFY(condition());
}

inline std::int64_t settledBytes()
{
    QThreadPool::globalInstance()->waitForDone();
    releaseFreeMemory();
    return residentBytes();
}

} // namespace headroom::test
