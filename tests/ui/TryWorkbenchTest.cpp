#include "engine/TorchEngine.h"
#include "image/ImageFile.h"
#include "runs/RunFolder.h"
#include "runs/RunList.h"
#include "system/Memory.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FileContent.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"
#include "tests/support/TinyJobs.h"
#include "tests/ui/Driving.h"
#include "tests/ui/TryData.h"
#include "tests/ui/Trying.h"
#include "ui/images/PictureView.h"
#include "ui/plots/ClipPlot.h"
#include "ui/plots/DetectionLanes.h"
#include "ui/shell/MainWindow.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"

#include <QProcess>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

Options optionsOf(const Json& job)
{
    Options options;
    for (const auto& [name, value] : job.items()) {
        options.set(name, value);
    }
    return options;
}

/// What a tooltip reads as, and not its markup. Empty if there is none.
QString toolTipAt(QWidget& widget, QPoint point)
{
    QHelpEvent help(QEvent::ToolTip, point, widget.mapToGlobal(point));
    QApplication::sendEvent(&widget, &help);
    const QString tip = QToolTip::isVisible() ? QToolTip::text() : QString();
    return Qt::mightBeRichText(tip) ? QTextDocumentFragment::fromHtml(tip).toPlainText() : tip;
}

/// Every label's text, tooltip and item's tooltip under `root` in which Markup would be taken for markup.
QStringList richTexts(const QWidget& root)
{
    QStringList found;
    const auto check = [&](const QString& text) {
        if (text.contains(Markup) && Qt::mightBeRichText(text)) {
            found.append(text);
        }
    };
    for (const QWidget* widget : root.findChildren<QWidget*>()) {
        check(widget->toolTip());
        if (const auto* label = qobject_cast<const QLabel*>(widget); label && label->textFormat() != Qt::PlainText) {
            check(label->text());
        }
        const auto* view = qobject_cast<const QAbstractItemView*>(widget);
        const QAbstractItemModel* model = view != nullptr ? view->model() : nullptr;
        for (int row = 0; model != nullptr && row < model->rowCount(); ++row) {
            for (int column = 0; model->hasIndex(row, column); ++column) {
                check(model->index(row, column).data(Qt::ToolTipRole).toString());
            }
        }
    }
    return found;
}

} // namespace

