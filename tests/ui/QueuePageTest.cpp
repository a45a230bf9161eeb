#include "tests/support/Suite.h"
#include "tests/ui/Driving.h"
#include "tests/ui/RunsDesk.h"
#include "ui/itemmodels/RunTableModel.h"
#include "ui/widgets/Banner.h"

#include <QProgressBar>

namespace headroom::test {
namespace {

void addSeeds(std::initializer_list<int> seeds)
{
    for (const int seed : seeds) {
        RunQueue().add({{.options = {{"data", "demo"}, {"seed", seed}}}});
    }
}

bool queueShows(const RunsDesk& desk, const QString& states)
{
    return desk.shows("queueList", 0, states, Qt::AccessibleDescriptionRole);
}

bool openDemo(RunsDesk& desk)
{
    desk.openWindow().open("demo");
    return waitFor([&] { return child(desk.window(), "queueRun").isEnabled(); }) && click(desk.window(), "page-runs");
}

} // namespace

/// The queue and its sweeps, in the real window.
class QueuePageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void oneClickCrossValidates()
    {
        RunsDesk desk;
        desk.engine.quick.holds = true;
        QVERIFY(openDemo(desk));
        MainWindow& window = desk.window();
        QVERIFY(click(window, "crossValidate"));
        QVERIFY(
            queueShows(desk, "Running · fold 1|Waiting · fold 2|Waiting · fold 3|Waiting · fold 4|Waiting · fold 5"));
        const auto& bar = child<QProgressBar>(window, "queueProgress");
        QVERIFY(waitFor([&] { return bar.maximum() > 0 && bar.value() * 2 == bar.maximum(); }));
        saveScreenshot(window, "runs-queue");

        desk.engine.quick.holds = false;
        QVERIFY(queueShows(desk, ""));
        QVERIFY(click(window, "showSweeps")); // the runs' starts have left the page alone
        QVERIFY(desk.shows("sweepTable", 1, "Finished|Finished|Finished|Finished|Finished|5 of 5 folds"));
        const QString last = desk.column("sweepTable", 2).last();
        QVERIFY2(last.endsWith(" ± 3.2%"), qPrintable(last));
        QVERIFY(desk.shows("differences", 1, "1|2|3|4|5"));
        saveScreenshot(window, "runs-folds");
        QVERIFY(click(window, "bestCheckpoints"));
        QCOMPARE(desk.column("sweepTable", 2).last().left(4).toDouble(), last.left(4).toDouble() + 5);
        QVERIFY(desk.text("sweepNote").contains("flatter"));
    }

    void configureQueuesWhatIsStillBeingTyped()
    {
        RunsDesk desk;
        QVERIFY(openDemo(desk));
        MainWindow& window = desk.window();
        QVERIFY(click(window, "page-configure") && enter(window, "learning_rate", "fast"));
        QVERIFY(clickWhenUsable(window, "queueRun"));
        QTest::keyClick(&child(window, "learning_rate"), Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&child(window, "learning_rate"), "9e-3");
        QVERIFY(clickWhenUsable(window, "queueRun"));
        const auto& banner = child<Banner>(window, "queueBanner");
        QVERIFY(waitFor([&] { return banner.title() == "Queued 1 run"; }));
        saveScreenshot(window, "configure-queued");
        QVERIFY(click(banner, "bannerAction"));
        QVERIFY(desk.shows("runList", RunTableModel::Best, "84.0% accuracy"));
    }

    void aGridIsCheckedAsItIsTyped()
    {
        RunsDesk desk;
        QVERIFY(openDemo(desk));
        MainWindow& window = desk.window();
        QVERIFY(click(window, "queueGrid"));
        QVERIFY(!isUsable(window, "confirm"));
        QVERIFY(enter(window, "gridValues2", "8, lots"));
        QVERIFY(desk.text("gridVerdict").contains("whole number") && !isUsable(window, "confirm"));
        QTest::keyClicks(&child(window, "gridValues1"), "1e-3, 3e-3");
        saveScreenshot(child(window, "gridDialog"), "runs-grid");
        QVERIFY(enter(window, "gridValues2", "8"));

        QVERIFY(click(window, "showSweeps"));
        QVERIFY(desk.shows("sweepTable", 2, "71.0%|73.0%"));
        QVERIFY(desk.shows("sweepTable", 0, "learning_rate 0.001, batch_size 8|learning_rate 0.003, batch_size 8"));
        saveScreenshot(window, "runs-sweep");
    }

