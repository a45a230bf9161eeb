#include "ui/pages/monitor/MonitorPage.h"

#include "runs/RunStory.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"
#include "tests/ui/Driving.h"
#include "tests/ui/ScriptedEngine.h"
#include "tests/ui/ScriptedRun.h"
#include "tests/ui/TaskScripts.h"
#include "ui/plots/RunPlot.h"
#include "ui/state/RunFeed.h"
#include "ui/state/Runner.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/KeyFigure.h"

#include <QAbstractItemModelTester>
#include <QDialog>
#include <QLineEdit>
#include <QListView>
#include <QMenu>
#include <QSignalSpy>

#include <atomic>
#include <condition_variable>
#include <mutex>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using test::child;
using test::click;
using test::isUsable;
using test::ScriptedRun;

/// A 1280x720 window, less the rail and the status bar.
constexpr QSize SmallPage(1208, 692);
constexpr QSize LargePage(1368, 872);
/// In ms. The plots of a live run rest for longer than its figures.
constexpr int PlotPatience = 15'000;

/// Trains to step 86 and waits there to be stopped. A resumed run finishes.
class TrainingEngine : public test::ScriptedEngine {
public:
    std::atomic<bool> refusesToResume = false;

    RunSummary train(const Options& options, RunControl& runControl, const Job& job) override
    {
        ScriptedRun run(fs::path(options.text("output_dir")));
        runControl.onStarted(run.trainTo(86).path());
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait(lock, job.stop, [] { return false; });
        return run.save().end(RunStatus::Stopped);
    }

    RunSummary resume(const fs::path& folder, const Options& /*changes*/, RunControl& runControl,
                      const Job& /*job*/) override
    {
        if (refusesToResume) {
            throw badInput("The data <b>moved</b>.");
        }
        ScriptedRun run{RunFolder(folder)};
        runControl.onStarted(run.path());
        return run.trainTo(ScriptedRun::TotalSteps).end(RunStatus::Finished);
    }
};

struct Bench {
    test::ScratchFolder scratch;
    TrainingEngine engine;
    Runner runner{engine};
    RunFeed feed;
    MonitorPage page{feed, runner};

    explicit Bench(const QSize& size = SmallPage)
    {
        QObject::connect(&runner, &Runner::started, &feed, &RunFeed::open);
        page.resize(size);
        page.show();
    }

    [[nodiscard]] bool open(const fs::path& run)
    {
        feed.open(run);
        return QTest::qWaitFor([this] { return isUsable(page, "runPlot"); });
    }

    RunPlot& plot() const { return child<RunPlot>(page, "runPlot"); }
    const QCPGraph& graph(const QString& name) const { return *plot().findChild<QCPGraph*>(name); }
    QString figure(const QString& name) const { return child<KeyFigure>(page, name).value(); }
    const Banner& banner() const { return child<Banner>(page, "runBanner"); }

    QPoint pointAt(double position) const
    {
        const QCPAxis* axis = graph("ram").keyAxis();
        return {qRound(axis->coordToPixel(position)), axis->axisRect()->center().y()};
    }

    QStringList controls() const
    {
        QStringList names{"pause", "stop", "resume", "seeResults"};
        names.removeIf([this](const QString& name) { return !isUsable(page, name); });
        return names;
    }
};

} // namespace

class MonitorPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void errorRatesMayPassOneAndTheLowestIsBest()
    {
        Bench bench;
        ScriptedRun(bench.scratch / "run", test::transcriptionScript()).trainTo(100).end(RunStatus::Finished);
        QVERIFY(bench.open(bench.scratch / "run"));
        QVERIFY(bench.graph("wer").valueAxis()->range().contains(1.42));
        QVERIFY(!bench.graph("accuracy").valueAxis()->axisRect()->visible());
        QCOMPARE(bench.figure("bestFigure"), "10.0%");
        QVERIFY(bench.plot().accessibleDescription().contains("Validation errors: WER 12.0%; CER 4.8%."));
        test::saveScreenshot(bench.page, "monitor-speech");
    }

    void anEvaluationHasItsOwnBarAndTimeLeft()
    {
        Bench bench;
        ScriptedRun run(bench.scratch / "run", test::translationScript());
        run.trainTo(90).log(PhaseEvent{.phase = Phase::Evaluate, .total = 6400}).pass(12, 1040);
        run.log(PhaseEvent{.phase = Phase::Evaluate, .done = 1600, .total = 6400, .secondsLeft = 96});
        QVERIFY(bench.open(run.path()));
        QVERIFY(isUsable(bench.page, "evaluationProgress"));
        const auto& bar = child<QProgressBar>(bench.page, "evaluationProgress");
        QCOMPARE(bar.value() * 4, bar.maximum());
        QCOMPARE(child<QLabel>(bench.page, "evaluationText").text(), "1,600 of 6,400, 1 min 36 s left");
        QCOMPARE(bench.figure("timeFigure"), "1 min 36 s");

        // The outputs' length of 140 has no part in the scale.
        const QCPRange scale = bench.graph("bleu").valueAxis()->range();
        QVERIFY(scale.contains(59.5) && scale.upper < 70);
        QCOMPARE(bench.figure("bestFigure"), "37.5");
        const std::vector<StoryEntry> story = storyOf(bench.feed.history());
        QCOMPARE(story.front().notice.detail, "100 steps over 320 pairs, on the CPU.");
        QCOMPARE(story.back().notice.title, "No gain: BLEU 37.0");
        QVERIFY(story.back().notice.detail.starts_with("Epoch 9, 1 output cut off."));
        test::saveScreenshot(bench.page, "monitor-evaluating");

        run.log(PhaseEvent{.phase = Phase::Train});
        QVERIFY(test::waitFor([&] { return !bar.isVisible(); }));
    }

    void followsARunThatAnotherProgramWrites()
    {
        Bench bench;
        ScriptedRun run(bench.scratch / "run", {.skippedStep = 33});
        QVERIFY(bench.open(run.trainTo(25).path()));
        QAbstractItemModel* events = child<QListView>(bench.page, "events").model();
        const QAbstractItemModelTester tester(events);
        QCOMPARE(bench.graph("loss").dataCount(), 25);
        QCOMPARE(bench.banner().title(), "Another program is training this run");
        QCOMPARE(bench.controls(), QStringList{"seeResults"});
        const int samples = bench.graph("ram").dataCount();

        run.trainTo(86);
        QTRY_COMPARE(bench.figure("stepFigure"), "86");
        QTRY_COMPARE_WITH_TIMEOUT(bench.graph("loss").dataCount(), 85, PlotPatience);
        QCOMPARE(bench.graph("skipped").dataCount(), 1);
        QCOMPARE(bench.graph("accuracy").dataCount(), 9);
        QCOMPARE_GT(bench.graph("ram").dataCount(), samples);
        QVERIFY(!bench.graph("vram").realVisibility());
        QCOMPARE(bench.figure("speedFigure"), "12.8");
        QCOMPARE(bench.figure("timeFigure"), "41 s");
        QCOMPARE(bench.figure("bestFigure"), "93.8%");
        QCOMPARE(bench.figure("memoryFigure"), "512 MiB");
        QCOMPARE(child<QLabel>(bench.page, "activity").text(), "Epoch 9 of 10");
        QCOMPARE(child<QLabel>(bench.page, "otherMemory").text(), "4.0 GiB");
        QCOMPARE(events->index(0, 0).data().toString(), "New best: 93.8%");
        QCOMPARE(bench.page.size(), SmallPage);
        test::saveScreenshot(bench.page, "monitor-small");
    }

    void memoryIsStackedByOwnerUnderItsLines()
    {
        constexpr double MiB = 1 << 20;
        Bench bench;
        ScriptedRun run(bench.scratch / "run", {});
        run.trainTo(14).log(
            RecoveryEvent{.cause = "The run reached its budget.", .change = "Micro-batches now hold 2 clips."});
        QVERIFY(bench.open(run.trainTo(16).path()));

        const auto latest = [&](const char* name) {
            return std::prev(bench.graph(name).data()->constEnd())->value / MiB;
        };
        QCOMPARE(latest("ram-runtime"), 150);
        QCOMPARE(latest("ram-optimizer"), 600);
        QCOMPARE(latest("ram-budget"), 2048);
        QCOMPARE(latest("ram-forecast"), 1600);
        QCOMPARE(bench.graph("ram-recoveries").dataCount(), 1);
        QCOMPARE_GT(bench.graph("ram").valueAxis()->range().upper, 2048 * MiB);
        const QString legend = child(bench.page, "runPlot").accessibleDescription();
        QVERIFY2(legend.contains("Optimizer 300 MiB") && !legend.contains("Gradients"), qPrintable(legend));
        QCOMPARE(child<QLabel>(bench.page, "largestOther").text(), "python3, pid 4121: 3.0 GiB");
        QCOMPARE(child<QListView>(bench.page, "events").model()->index(0, 0).data().toString(),
                 "Memory ran out, and the work was redone");
        test::saveScreenshot(bench.page, "monitor-recovery");
    }

    void aGpuRunShowsItsVram()
    {
        Bench bench;
        ScriptedRun run(bench.scratch / "ast-esc10-fold5", {.gpu = true});
        run.log(Notice{.severity = Severity::Warning, .title = "<b>x</b>", .detail = std::string(90, 'a')});
        QVERIFY(bench.open(run.trainTo(86).path()));
        QVERIFY(bench.graph("vram").realVisibility());
        QCOMPARE(bench.graph("vram").dataCount(), bench.graph("ram").dataCount());
        QCOMPARE(bench.figure("memoryFigure"), "512 MiB");
        QCOMPARE(child<QLabel>(bench.page, "freeMemory").text(), "1.0 GiB");
        QCOMPARE(bench.page.size(), SmallPage);
        test::saveScreenshot(bench.page, "monitor-gpu-small");
        bench.page.resize(LargePage);
        test::saveScreenshot(bench.page, "monitor-gpu");
    }

    void aRunWithoutEvaluationHasNoScorePanel()
    {
        Bench bench;
        ScriptedRun(bench.scratch / "run", {.evaluated = false}).trainTo(100).end(RunStatus::Finished);
        QVERIFY(bench.open(bench.scratch / "run"));
        QVERIFY(!bench.graph("accuracy").realVisibility());
        QVERIFY(!bench.plot().accessibleDescription().contains("Validation"));
        test::saveScreenshot(bench.page, "monitor-unevaluated");
    }

    void pausesStopsAndResumes()
    {
        Bench bench(LargePage);
        bench.runner.start({{"output_dir", (bench.scratch / "ast-esc10-fold5").string()}});
        QTRY_COMPARE(bench.figure("stepFigure"), "86");
        QCOMPARE(bench.controls(), QStringList({"pause", "stop"}));
        QTest::mouseMove(&bench.plot(), bench.pointAt(181));
        test::saveScreenshot(bench.page, "monitor");

        QVERIFY(click(bench.page, "pause"));
        QCOMPARE(bench.runner.state(), Runner::State::Paused);
        QVERIFY(click(bench.page, "pause"));
        QCOMPARE(bench.runner.state(), Runner::State::Running);

        QVERIFY(click(bench.page, "stop"));
        QTRY_COMPARE(bench.controls(), QStringList({"resume", "seeResults"}));
        QVERIFY(!bench.banner().isVisible());

        QVERIFY(click(bench.page, "resume"));
        QTRY_COMPARE(bench.figure("stepFigure"), "100");
        QTRY_COMPARE(bench.controls(), QStringList{"seeResults"});
        QCOMPARE(bench.graph("loss").dataCount(), 100);
        const QSignalSpy results(&bench.page, &MonitorPage::resultsRequested);
        QVERIFY(click(bench.page, "seeResults"));
        QCOMPARE(results.count(), 1);
    }

    void anInterruptedRunResumesFromItsCheckpoint()
    {
        Bench bench;
        ScriptedRun(bench.scratch / "run").trainTo(37);
        QVERIFY(bench.open(bench.scratch / "run"));
        QCOMPARE(bench.banner().title(), "The run was interrupted");
        QVERIFY(bench.banner().detail().contains("step-30"));

        bench.engine.refusesToResume = true;
        QVERIFY(click(bench.page, "resume"));
        QTRY_COMPARE(bench.banner().detail(), "The data <b>moved</b>.");
        test::saveScreenshot(bench.page, "monitor-refused");

        bench.engine.refusesToResume = false;
        QVERIFY(click(bench.page, "resume"));
        QTRY_COMPARE(bench.figure("stepFigure"), "100");
        QTRY_VERIFY(!bench.feed.isLive());
        QCOMPARE(bench.graph("loss").dataCount(), 100);
        QTRY_VERIFY(!bench.banner().isVisible());
    }

    void aFailureWithoutACheckpointOffersNoResume()
    {
        Bench bench;
        ScriptedRun(bench.scratch / "run").trainTo(1).end(RunStatus::Failed, "The disk is full.");
        QVERIFY(bench.open(bench.scratch / "run"));
        QCOMPARE(bench.banner().detail(), "The disk is full. It saved no checkpoint, so it cannot be resumed.");
        QCOMPARE(bench.controls(), QStringList());
        test::saveScreenshot(bench.page, "monitor-failed");
    }

    void anotherRunOnShowLeadsBackToTheActiveOne()
    {
        Bench bench;
        ScriptedRun(bench.scratch / "old").trainTo(20).end(RunStatus::Stopped);
        bench.runner.start({{"output_dir", (bench.scratch / "new").string()}});
        QTRY_VERIFY(isUsable(bench.page, "pause"));
        QVERIFY(bench.open(bench.scratch / "old"));
        QCOMPARE(bench.controls(), QStringList{"seeResults"});
        QVERIFY(click(bench.page, "bannerAction"));
        QTRY_COMPARE(bench.controls(), QStringList({"pause", "stop"}));
    }

    void theCursorReadsEveryCurve()
    {
        Bench bench;
        ScriptedRun run(bench.scratch / "run");
        QVERIFY(bench.open(run.trainTo(86).path()));
        QVERIFY(click(bench.page, "byStep"));
        QTest::mouseMove(&bench.plot(), bench.pointAt(55));
        const QString reading = bench.plot().accessibleDescription();
        QVERIFY2(reading.contains("step 55.") && reading.contains("Accuracy 90.0%") && reading.contains("2.50e−5") &&
                     reading.contains("1,536 MiB"),
                 qPrintable(reading));
        QTest::keyClick(&bench.plot(), Qt::Key_Left);
        QVERIFY(bench.plot().accessibleDescription().contains("step 54."));
        test::saveScreenshot(bench.page, "monitor-steps");
    }

    void zoomingLeavesOffFollowingUntilAsked()
    {
        Bench bench;
        ScriptedRun run(bench.scratch / "run");
        QVERIFY(bench.open(run.trainTo(50).path()));
        RunPlot& plot = bench.plot();
        QVERIFY(!isUsable(bench.page, "follow"));

        const QPoint middle = bench.pointAt(70);
        QWheelEvent wheel(middle, plot.mapToGlobal(middle), {}, {0, 600}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&plot, &wheel);
        QCOMPARE_LT(plot.visibleRange().size(), 50);
        QCOMPARE_LE(std::abs(bench.pointAt(70).x() - middle.x()), 2);

        QTest::mousePress(&plot, Qt::LeftButton, {}, middle);
        QTest::mouseMove(&plot, middle + QPoint(100, 0));
        QTest::mouseRelease(&plot, Qt::LeftButton, {}, middle + QPoint(100, 0));
        QCOMPARE_LE(std::abs(bench.pointAt(70).x() - middle.x() - 100), 2);
        test::saveScreenshot(bench.page, "monitor-zoomed");

        const QCPRange zoomed = plot.visibleRange();
        QSignalSpy redrawn(&plot, &QCustomPlot::afterReplot);
        run.trainTo(60);
        QTRY_COMPARE(bench.figure("stepFigure"), "60");
        QVERIFY(redrawn.count() > 0 || redrawn.wait(PlotPatience));
        QVERIFY(bench.graph("loss").keyAxis()->range() == zoomed);
        QVERIFY(click(bench.page, "follow"));
        QVERIFY(plot.visibleRange().contains(bench.feed.history().time()));

        QTest::keyClick(&plot, Qt::Key_Plus);
        QVERIFY(!plot.isFollowing());
        QTest::keyClick(&plot, Qt::Key_Minus);
        QVERIFY(plot.isFollowing());
    }

    void aLongRunIsThinnedAndKeepsItsSpike()
    {
        RunHistory history;
        for (int step = 1; step <= 200'000; ++step) {
            const double loss = step == 123'456 ? 40 : 1 + 0.5 * std::sin(step);
            history.add({.time = step / 10.0, .step = step, .body = StepEvent{.loss = loss}});
        }
        RunPlot plot(history);
        plot.resize(1000, 600);
        plot.show();
        const auto* loss = plot.findChild<QCPGraph*>("loss");
        bool found = false;
        QCOMPARE(loss->getValueRange(found).upper, 40.0);
        QCOMPARE_LE(loss->dataCount(), plot.width());
        test::saveScreenshot(plot, "monitor-long");
    }

    void aHiddenPageDrawsNothing()
    {
        Bench bench;
        ScriptedRun run(bench.scratch / "run");
        QVERIFY(bench.open(run.trainTo(10).path()));
        bench.page.hide();
        run.trainTo(100).end(RunStatus::Finished);
        QTRY_VERIFY(!bench.feed.isLive());
        QCOMPARE(bench.graph("loss").dataCount(), 10);
        bench.page.show();
        QCOMPARE(bench.graph("loss").dataCount(), 100);
    }

    void savesPlots_data()
    {
        QTest::addColumn<QByteArray>("beginning");
        QTest::newRow("png") << QByteArray("\x89PNG");
        QTest::newRow("pdf") << QByteArray("%PDF");
        QTest::newRow("csv") << QByteArray("curve,step,seconds,value\nloss,1,");
    }

    void savesPlots()
    {
        QFETCH(const QByteArray, beginning);
        const QString format = QTest::currentDataTag();
        Bench bench;
        ScriptedRun run(bench.scratch / "run");
        QVERIFY(bench.open(run.trainTo(50).path()));

        child<QPushButton>(bench.page, "savePlots").menu()->findChild<QAction*>(format)->trigger();
        auto& dialog = child<QDialog>(bench.page, "savePlotsDialog");
        // Typing would open a list of completions, which takes the keys.
        child<QLineEdit>(dialog, "fileNameEdit").setText(QString::fromStdString(bench.scratch / "plots"));
        dialog.accept();
        QTRY_COMPARE(child<Banner>(bench.page, "saveBanner").title(), "Saved the plots");

        QFile file(bench.scratch / ("plots." + format.toStdString()));
        QVERIFY(file.open(QIODevice::ReadOnly));
        QVERIFY(file.readAll().startsWith(beginning));
    }

    void offersRecentRunsAndANewOne()
    {
        const test::ScratchFolder scratch;
        ScriptedRun(scratch / "rain & wind").trainTo(20).end(RunStatus::Stopped);
        ScriptedRun(scratch / "birds").trainTo(100).end(RunStatus::Finished);
        Bench bench;
        const QSignalSpy configure(&bench.page, &MonitorPage::configureRequested);
        QVERIFY(click(bench.page, "configureRun"));
        QCOMPARE(configure.count(), 1);
        QTRY_VERIFY(isUsable(bench.page, "recentRuns"));
        test::saveScreenshot(bench.page, "monitor-empty");

        auto& list = child<QListView>(bench.page, "recentRuns");
        const QModelIndex birds = list.model()->match(list.model()->index(0, 0), Qt::DisplayRole, "birds").value(0);
        QCOMPARE(birds.data(Qt::AccessibleDescriptionRole).toString(), "Finished after 100 steps · 93.8% accuracy");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(birds).center());
        QTRY_COMPARE(bench.figure("stepFigure"), "100");

        for (QAction* action : child<QPushButton>(bench.page, "openRun").menu()->actions()) {
            if (action->text().startsWith("rain && wind")) {
                action->trigger();
            }
        }
        QTRY_COMPARE(bench.figure("stepFigure"), "20");
    }

    void saysWhyAFolderCannotBeRead()
    {
        Bench bench;
        bench.feed.open(bench.scratch.path());
        QTRY_COMPARE(bench.feed.state(), RunFeed::State::Failed);
        QVERIFY(bench.feed.error().contains("not a run folder"));
        QVERIFY(isUsable(bench.page, "configureRun"));

        ScriptedRun(bench.scratch / "run").trainTo(20).end(RunStatus::Stopped);
        QVERIFY(bench.open(bench.scratch / "run/"));
        QCOMPARE(bench.feed.name(), "run");
        fs::remove_all(bench.scratch / "run");
        bench.feed.refresh();
        QTRY_COMPARE(bench.banner().title(), "The run's folder can no longer be read");
        QCOMPARE(bench.graph("loss").dataCount(), 20);
    }
};

HEADROOM_TEST(MonitorPageTest)

} // namespace headroom

#include "MonitorPageTest.moc"
