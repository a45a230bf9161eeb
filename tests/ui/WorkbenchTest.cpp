#include "engine/TorchEngine.h"
#include "runs/RunFolder.h"
#include "runs/RunList.h"
#include "system/Memory.h"
#include "tests/support/Paths.h"
#include "tests/support/Sanitized.h"
#include "tests/support/Suite.h"
#include "tests/ui/Driving.h"
#include "ui/shell/MainWindow.h"
#include "ui/widgets/Banner.h"

#include <qcustomplot.h>

#include <algorithm>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

bool showsSpectrogram(const QCustomPlot& plot)
{
    return plot.isVisible() && std::ranges::any_of(plot.findChildren<QCPColorMap*>(), [](QCPColorMap* map) {
               map->data()->recalculateDataBounds();
               return map->visible() && map->data()->keySize() > 10 && map->data()->dataBounds().size() > 20; // dB
           });
}

/// How far to the right a curve of the Monitor page reaches; 0 until it has two points.
double reachOf(const MainWindow& window, const QString& curve)
{
    const auto* graph = child(window, "runPlot").findChild<QCPGraph*>(curve);
    return graph == nullptr || graph->dataCount() < 2 ? 0 : graph->dataMainKey(graph->dataCount() - 1);
}

bool curvesGrow(const MainWindow& window)
{
    if (!waitFor([&] { return reachOf(window, "loss") > 0 && reachOf(window, "ram") > 0; })) {
        return false;
    }
    const double loss = reachOf(window, "loss");
    const double ram = reachOf(window, "ram");
    return waitFor([&] { return reachOf(window, "loss") > loss && reachOf(window, "ram") > ram; });
}

std::string contentOf(const fs::path& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : std::string();
}

} // namespace

/// The whole job through the real window and the real engine. Each step carries on from the one before.
class WorkbenchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        m_engine = makeTorchEngine();
        m_window = std::make_unique<MainWindow>(*m_engine);
        m_window->resize(1440, 900);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    }

    void fromTheDemoToAnExportedModel()
    {
        for (const auto step : {&WorkbenchTest::openTheDemo, &WorkbenchTest::start, &WorkbenchTest::pauseAndStop,
                                &WorkbenchTest::resume, &WorkbenchTest::exportTheModel}) {
            (this->*step)();
            if (QTest::currentTestFailed()) {
                return;
            }
        }
    }

    void theForecastFollowsEditsAndAnOfferAppliesInOneClick()
    {
        const auto verdict = [&] { return child<QLabel>(*m_window, "verdict").text(); };
        QVERIFY(click(*m_window, "page-configure"));
        QVERIFY(click(*m_window, "resetToPreset"));
        QVERIFY(click(*m_window, "model-ast"));
        QVERIFY(enter(*m_window, "max_seconds", "5"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "offer-lora"); }));
        QVERIFY(verdict().startsWith("Fits"));
        saveScreenshot(*m_window, "forecast");

        const std::int64_t runtime = child<QLabel>(*m_window, "ram-runtime").text().remove(',').toLongLong();
        if (verdict() != "Fits the budget") {
            QSKIP("The rest needs a run on the CPU");
        }
        QCOMPARE(child<QLabel>(*m_window, "ram-weights").text(), "327");
        QVERIFY(enter(*m_window, "memory_budget", QString("%1MiB").arg(runtime + 600)));
        QVERIFY(waitFor(
            [&] { return child<Banner>(*m_window, "configureBanner").detail().contains("LoRA would fit in"); }));
        QCOMPARE(verdict(), "Does not fit");
        QVERIFY(!isUsable(*m_window, "start"));
        saveScreenshot(*m_window, "forecast-refused");

        QVERIFY(click(*m_window, "offer-lora"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "start"); }));
        QCOMPARE(child<QComboBox>(*m_window, "method").currentText(), "LoRA adapters");
        QCOMPARE(verdict(), "Fits the budget");
    }

    void laterRunsAddLittleMemory()
    {
        REQUIRE_TRUE_RESIDENT_SET();
        QVERIFY(click(*m_window, "page-configure"));
        QVERIFY(click(*m_window, "model-small-cnn"));
        QVERIFY(click(*m_window, "resetToPreset"));
        QVERIFY(enter(*m_window, "memory_budget", "auto"));
        QVERIFY(enter(*m_window, "num_train_epochs", "1"));
        std::int64_t afterFirst = 0;
        for (int run = 1; run <= 10; ++run) {
            const std::size_t runs = listRuns().size();
            QVERIFY(click(*m_window, "page-configure"));
            QVERIFY(clickWhenUsable(*m_window, "start"));
            QVERIFY(waitFor([&] {
                return listRuns().size() > runs && isUsable(*m_window, "runPlot") && !isUsable(*m_window, "stop") &&
                       isUsable(*m_window, "seeResults");
            }));
            afterFirst = run == 1 ? residentBytes() : afterFirst;
        }
        qInfo("Runs 2 to 10 added %.1f MiB", static_cast<double>(residentBytes() - afterFirst) / (1 << 20));
        QCOMPARE_LT(residentBytes() - afterFirst, 20 << 20);
    }

    void cleanupTestCase()
    {
        m_window.reset();
        m_engine.reset();
    }

