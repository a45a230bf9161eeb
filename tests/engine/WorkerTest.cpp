#include "engine/Worker.h"

#include "tests/support/Suite.h"

#include <algorithm>
#include <array>
#include <vector>

namespace headroom {

/// What the tasks share has no lock, so under ThreadSanitizer only the worker's own hand-offs put it in order.
class WorkerTest : public QObject {
    Q_OBJECT

    static constexpr int Turns = 500;

private Q_SLOTS:
    void eachCallersTasksRunInItsOrder()
    {
        Worker worker;
        std::array<std::vector<int>, 3> done;
        {
            std::vector<std::jthread> callers;
            callers.reserve(done.size());
            for (std::vector<int>& turns : done) {
                callers.emplace_back([&] {
                    for (int turn = 0; turn < Turns; ++turn) {
                        worker.post([&turns, turn] { turns.push_back(turn); });
                    }
                });
            }
        }
        worker.post([] {}).get();
        for (const std::vector<int>& turns : done) {
            QCOMPARE(std::ssize(turns), Turns);
            QVERIFY(std::ranges::is_sorted(turns));
        }
    }

    void aStopWithdrawsATaskThatWaits()
    {
        Worker worker;
        std::promise<void> release;
        worker.post([released = release.get_future()] { released.wait(); });
        bool ran = false;
        bool withdrawn = false;
        {
            const std::jthread caller(
                [&](const std::stop_token& stop) { withdrawn = !worker.postUnlessStopped([&] { ran = true; }, stop); });
        } // stopped and joined here
        release.set_value();
        worker.post([] {}).get();
        QVERIFY(withdrawn);
        QVERIFY(!ran);
    }

    void aTaskThatRacesItsStopRunsOnlyIfItsCallerIsToldSo()
    {
        Worker worker;
        int ran = 0;
        int told = 0;
        for (int turn = 0; turn < Turns; ++turn) {
            std::stop_source stop;
            const std::jthread stopper([&] { stop.request_stop(); });
            if (auto result = worker.postUnlessStopped([&] { return ++ran; }, stop.get_token())) {
                QCOMPARE(result->get(), ++told);
            }
        }
        worker.post([] {}).get();
        QCOMPARE(ran, told);
    }
};

HEADROOM_TEST(WorkerTest)

} // namespace headroom

#include "WorkerTest.moc"
