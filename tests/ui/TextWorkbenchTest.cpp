#include "engine/TorchEngine.h"
#include "metrics/Metric.h"
#include "runs/RunFolder.h"
#include "tests/support/Suite.h"
#include "tests/support/TinyJobs.h"
#include "tests/ui/DataDesk.h"
#include "ui/itemmodels/OutputModel.h"
#include "ui/shell/MainWindow.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/KeyFigure.h"

#include <QLineEdit>
#include <QProgressBar>
#include <QTableView>

namespace fs = std::filesystem;

namespace headroom::test {

/// Each task of text and speech through the real window and the real engine, on tiny models.
class TextWorkbenchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init()
    {
        m_scratch = std::make_unique<ScratchFolder>();
        m_window = std::make_unique<MainWindow>(*m_engine);
        m_window->resize(1440, 900);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    }

    void cleanup() { m_window.reset(); }

    void fromDataToAnExportedModel_data()
    {
        QTest::addColumn<QString>("side");
        QTest::addColumn<QString>("longest"); // in tokens: bytes and the special ones, or CTC's letters
        QTest::addColumn<QString>("metric");
        QTest::addColumn<int>("heldOut");
        QTest::newRow("bert") << "input" << "30" << "accuracy" << 9;
        QTest::newRow("t5") << "input" << "41" << "chrf" << 9;
        QTest::newRow("whisper") << "target" << "6" << "wer" << 4;
        QTest::newRow("wav2vec2-ctc") << "target" << "5" << "wer" << 4;
    }

    void fromDataToAnExportedModel()
    {
        m_job = tinyJob(QTest::currentDataTag(), *m_scratch);
        for (const auto step : {&TextWorkbenchTest::chooseTheModel, &TextWorkbenchTest::train,
                                &TextWorkbenchTest::exportTheModel, &TextWorkbenchTest::compareResultsWithTheExport}) {
            (this->*step)();
            if (QTest::currentTestFailed()) {
                return;
            }
        }
    }

    void anEmptiedPrefixIsAutomaticAgain()
    {
        QVERIFY(configure(tinyJob("t5", *m_scratch)));
        const auto prefixed = [&](const QString& typed, const QString& longest) {
            return enter(*m_window, "prefix", typed) && waitFor([&] { return figure("inputLongest") == longest; });
        };
        QVERIFY(prefixed("none", "30"));
        QVERIFY(prefixed("de: ", "34"));
        QVERIFY(prefixed("", "41"));
        QCOMPARE(child<QLineEdit>(*m_window, "prefix").text(), "");
        QCOMPARE(child<QLineEdit>(*m_window, "prefix").placeholderText(), "Auto: “to German: ”");
    }

    void underCtcTranscriptsHaveNoLimitUnlessOneIsSet()
    {
        QVERIFY(configure(tinyJob("wav2vec2-ctc", *m_scratch)));
        QVERIFY(click(*m_window, "section-text"));
        QCOMPARE(child(*m_window, "max_length").findChild<QLineEdit*>()->placeholderText(), "Auto: no limit");
        QVERIFY(isUsable(*m_window, "targetLongest") && !isUsable(*m_window, "targetOver"));
        const QWidget& chart = child(*m_window, "targetTokens");
        QCOMPARE(chart.accessibleName(), "Transcripts: median 5, longest 5; no limit");

        QVERIFY(enter(*m_window, "max_length", "8"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "targetOver"); }));
        QVERIFY(chart.accessibleName().endsWith("at a limit of 8"));
    }

    void aLongEvaluationHasItsOwnBarAndCanBeStopped()
    {
        QVERIFY(configure(endlessEvaluation(*m_scratch)));
        QVERIFY(click(*m_window, "start"));
        const auto& bar = child<QProgressBar>(*m_window, "evaluationProgress");
        QVERIFY(waitFor([&] { return bar.isVisible() && text("evaluationText").endsWith(" left"); }));
        const QString earlier = text("evaluationText");
        QVERIFY2(earlier.contains(" of 4,500, "), qPrintable(earlier));
        QVERIFY(waitFor([&] { return text("evaluationText") != earlier && bar.value() > 0; }));
        QVERIFY(waitFor([&] { return text("runStatus").contains("evaluating ("); }));
        saveScreenshot(*m_window, "real-evaluating");

        QVERIFY(click(*m_window, "stop"));
        QVERIFY(waitFor([&] { return !isUsable(*m_window, "stop") && !bar.isVisible(); }));
        QVERIFY(waitFor([&] { return run().summary().status == RunStatus::Stopped; }));
        saveScreenshot(*m_window, "real-evaluation-stopped");
    }

