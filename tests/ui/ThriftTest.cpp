#include "tests/support/Suite.h"
#include "tests/ui/Driving.h"
#include "tests/ui/RunsDesk.h"
#include "tests/ui/ScriptedRun.h"
#include "ui/itemmodels/RunTableModel.h"
#include "ui/plots/RunPlot.h"
#include "ui/plots/ValidationPlot.h"
#include "ui/state/Pacer.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/MemoryBar.h"
#include "ui/widgets/PageHeader.h"

#include <QSignalSpy>

#include <algorithm>
#include <atomic>

using namespace std::chrono_literals;

namespace headroom::test {
namespace {

/// Counts the paintings of a widget and of all in it.
class PaintCount : public QObject {
public:
    explicit PaintCount(QWidget& root)
    {
        QTest::qWait(150); // for layouts and queued repaints
        root.installEventFilter(this);
        for (QWidget* widget : root.findChildren<QWidget*>()) {
            widget->installEventFilter(this);
        }
    }

    int count() const
    {
        QCoreApplication::processEvents();
        return m_count;
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override
    {
        m_count += event->type() == QEvent::Paint ? 1 : 0;
        return false;
    }

private:
    int m_count = 0;
};

/// Its forecasts never agree with the machine.
class RestlessEngine : public ScriptedEngine {
public:
    mutable std::atomic<int> forecasts = 0;

    RunOutline outline(const Options& options, const DataProfile& data, const Job& job, Offers offers) const override
    {
        ++forecasts;
        RunOutline outline = ScriptedEngine::outline(options, data, job, offers);
        outline.forecast.ram.usableBytes = std::int64_t{1} << 50;
        return outline;
    }
};

} // namespace

/// What the window leaves undone, so that the processor is the run's.
class ThriftTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theRestGrowsWithTheWork()
    {
        QCOMPARE(Pacer::restAfter(0), 400ms);
        QCOMPARE(Pacer::restAfter(0.005), 1500ms);
        QCOMPARE(Pacer::restAfter(0.02), 6000ms);
        QCOMPARE(Pacer::restAfter(1), 8000ms);
    }

    void requestsDuringARestBecomeOneUpdate()
    {
        QWidget page;
        page.show();
        int updates = 0;
        Pacer pacer(&page, [&updates] { ++updates; });
        for (int request = 0; request < 10; ++request) {
            pacer.request();
        }
        QCOMPARE(updates, 1);
        QTRY_COMPARE(updates, 2);
        pacer.hurry();
        QCOMPARE(updates, 3);
    }

    void aMinimizedWindowCatchesUpWhenRestored()
    {
        QWidget window;
        int updates = 0;
        Pacer pacer(new QWidget(&window), [&updates] { ++updates; });
        window.show();
        QVERIFY(QTest::qWaitForWindowExposed(&window));
        window.showMinimized();
        QCoreApplication::processEvents();
        pacer.hurry();
        QCoreApplication::processEvents();
        QCOMPARE(updates, 0);
        window.showNormal();
        QTRY_COMPARE(updates, 1);
    }

    void whatIsToldTheSameAgainIsNotPainted()
    {
        QWidget window;
        auto* banner = new Banner(&window);
        auto* bar = new MemoryBar(&window);
        const auto tell = [&](std::int64_t bytes) {
            banner->showMessage(Severity::Info, "Title", "Detail");
            bar->setReading({.otherBytes = bytes, .totalBytes = 10});
        };
        tell(1);
        window.show();
        QVERIFY(QTest::qWaitForWindowActive(&window));
        const PaintCount paints(window);
        tell(1);
        QCOMPARE(paints.count(), 0);
        tell(2);
        QTRY_VERIFY(paints.count() > 0);
    }

    void onlyTheRunsThatChangedAreAnnounced()
    {
        const auto recordOf = [](const char* folder) {
            return std::make_shared<const RunRecord>(RunRecord{.folder = folder});
        };
        RunRecords runs{recordOf("a"), recordOf("b")};
        RunTableModel model;
        model.setRuns(runs);
        const QSignalSpy changes(&model, &RunTableModel::dataChanged);
        runs.back() = recordOf("b");
        model.setRuns(runs);
        QCOMPARE(changes.count(), 1);
        QCOMPARE(changes.front().front().toModelIndex().row(), 1);
    }

    void stepsAloneRedrawNoResults()
    {
        RunsDesk desk;
        ScriptedRun run(desk.home / "run");
        run.trainTo(21);
        MainWindow& window = desk.openWindow();
        window.open(toQString(run.path().string()));
        QVERIFY(waitFor([&] { return isUsable(window, "runPlot"); }));
        QVERIFY(click(window, "page-results"));
        const auto saysStep = [&](int step) {
            return std::ranges::any_of(window.findChildren<PageHeader*>(), [step](const PageHeader* header) {
                return header->subtitle().contains(QString("at step %1 ").arg(step));
            });
        };
        run.trainTo(22);
        QVERIFY(waitFor([&] { return saysStep(22); }));

        const QSignalSpy results(window.findChild<ValidationPlot*>(), &QCustomPlot::afterReplot);
        const QSignalSpy monitor(&child<RunPlot>(window, "runPlot"), &QCustomPlot::afterReplot);
        run.trainTo(29);
        QVERIFY(waitFor([&] { return saysStep(29); }));
        QCOMPARE(results.count(), 0);
        run.trainTo(31);
        QVERIFY(waitFor([&] { return results.count() > 0; }));
        QCOMPARE(monitor.count(), 0);
    }

    void forecastsDoNotFollowTheMachineDuringARun()
    {
        RestlessEngine engine;
        RunsDesk desk;
        MainWindow& window = desk.openWindow(&engine);
        window.open("demo");
        QVERIFY(clickWhenUsable(window, "configureRun"));
        QVERIFY(clickWhenUsable(window, "start"));
        QVERIFY(waitFor([&] { return isUsable(window, "stop"); }));
        QVERIFY(click(window, "page-configure"));
        // Showing the page makes a few. Following the machine would add more each second.
        QVERIFY(waitFor([&] {
            const int before = engine.forecasts;
            QTest::qWait(1500ms);
            return engine.forecasts == before;
        }));
    }

    void theStackOnScreenIsTheOneThatIsSaved()
    {
        RunHistory history;
        for (int second = 0; second <= 10; ++second) {
            MemoryEvent memory;
            for (const Owner owner : AllOwners) {
                memory.ramOwners[owner] = std::int64_t{(second + static_cast<int>(owner)) % 3} << 27U;
            }
            memory.ramBytes = memory.ramOwners.total();
            history.add({.time = static_cast<double>(second), .step = second, .body = memory});
        }
        RunPlot plot(history);
        plot.resize(1000, 600);
        plot.show();
        QCoreApplication::processEvents();
        const QImage shown = plot.grab().toImage().scaled(plot.size());
        const QImage saved = plot.toPixmap().toImage();
        const QCPGraph* stack = plot.findChild<QCPGraph*>("ram");
        for (int second = 0; second < 10; ++second) {
            for (int layer = 0; layer < 10; ++layer) {
                const QPoint point = stack->coordsToPixels(second + 0.5, (layer + 0.5) * (1 << 27)).toPoint();
                QCOMPARE(shown.pixelColor(point), saved.pixelColor(point));
            }
        }
    }
};

HEADROOM_TEST(ThriftTest)

} // namespace headroom::test

#include "ThriftTest.moc"
