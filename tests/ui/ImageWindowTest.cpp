#include "engine/TorchEngine.h"
#include "metrics/Metric.h"
#include "runs/RunFolder.h"
#include "tests/support/Paths.h"
#include "tests/support/Pictures.h"
#include "tests/support/Suite.h"
#include "tests/ui/DataDesk.h"
#include "tests/ui/ScriptedEngine.h"
#include "tests/ui/ScriptedRun.h"
#include "ui/images/PictureView.h"
#include "ui/plots/RunPlot.h"
#include "ui/shell/MainWindow.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/KeyFigure.h"

namespace headroom::test {

/// Segmentation through the whole window.
class ImageWindowTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { m_window.reset(); }

    void fromDataToAnExportedModel()
    {
        showWindow(*m_engine);
        const Json job{{"data", writeShapes(m_scratch / "shapes", {.width = 48, .height = 40}, 12, 4).string()},
                       {"output_dir", "run"},
                       {"max_steps", 12},
                       {"eval_steps", 6},
                       {"save_steps", 6},
                       {"learning_rate", 0.01},
                       {"device", "cpu"},
                       {"threads", 1}};
        m_window->open(toQString(m_scratch.write("job.json", toText(job)).string()));
        QVERIFY(clickWhenUsable(*m_window, "page-configure"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "start"); }));
        QVERIFY(click(*m_window, "anotherModel"));
        QVERIFY(enter(*m_window, "modelName", toQString(fixture("segformer/model").string())));
        QVERIFY(enter(*m_window, "image_size", "32"));

        QVERIFY(click(*m_window, "page-data"));
        QVERIFY(clickWhenUsable(*m_window, "showModelInput"));
        QVERIFY(waitFor([&] { return child<PictureView>(*m_window, "imageView").picture().size() == QSize(32, 32); }));

        QVERIFY(clickWhenUsable(*m_window, "configureRun"));
        QVERIFY(clickWhenUsable(*m_window, "start"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "seeResults") && !isUsable(*m_window, "stop"); }));
        const RunFolder run(m_scratch / "run");
        QCOMPARE(run.summary().status, RunStatus::Finished);
        const QString best = toQString(formatScore("mean_iou", scoreOf(run.checkpoint().metrics, "mean_iou")));
        QTRY_COMPARE(child<KeyFigure>(*m_window, "bestFigure").value(), best);
        saveScreenshot(*m_window, "real-images-monitor");

        QVERIFY(click(*m_window, "seeResults"));
        QVERIFY(clickWhenUsable(*m_window, "export"));
        QVERIFY(enter(*m_window, "exportFolder", toQString((m_scratch / "model").string())));
        QVERIFY(waitFor([&] { return child<Banner>(*m_window, "exportBanner").title().startsWith("Exported"); }));
        QCOMPARE(readJsonFile(m_scratch / "model/config.json").at("id2label").at("1"), Json("disc"));
        QCOMPARE(readJsonFile(m_scratch / "model/preprocessor_config.json").at("size").at("width"), Json(32));
    }

    void fromADroppedFolderToARunningJob()
    {
        REQUIRE_REAL_DATA(streets, "camvid");
        showWindow(m_scripted);
        QVERIFY(dropOn(*m_window, {QUrl::fromLocalFile(toQString(streets.string()))}));
        QVERIFY(clickWhenUsable(*m_window, "configureRun"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "start"); }));
        m_window->resize(1440, 1240);
        saveScreenshot(*m_window, "configure-camvid");
        QVERIFY(click(*m_window, "start"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "stop"); }));
    }

    void theMonitorPlotsMeanIouAndPixelAccuracy()
    {
        showWindow(m_scripted);
        ScriptedRun(m_scratch / "streets", {.task = TaskKind::ImageSegmentation})
            .trainTo(90)
            .save()
            .end(RunStatus::Stopped);
        m_window->open(toQString((m_scratch / "streets").string()));
        QVERIFY(waitFor([&] { return child<KeyFigure>(*m_window, "bestFigure").value() == "75.0%"; }));
        QVERIFY(click(*m_window, "page-monitor"));
        const auto& plot = child<RunPlot>(*m_window, "runPlot");
        QTRY_VERIFY(plot.accessibleDescription().contains("Validation scores: Mean IoU 74.0%; Pixel accuracy 94.0%."));
        QCOMPARE(plot.accessibleDescription().count("Validation scores"), 1);
        saveScreenshot(*m_window, "monitor-images");
    }

private:
    void showWindow(Engine& engine)
    {
        m_window = std::make_unique<MainWindow>(engine);
        m_window->resize(1280, 720);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    }

    ScratchFolder m_scratch;
    ScriptedEngine m_scripted;
    std::unique_ptr<Engine> m_engine = makeTorchEngine();
    std::unique_ptr<MainWindow> m_window;
};

HEADROOM_TEST(ImageWindowTest)

} // namespace headroom::test

#include "ImageWindowTest.moc"