/// Try it through the real window and the real engine, on tiny models.
class TryWorkbenchTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        m_run = train(toneJob(m_scratch));
        writeSound(m_scratch / "new/a/low.wav", {soundOf(100, 1, {{0, 610}})});
        writeSound(m_scratch / "new/b/high.wav", {soundOf(101, 1, {{0, 3010}})});
        m_scratch.write("new/broken.wav", "no sound");
        writeSound(m_night, {soundOf(102, 70, {{5, 610}, {31, 3010}, {64, 610}})});
    }

    void init()
    {
        m_window = std::make_unique<MainWindow>(*m_engine);
        m_window->resize(1280, 720);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    }

    void cleanup()
    {
        m_window->stopAndClose();
        QVERIFY(waitFor([&] { return !m_window->isVisible(); }));
        m_window.reset();
    }

    void aFolderDroppedOnARowIsScoredByThatCheckpoint()
    {
        QVERIFY(open(m_run));
        auto& checkpoints = child<QTableView>(*m_window, "checkpoints");
        const QModelIndex other = checkpoints.model()->index(1 - checkpoints.currentIndex().row(), 0);
        QVERIFY(dropOn(*checkpoints.viewport(), {m_scratch / "new"}, checkpoints.visualRect(other).center()));
        QVERIFY(awaitResults(*m_window));

        const std::vector<Prediction> expected =
            predict(m_run / "checkpoints" / other.data().toString().toStdString(), {.paths = {m_scratch / "new"}});
        const QStringList rows = rowsOf(*m_window, "tryResults");
        QCOMPARE(rows.size(), 3);
        QVERIFY2(rows[0].startsWith("broken.wav unreadable|cannot be decoded"), qPrintable(rows[0]));
        const auto& [label, probability] = expected.at(1).scores.front();
        QCOMPARE(rows[1].toStdString(), fmt::format("a/low.wav|{}|{:.1f}%", label, 100 * probability));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "tryPlot"); }));
        saveScreenshot(*m_window, "try-clips");

        QCOMPARE(saveTrial(*m_window, "csv", m_scratch / "clips.csv"), "Saved 3 rows");
        EXPECT_TEXT(contentOf(m_scratch / "clips.csv"), fmt::format(",{:.4f},\n", probability));
        QVERIFY(click(*m_window, "page-data") && isUsable(*m_window, "openDemo")); // it was not taken for data
    }

    void aLongRecordingGetsATimeline()
    {
        QVERIFY(tryOn(m_run, m_night));
        QCOMPARE(child<QDoubleSpinBox>(*m_window, "tryHop").value(), 0.25);
        QCOMPARE(rowsOf(*m_window, "tryResults"), QStringList{"night.wav|=1+1 ×2 · <b>x</b> ×1"});
        auto& plot = child<ClipPlot>(*m_window, "tryPlot");
        QVERIFY(waitFor([&] { return plot.view().size() > 69 && plot.detections().bars().size() == 3; }));
        saveScreenshot(*m_window, "try-timeline");
        // The bar lies under its sound: a click on it goes there.
        const auto position = [&] { return child<QLabel>(*m_window, "playPosition").text().toDouble(); };
        QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.detections().bars().front().rect.center().toPoint());
        QVERIFY(waitFor([&] { return position() > 31 && position() < 32; }));

        child<QTableView>(*m_window, "tryFindings").selectRow(2);
        QVERIFY(waitFor([&] { return position() > 63 && position() < 65; }));
        QVERIFY(plot.isZoomed() && plot.view().contains(64.5));
        saveScreenshot(*m_window, "try-zoomed");

        QVERIFY(enter(*m_window, "tryHop", "2") && awaitResults(*m_window)); // only 64 s is a window's start
        QCOMPARE(rowsOf(*m_window, "tryResults"), QStringList{"night.wav|=1+1 ×1"});
        QVERIFY(plot.isZoomed());
        QVERIFY(enter(*m_window, "tryThreshold", "1") && awaitResults(*m_window));
        QCOMPARE(rowsOf(*m_window, "tryFindings"), QStringList());
        QVERIFY(click(*m_window, "tryWhole") && awaitResults(*m_window));
        QCOMPARE(rowsOf(*m_window, "tryFindings").size(), 3);
        QVERIFY(plot.detections().area().isEmpty());
    }

    void theWindowAndTheCommandWriteTheSameBytes()
    {
        const fs::path program = buildFolder() / "bin/headroom";
        if (!fs::exists(program)) {
            QSKIP("The program is not built");
        }
        QVERIFY(tryOn(m_run, m_night));
        QVERIFY(enter(*m_window, "tryHop", "0.3") && enter(*m_window, "tryThreshold", "0.55"));
        QVERIFY(awaitResults(*m_window));
        for (const std::string format : {"csv", "raven", "audacity"}) {
            const fs::path saved = m_scratch / ("window-" + format + ".txt");
            const fs::path written = m_scratch / ("command-" + format + ".txt");
            QCOMPARE(saveTrial(*m_window, toQString(format), saved), "Saved 3 detections");
            const QStringList words{"predict",  toQString(m_run.string()),   toQString(m_night.string()),
                                    "--format", toQString(format),           "--hop_seconds=0.3",
                                    "--to",     toQString(written.string()), "--threshold=0.55"};
            QCOMPARE(QProcess::execute(toQString(program.string()), words), 0);
            QCOMPARE(contentOf(saved), contentOf(written));
        }
    }

    void modelsOfTextAndSpeech_data()
    {
        QTest::addColumn<bool>("hears");
        QTest::newRow("bert") << false;
        QTest::newRow("t5") << false;
        QTest::newRow("wav2vec2-ctc") << true;
    }

    void modelsOfTextAndSpeech()
    {
        QFETCH(const bool, hears);
        const ScratchFolder scratch;
        const fs::path run = train(tinyJob(QTest::currentDataTag(), scratch));
        PredictionInputs inputs;
        if (hears) {
            inputs.paths = {scratch / "commands/go-up.wav"};
            QVERIFY(tryOn(run, inputs.paths.front()));
        } else {
            inputs.texts = {"=A fox waits."};
            QVERIFY(open(run) && click(*m_window, "showTryIt"));
            QVERIFY(enter(*m_window, "tryText", "=A fox waits.") && awaitResults(*m_window));
        }
        const Prediction expected = predict(run, inputs).at(0);
        const QString outcome = toQString(expected.text ? *expected.text : expected.scores.front().first);
        QCOMPARE(rowsOf(*m_window, "tryResults").value(0).section('|', 1, 1), outcome.simplified());
        QCOMPARE(child<QPlainTextEdit>(*m_window, "tryOutput").toPlainText(), expected.text ? outcome : "");
        saveScreenshot(*m_window, QString("try-") + QTest::currentDataTag());
        QCOMPARE(saveTrial(*m_window, "csv", scratch / "saved.csv"), "Saved 1 row");
        EXPECT_TEXT(contentOf(scratch / "saved.csv"), hears ? "go-up.wav," : "\n'=A fox waits.,");
        if (!hears) { // the field would take a file's name as text
            QVERIFY(dropOn(child(*m_window, "tryText"), {scratch.write("lines.txt", "The owl plays.\nA fox waits.")}));
            QVERIFY(awaitResults(*m_window));
            QCOMPARE(rowsOf(*m_window, "tryResults").size(), 2);
        }
    }

    void anImageIsShownUnderItsMask()
    {
        const ScratchFolder scratch;
        const fs::path run = train(pictureJob(scratch));
        scratch.write("halves/images/torn.png", "no picture");
        QVERIFY(tryOn(run, scratch / "halves/images"));
        QCOMPARE(rowsOf(*m_window, "tryResults").filter("unreadable").size(), 1);
        const auto& view = child<PictureView>(*m_window, "tryPicture");
        QVERIFY(waitFor([&] { return view.isVisible() && !view.labels().labels.empty(); }));
        QCOMPARE(view.picture().size(), QSize(48, 32));
        saveScreenshot(*m_window, "try-masks");

        QCOMPARE(saveTrial(*m_window, "masks", scratch / "saved"), "Saved 8 masks");
        const std::vector<Prediction> expected =
            predict(run, {.paths = {scratch / "halves/images"}, .maskFolder = scratch / "written"});
        const fs::path first = std::ranges::find(expected, "", &Prediction::error)->mask;
        const std::string mask = contentOf(first);
        QCOMPARE(contentOf(scratch / "saved" / first.lexically_relative(scratch / "written")), mask);
        QVERIFY(std::ranges::equal(view.labels().labels, decodeMask(std::as_bytes(std::span(mask)), "mask").values,
                                   [](auto shown, auto stored) { return std::cmp_equal(shown, stored); }));
    }

    void whileItWaitsForARunItCancelsAndTheWindowCloses()
    {
        QVERIFY(startEndlessRun() && startWaitingTrial());
        QVERIFY(click(banner(), "bannerAction"));
        QCOMPARE(banner().title(), "Cancelled");
        QVERIFY(RunFolder(listRuns().front()).hasWriter());

        QVERIFY(startWaitingTrial());
        m_window->close();
        QVERIFY(clickWhenUsable(*m_window, "stopAndClose"));
        QVERIFY(waitFor([&] { return !m_window->isVisible(); }));
    }

    void aRunThatWaitedForATrialLeavesItsResults()
    {
        Json job = toneJob(m_scratch);
        job.update({{"max_steps", 1}, {"output_dir", (m_scratch / "later").string()}});
        m_window->open(toQString(m_scratch.write("later.json", toText(job)).string()));
        QVERIFY(waitFor([&] { return isUsable(*m_window, "start"); }));
        QVERIFY(open(m_run) && click(*m_window, "showTryIt") && dropOn(child(*m_window, "tryPanel"), {m_night}));
        child<QPushButton>(*m_window, "start").click(); // before the window can hear that the trial has ended
        QVERIFY(waitFor([&] { return child<Banner>(*m_window, "windowBanner").title() == "The run has started"; }));
        QVERIFY(awaitResults(*m_window));
        QCOMPARE(rowsOf(*m_window, "tryResults").size(), 1);
    }

    void aPrunedCheckpointStillAnswersOnceTheRunStops()
    {
        QVERIFY(startEndlessRun() && startWaitingTrial());
        saveScreenshot(*m_window, "try-waiting");
        const fs::path tried = listRuns().front() / "checkpoints" / banner().title().section(' ', -1).toStdString();
        QVERIFY(click(*m_window, "page-monitor") && click(*m_window, "pause"));
        QVERIFY(waitFor([&] { return !fs::exists(tried); }));
        QVERIFY(click(*m_window, "stop") && click(*m_window, "page-results"));
        QVERIFY(awaitResults(*m_window));
        QCOMPARE(rowsOf(*m_window, "tryResults").size(), 3);
    }

    void labelsStayText()
    {
        QVERIFY(tryOn(m_run, m_night));
        for (const char* format : {"csv", "raven"}) {
            const fs::path file = m_scratch / fmt::format("inert-{}.txt", format);
            QCOMPARE(saveTrial(*m_window, format, file), "Saved 3 detections");
            const QStringList cells = toQString(contentOf(file)).split(QRegularExpression("[,\t\n]"));
            QVERIFY(cells.contains("'=1+1") && cells.contains(Markup) && !cells.contains(Formula));
        }
        auto& table = child<QTableView>(*m_window, "tryResults");
        table.horizontalHeader()->setSectionResizeMode(1, QHeaderView::Fixed);
        table.setColumnWidth(1, 60); // only what is cut off has a tooltip
        QCOMPARE(toolTipAt(*table.viewport(), table.visualRect(table.model()->index(0, 1)).center()),
                 "=1+1 ×2 · <b>x</b> ×1");

        QVERIFY(click(*m_window, "export") &&
                enter(*m_window, "exportFolder", toQString((m_scratch / "model").string())));
        QVERIFY(waitFor([&] { return child<Banner>(*m_window, "exportBanner").title().startsWith("Exported"); }));
        QTextDocument card;
        card.setMarkdown(toQString(contentOf(m_scratch / "model/README.md")));
        EXPECT_TEXT(card.toPlainText().toStdString(), Markup);
        EXPECT_TEXT(card.toPlainText().toStdString(), Formula);

        Json job = toneJob(m_scratch);
        job["background_label"] = Markup;
        m_window->open(toQString(m_scratch.write("job.json", toText(job)).string()));
        QVERIFY(clickWhenUsable(*m_window, "copyCommand"));
        QProcess shell;
        shell.start("sh", {"-c", R"(headroom() { printf '%s\n' "$@"; }; )" + QApplication::clipboard()->text()});
        QVERIFY(shell.waitForFinished());
        EXPECT_TEXT(shell.readAllStandardOutput().toStdString(), "\n--background_label\n<b>x</b>\n");
        QVERIFY(waitFor([&] { return isUsable(*m_window, "start"); }));
        for (const char* page : {"page-data", "page-monitor", "page-results", "showValidation"}) {
            QVERIFY(click(*m_window, page));
            QApplication::processEvents();
            QCOMPARE(richTexts(*m_window), QStringList());
        }
    }

    void anExportSaysWhatWasCheckedOrWhatIsDamaged()
    {
        const fs::path run = m_scratch / "copied-run";
        const fs::path model = m_scratch / "checked";
        fs::copy(m_run, run, fs::copy_options::recursive);
        const Banner& outcome = child<Banner>(*m_window, "exportBanner");
        const auto exportAs = [&](const char* title) {
            return click(*m_window, "export") && enter(*m_window, "exportFolder", toQString(model.string())) &&
                   waitFor([&] { return outcome.title().contains(title); });
        };
        QVERIFY(open(run) && exportAs("Exported"));
        EXPECT_TEXT(outcome.detail().toStdString(), "match the checkpoint byte for byte, the weights open with");
        saveScreenshot(*m_window, "export-checked");

        const std::string weights = contentOf(model / "model.safetensors");
        fs::resize_file(RunFolder(run).checkpoint().folder / "model.safetensors", weights.size() / 2);
        QVERIFY(exportAs("a model there already") && click(outcome, "bannerAction"));
        QVERIFY(waitFor([&] { return outcome.title().endsWith("was not exported"); }));
        EXPECT_TEXT(outcome.detail().toStdString(), "cut short");
        QVERIFY(contentOf(model / "model.safetensors") == weights);
        saveScreenshot(*m_window, "export-damaged");
    }

    void hoursTakeTheMemoryOfMinutes()
    {
        if (!qEnvironmentVariableIsSet("HEADROOM_BENCHMARK")) {
            QSKIP("HEADROOM_BENCHMARK is not set");
        }
        std::vector<std::int64_t> peaks;
        for (const int minutes : {10, 240}) {
            const fs::path file = m_scratch / fmt::format("{}-minutes.wav", minutes);
            writeRepeated(file, soundOf(103, 60, {{5, 610}, {31, 3010}}), minutes);
            QElapsedTimer clock;
            clock.start();
            QVERIFY(open(m_run) && click(*m_window, "showTryIt") && dropOn(child(*m_window, "tryPanel"), {file}));
            std::int64_t& peak = peaks.emplace_back();
            QVERIFY(QTest::qWaitFor(
                [&] {
                    peak = std::max(peak, residentBytes());
                    return isUsable(*m_window, "trySave") && drawsToItsEnd(child<ClipPlot>(*m_window, "tryPlot"));
                },
                std::chrono::minutes(20)));
            QCOMPARE(rowsOf(*m_window, "tryFindings").size(), 2 * minutes);
            qInfo("%d minutes: %.0f MiB at most, %.0f s", minutes, static_cast<double>(peak) / (1 << 20),
                  static_cast<double>(clock.elapsed()) / 1000);
        }
        QCOMPARE_LT(peaks[1] - peaks[0], 32 << 20);
    }

    void tenThousandFilesNeverHoldTheWindowUp()
    {
        if (!qEnvironmentVariableIsSet("HEADROOM_BENCHMARK")) {
            QSKIP("HEADROOM_BENCHMARK is not set");
        }
        fs::create_directory(m_scratch / "many");
        for (int clip = 0; clip < 10'000; ++clip) {
            fs::create_hard_link(m_scratch / "new/a/low.wav", m_scratch / fmt::format("many/{}.wav", clip));
        }
        QVERIFY(tryOn(m_run, m_scratch / "new"));
        qint64 longest = 0;
        QElapsedTimer clock;
        QTimer ticker;
        ticker.callOnTimeout([&] { longest = std::max(longest, clock.restart()); });
        clock.start();
        ticker.start(1);
        QVERIFY(dropOn(child(*m_window, "tryPanel"), {m_scratch / "many"}) && awaitResults(*m_window));
        QCOMPARE(child<QTableView>(*m_window, "tryResults").model()->rowCount(), 10'000);
        qInfo("The window stood still for at most %lld ms", longest);
    }

private:
    fs::path train(const Json& job) const
    {
        RunControl control;
        return m_engine->train(optionsOf(job), control, {}).folder;
    }

    std::vector<Prediction> predict(const fs::path& model, const PredictionInputs& inputs) const
    {
        std::vector<Prediction> all;
        m_engine->predict({{"model", model.string()}}, inputs, [&](const Prediction& one) { all.push_back(one); }, {});
        return all;
    }

    [[nodiscard]] bool open(const fs::path& run) const
    {
        m_window->open(toQString(run.string()));
        return waitFor([&] { return isUsable(*m_window, "checkpoints"); });
    }

    [[nodiscard]] bool tryOn(const fs::path& run, const fs::path& input) const
    {
        return open(run) && click(*m_window, "showTryIt") && dropOn(child(*m_window, "tryPanel"), {input}) &&
               awaitResults(*m_window);
    }

    /// It keeps one checkpoint, and is paused once it has that.
    [[nodiscard]] bool startEndlessRun() const
    {
        Json job = toneJob(m_scratch);
        job.update({{"max_steps", 1'000'000}, {"save_steps", 5}, {"save_total_limit", 1}, {"eval_fraction", 0}});
        m_window->open(toQString(m_scratch.write("endless.json", toText(job)).string()));
        return clickWhenUsable(*m_window, "start") && waitFor([&] { return isUsable(*m_window, "pause"); }) &&
               waitFor([&] { return !RunFolder(listRuns().front()).checkpoints().empty(); }) &&
               click(*m_window, "pause") &&
               waitFor([&] { return child<QLabel>(*m_window, "activity").text().contains("Paused"); });
    }

    [[nodiscard]] bool startWaitingTrial() const
    {
        const auto showsLast = [&] {
            const std::int64_t step = RunFolder(listRuns().front()).checkpoint("last").step;
            return child<QPushButton>(*m_window, "export").text() == QString("Export step-%1…").arg(step);
        };
        return click(*m_window, "page-results") && waitFor(showsLast) &&
               dropOn(*child<QTableView>(*m_window, "checkpoints").viewport(), {m_scratch / "new"}) &&
               waitFor([&] { return banner().isVisible(); }) && banner().title().startsWith("Waiting to try step-");
    }

    static bool drawsToItsEnd(const ClipPlot& plot)
    {
        const QCPGraph* outline = plot.graph(0);
        return outline->dataCount() > 0 && outline->dataMainKey(outline->dataCount() - 1) > 0.99 * plot.view().upper;
    }

    Banner& banner() const { return child<Banner>(*m_window, "tryBanner"); }

    ScratchFolder m_scratch;
    fs::path m_night = m_scratch / "night.wav";
    fs::path m_run;
    std::unique_ptr<Engine> m_engine = makeTorchEngine();
    std::unique_ptr<MainWindow> m_window;
};

HEADROOM_TEST(TryWorkbenchTest)

} // namespace headroom::test

#include "TryWorkbenchTest.moc"
