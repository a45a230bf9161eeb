#include "engine/TorchEngine.h"
#include "runs/SweepReport.h"
#include "tests/support/Suite.h"
#include "tests/ui/Driving.h"
#include "tests/ui/RunsDesk.h"
#include "ui/plots/RunPlot.h"

#include <QElapsedTimer>

namespace fs = std::filesystem;
using namespace std::chrono_literals;

namespace headroom::test {
namespace {

/// Zooms in a little, the slowest view to pan, and times each frame of a drag across it.
void timePanning(RunPlot& plot)
{
    QTest::keyClick(&plot, Qt::Key_Plus);
    QTest::mousePress(&plot, Qt::LeftButton, {}, {200, 40});
    std::vector<qint64> frames;
    for (int frame = 1; frame <= 60; ++frame) {
        const double before = plot.visibleRange().lower;
        QElapsedTimer clock;
        clock.start();
        QTest::mouseMove(&plot, {200 + frame, 40});
        plot.repaint();
        frames.push_back(clock.elapsed());
        QVERIFY(plot.visibleRange().lower < before);
    }
    QTest::mouseRelease(&plot, Qt::LeftButton);
    std::ranges::sort(frames);
    qInfo("  a frame of a drag takes %lld ms, and %lld ms at most", frames[frames.size() / 2], frames.back());
}

} // namespace

/// Benchmarks, each of which runs only with its variable set.
class RunsPaceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aMillionSteps()
    {
        if (!qEnvironmentVariableIsSet("HEADROOM_BENCHMARK")) {
            QSKIP("HEADROOM_BENCHMARK is not set");
        }
        RunsDesk desk;
        const fs::path run = writeLongRun(1'000'000);
        qInfo("events.jsonl holds %lld MiB", static_cast<qint64>(fs::file_size(run / "events.jsonl") >> 20U));
        MainWindow& window = desk.openWindow();
        const auto time = [&](const char* button, const char* plot, const char* curve) {
            QElapsedTimer clock;
            clock.start();
            QVERIFY(click(window, button));
            QVERIFY(waitFor([&] { return peakOf(desk.graph(plot, curve)) == 9; }));
            qInfo("%s shows its spike after %lld ms", plot, clock.elapsed());
            saveScreenshot(window, QString("million-") + plot);
            timePanning(child<RunPlot>(window, plot));
            QCOMPARE(peakOf(desk.graph(plot, curve)), 9.0);
        };
        time("page-runs", "comparePlot", "raw0");
        time("showInMonitor", "runPlot", "loss");
    }

    /// HEADROOM_CROSS_VALIDATION is 1, or a JSON object of further options.
    void fiveFoldsOfEsc10FromOneClick()
    {
        const Json asked = Json::parse(qgetenv("HEADROOM_CROSS_VALIDATION").toStdString(), nullptr, false);
        if (asked.is_discarded()) {
            QSKIP("HEADROOM_CROSS_VALIDATION is not set");
        }
        REQUIRE_REAL_DATA(esc10, "esc10");
        const std::unique_ptr<Engine> engine = makeTorchEngine();
        RunsDesk desk;
        MainWindow& window = desk.openWindow(engine.get());
        Json options = {{"data", esc10.string()}};
        options.update(asked.is_object() ? asked : Json::object());
        window.open(QString::fromStdString(asked.is_object() ? desk.home.write("run.json", toText(options)) : esc10));
        QVERIFY(waitFor([&] { return child(window, "crossValidate").isEnabled(); }));
        QVERIFY(click(window, "page-runs") && click(window, "showSweeps"));

        QElapsedTimer clock;
        clock.start();
        QVERIFY(click(window, "crossValidate"));
        QVERIFY(waitFor([&] { return isUsable(window, "pauseQueue"); }));
        while (isUsable(window, "pauseQueue")) {
            QEventLoop loop;
            QTimer::singleShot(1s, &loop, &QEventLoop::quit);
            loop.exec();
        }
        QVERIFY(desk.shows("sweepTable", 1, "Finished|Finished|Finished|Finished|Finished|5 of 5 folds"));
        saveScreenshot(window, "esc10-folds");
        qInfo("After %lld s:\n%s", clock.elapsed() / 1000,
              describeSweep(sweepsAmong(RunCatalog().list()).at(0)).c_str());
    }
};

HEADROOM_TEST(RunsPaceTest)

} // namespace headroom::test

#include "RunsPaceTest.moc"