private:
    void openTheDemo()
    {
        saveScreenshot(*m_window, "welcome");
        QVERIFY(click(*m_window, "openDemo"));
        QVERIFY(waitFor([&] { return showsSpectrogram(child<QCustomPlot>(*m_window, "clipPlot")); }));
        saveScreenshot(*m_window, "data");
    }

    void start()
    {
        QVERIFY(clickWhenUsable(*m_window, "configureRun"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "start"); }));
        saveScreenshot(*m_window, "configure");
        // So long that no machine finishes before it is stopped.
        QVERIFY(enter(*m_window, "num_train_epochs", "10000"));
        QVERIFY(click(*m_window, "start"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "runPlot"); }));
        QVERIFY(curvesGrow(*m_window));
        m_run = listRuns().front();
        QCOMPARE(RunFolder(m_run).options().number("num_train_epochs"), 10'000.0);
        QVERIFY(waitFor([&] { return RunFolder(m_run).checkpoints().size() > 1; }));
        QVERIFY(waitFor([&] { return child<QLabel>(*m_window, "runStatus").text().contains(", step "); }));
        saveScreenshot(*m_window, "monitor");
    }

    void pauseAndStop()
    {
        QVERIFY(click(*m_window, "pause"));
        QVERIFY(waitFor([&] { return child<QLabel>(*m_window, "activity").text().contains("Paused"); }));
        QVERIFY(click(*m_window, "stop"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "resume"); }));
        const RunFolder run(m_run);
        QCOMPARE(run.summary().status, RunStatus::Stopped);
        QCOMPARE(run.checkpoint("last").step, run.summary().steps);
    }

    void resume()
    {
        const RunFolder run(m_run);
        const std::int64_t stoppedAt = run.summary().steps;
        QVERIFY(click(*m_window, "resume"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "pause"); }));
        QVERIFY(curvesGrow(*m_window));
        QVERIFY(click(*m_window, "stop"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "resume"); }));
        QCOMPARE_GT(run.summary().steps, stoppedAt);
    }

    void exportTheModel()
    {
        const ScratchFolder scratch;
        const fs::path model = scratch / "model";
        QVERIFY(clickWhenUsable(*m_window, "seeResults"));
        QVERIFY(clickWhenUsable(*m_window, "export"));
        QVERIFY(enter(*m_window, "exportFolder", QString::fromStdString(model)));
        QVERIFY(waitFor([&] { return child<Banner>(*m_window, "exportBanner").title().startsWith("Exported"); }));
        saveScreenshot(*m_window, "results");

        const Checkpoint best = RunFolder(m_run).checkpoint();
        for (const char* name : {"config.json", "preprocessor_config.json", "model.safetensors", "README.md"}) {
            QVERIFY2(!contentOf(model / name).empty(), name);
        }
        QVERIFY(contentOf(model / "model.safetensors") == contentOf(best.folder / "model.safetensors"));
        QVERIFY(!fs::exists(model / TrainingStateFolder));
        const Evaluation scored = m_engine->evaluate({{"model", model.string()}, {"data", "demo"}}, {});
        QVERIFY(scoreOf(scored.metrics, "accuracy").has_value());
    }

    std::unique_ptr<Engine> m_engine;
    std::unique_ptr<MainWindow> m_window;
    fs::path m_run;
};

HEADROOM_TEST(WorkbenchTest)

} // namespace headroom::test

#include "WorkbenchTest.moc"