private:
    RunFolder run() const { return RunFolder(*m_scratch / "run"); }
    fs::path exported() const { return *m_scratch / "model"; }
    QString text(const QString& name) const { return child<QLabel>(*m_window, name).text(); }
    QString figure(const QString& name) const { return child<KeyFigure>(*m_window, name).value(); }

    void savePage(const QString& page) const
    {
        saveScreenshot(*m_window, QString("real-%1-%2").arg(QTest::currentDataTag(), page));
    }

    /// Opens the job as a run file, and goes on to the Configure page once it can start.
    [[nodiscard]] bool configure(Json job) const
    {
        job["output_dir"] = "run";
        m_window->open(toQString(m_scratch->write("job.json", toText(job)).string()));
        return clickWhenUsable(*m_window, "page-configure") && waitFor([&] { return isUsable(*m_window, "start"); });
    }

    void chooseTheModel()
    {
        QFETCH(const QString, side);
        QFETCH(const QString, longest);
        Json withTheDefaultModel = m_job;
        withTheDefaultModel.erase("model");
        QVERIFY(configure(withTheDefaultModel));
        QVERIFY(click(*m_window, "anotherModel"));
        QVERIFY(enter(*m_window, "modelName", toQString(m_job.at("model").get<std::string>())));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "start"); }));
        savePage("configure");
        QCOMPARE(figure(side + "Longest"), longest);

        QVERIFY(click(*m_window, "page-data"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, side + "Tokens"); }));
        QVERIFY(clickWhenUsable(*m_window, "showModelInput"));
        savePage("data");
    }

    void train()
    {
        QVERIFY(clickWhenUsable(*m_window, "configureRun"));
        QVERIFY(clickWhenUsable(*m_window, "start"));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "seeResults") && !isUsable(*m_window, "stop"); }));
        QCOMPARE(run().summary().status, RunStatus::Finished);
        savePage("monitor");
    }

    void exportTheModel()
    {
        QVERIFY(click(*m_window, "seeResults"));
        QVERIFY(clickWhenUsable(*m_window, "export"));
        QVERIFY(enter(*m_window, "exportFolder", toQString(exported().string())));
        QVERIFY(waitFor([&] { return child<Banner>(*m_window, "exportBanner").title().startsWith("Exported"); }));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "confusionMatrix") || isUsable(*m_window, "outputs"); }));
        savePage("results");
    }

    void compareResultsWithTheExport()
    {
        QFETCH(const QString, metric);
        QFETCH(const int, heldOut);
        const std::string name = metric.toStdString();
        QCOMPARE(figure(metric), toQString(formatScore(name, scoreOf(run().checkpoint().metrics, name))));
        if (metric == "accuracy") {
            QCOMPARE(child<QTableView>(*m_window, "confusionMatrix").model()->rowCount(), 3);
            return;
        }
        const OutputModel& outputs = *m_window->findChild<OutputModel*>();
        QVERIFY(waitFor([&] { return outputs.textsAt(0) != nullptr; }));
        QCOMPARE(outputs.rowCount(), heldOut);
        const auto [input, reference, output] = *outputs.textsAt(0);
        QVERIFY(!reference.markedParts().isEmpty()); // after so few steps, the worst one is wrong
        QCOMPARE(output.text.simplified(), writtenByTheExport(input.text.toStdString()).simplified());
    }

    /// For a text, or for the clip of that name.
    QString writtenByTheExport(const std::string& input) const
    {
        PredictionInputs inputs;
        if (input.ends_with(".wav")) {
            inputs.paths.push_back(*m_scratch / "commands" / input);
        } else {
            inputs.texts.push_back(input);
        }
        QString written;
        m_engine->predict({{"model", exported().string()}, {"device", "cpu"}, {"threads", 1}}, inputs,
                          [&](const Prediction& each) { written = toQString(each.text.value_or(each.error)); }, {});
        return written;
    }

    std::unique_ptr<Engine> m_engine = makeTorchEngine();
    std::unique_ptr<ScratchFolder> m_scratch;
    std::unique_ptr<MainWindow> m_window;
    Json m_job;
};

HEADROOM_TEST(TextWorkbenchTest)

} // namespace headroom::test

#include "TextWorkbenchTest.moc"