    void aWaitingQueueIsEditedAndCarriesOnPastFailures()
    {
        RunsDesk desk;
        addSeeds({1, 2, 13, 14});
        MainWindow& window = desk.openWindow();
        const auto& banner = child<Banner>(window, "queueBanner");
        QVERIFY(waitFor([&] { return banner.title() == "The queue holds 4 runs"; }));
        saveScreenshot(window, "runs-waiting");
        QVERIFY(click(window, "page-runs"));
        desk.clickCell("queueList", 1);
        QVERIFY(click(window, "removeEntry"));
        QVERIFY(queueShows(desk, "Waiting|Waiting|Waiting"));
        QVERIFY(click(window, "moveEntryUp"));
        QVERIFY(waitFor([&] { return !isUsable(window, "moveEntryUp"); }));
        QCOMPARE(desk.engine.quick.starts.load(), 0);

        QVERIFY(click(desk.openWindow(), "page-monitor"));
        QVERIFY(clickWhenUsable(child(desk.window(), "queueBanner"), "bannerAction"));
        QVERIFY(queueShows(desk, "Failed · Training diverged.|Failed · It does not fit."));
        QVERIFY(desk.shows("runList", RunTableModel::State, "Finished|Failed"));
        desk.clickCell("queueList", 1);
        QCOMPARE(desk.text("queueNote"), "It does not fit.");
        saveScreenshot(desk.window(), "runs-failed");
        QVERIFY(click(desk.window(), "retryEntry"));
        QVERIFY(queueShows(desk, "Failed · Training diverged.|Waiting"));
    }

    void closingInMidQueueLosesNothingAndPausingLasts()
    {
        RunsDesk desk;
        desk.engine.quick.holds = true;
        QVERIFY(openDemo(desk));
        QVERIFY(click(desk.window(), "queueRun") && clickWhenUsable(desk.window(), "queueRun"));
        QVERIFY(queueShows(desk, "Running|Waiting"));
        QVERIFY(desk.shows("runList", RunTableModel::State, "Running"));
        QVERIFY(click(desk.window(), "renameRun") && enter(desk.window(), "runName", "Mine"));
        QVERIFY(waitFor([&] { return desk.text("runStatus").startsWith("Mine · training"); }));
        desk.window().close();
        QVERIFY(click(desk.window(), "stopAndClose"));
        QVERIFY(waitFor([&] { return !desk.window().isVisible(); }));

        QVERIFY(desk.openRuns(1));
        QVERIFY(waitFor([&] { return desk.engine.quick.resumes == 1; }));
        QVERIFY(clickWhenUsable(desk.window(), "pauseQueue"));
        QVERIFY(queueShows(desk, "To be resumed|Waiting"));

        desk.engine.quick.holds = false;
        QVERIFY(desk.openRuns(1));
        QVERIFY(clickWhenUsable(desk.window(), "startQueue"));
        QVERIFY(desk.shows("runList", RunTableModel::State, "Finished|Finished"));
        QVERIFY(desk.column("runList", RunTableModel::Name).contains("Mine"));
        QCOMPARE(desk.engine.quick.starts.load(), 2);
        QCOMPARE(desk.engine.quick.resumes.load(), 2);
    }

    void theWindowTakesTurnsWithAnotherProgram()
    {
        RunsDesk desk;
        addSeeds({1});
        RunQueue().change([](QueueContent& content) { content.carriesOn = true; });
        auto other = std::make_unique<QueueWorker>(startWorker());
        QVERIFY(other->takeNext());
        QVERIFY(openDemo(desk));
        QVERIFY(queueShows(desk, "Running"));
        QVERIFY(!isUsable(desk.window(), "startQueue") && !isUsable(desk.window(), "pauseQueue"));
        QVERIFY(click(desk.window(), "queueRun"));
        QVERIFY(queueShows(desk, "Running|Waiting"));
        QCOMPARE(desk.engine.quick.starts.load(), 0);
        other.reset();
        QVERIFY(desk.shows("runList", RunTableModel::State, "Finished|Finished"));
    }

    void aDamagedQueueIsTold()
    {
        RunsDesk desk;
        desk.home.write(RunQueue::file(), "[");
        const auto& banner = child<Banner>(desk.openWindow(), "queueBanner");
        QVERIFY(waitFor([&] { return banner.isVisible() && banner.detail().contains("queue-damaged-1.json"); }));
    }
};

HEADROOM_TEST(QueuePageTest)

} // namespace headroom::test

#include "QueuePageTest.moc"
