#include "ui/pages/tryit/TryPanel.h"

#include "system/Folders.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"
#include "tests/ui/Driving.h"
#include "tests/ui/FakeOutput.h"
#include "tests/ui/ScriptedEngine.h"
#include "tests/ui/ScriptedRun.h"
#include "tests/ui/Trying.h"
#include "ui/plots/ClipPlot.h"
#include "ui/plots/DetectionLanes.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"

#include <QAbstractItemModelTester>
#include <QSemaphore>
#include <QSignalSpy>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

using Report = std::function<void(const Prediction&)>;

/// Predicts as the test says.
struct Oracle : ScriptedEngine {
    void predict(const Options& /*options*/, const PredictionInputs& /*inputs*/, const Report& report,
                 const Job& job) override
    {
        script(report, job);
    }

    std::function<void(const Report&, const Job&)> script;
};

struct Desk {
    ScratchFolder scratch;
    Oracle engine;
    QSemaphore gate;
    FakeOutput* output = new FakeOutput;
    TryPanel panel{engine, std::unique_ptr<AudioOutput>(output)};

    Desk()
    {
        ScriptedRun(scratch / "run").trainTo(20).end(RunStatus::Stopped);
        choose("20");
        panel.resize(812, 620); // its room in a window of 1280x720
        panel.show();
    }

    void choose(const char* step)
    {
        panel.setCheckpoint(RunFolder(scratch / "run").checkpoint(step), TaskKind::AudioClassification);
    }

    fs::path sound(const char* name, const Waveform& waveform) const
    {
        writeSound(scratch / name, {waveform});
        return scratch / name;
    }

    /// On the engine's thread.
    void awaitGate(const Job& job)
    {
        while (!gate.tryAcquire(1, 5)) {
            job.throwIfStopped();
        }
    }

    const Banner& banner() const { return child<Banner>(panel, "tryBanner"); }
    QTableView& table(const char* name = "tryResults") const { return child<QTableView>(panel, name); }
    ClipPlot& plot() const { return child<ClipPlot>(panel, "tryPlot"); }
};

Prediction heard(const fs::path& file, const std::string& label, double start)
{
    return {.input = file.string(), .window = std::pair(start, start + 1), .detected = {{label, 0.9}}};
}

} // namespace

/// The Try it view over an engine that does as the test says.
class TryPanelTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aChosenFileIsScoredAndPlays()
    {
        Desk desk;
        const fs::path file = desk.sound("owl.wav", tone(440, 2));
        desk.engine.script = [&](const Report& report, const Job&) {
            report({.input = file.string(), .scores = {{"owl", 0.75}, {"wren", 0.25}}});
        };
        saveScreenshot(desk.panel, "try-empty");
        QVERIFY(click(desk.panel, "tryFiles"));
        auto& dialog = child<QDialog>(desk.panel, "tryDialog");
        child<QLineEdit>(dialog, "fileNameEdit").setText(toQString(file.string()));
        dialog.accept();
        QVERIFY(awaitResults(desk.panel));
        QCOMPARE(rowsOf(desk.panel, "tryResults"), QStringList{"owl.wav|owl|75.0%"});
        QCOMPARE(rowsOf(desk.panel, "tryFindings"), QStringList({"owl|75.0%", "wren|25.0%"}));
        QVERIFY(clickWhenUsable(desk.panel, "play"));
        QCOMPARE_LT(std::abs(pitchOf(desk.output->playing.value_or(Waveform())) - 440), 2);

        QVERIFY(!isUsable(desk.panel, "tryAgain"));
        desk.choose("10");
        QCOMPARE(child<QPushButton>(desk.panel, "tryAgain").text(), "Try step-10 instead");
        QVERIFY(click(desk.panel, "tryAgain") && awaitResults(desk.panel));
        QVERIFY(!isUsable(desk.panel, "tryAgain"));
    }

    void tenThousandResultsArriveInBatchesAndSurviveACancel()
    {
        Desk desk;
        const fs::path folder = desk.sound("clips/0.wav", tone(440, 1)).parent_path();
        desk.engine.script = [&](const Report& report, const Job& job) {
            for (int clip = 0; clip < 10'000; ++clip) {
                report({.input = (folder / fmt::format("{}.wav", clip)).string(), .scores = {{"owl", 1}}});
            }
            job.report({.activity = "Predicting", .done = 10'000, .total = 20'000});
            desk.awaitGate(job);
        };
        const QSignalSpy insertions(desk.table().model(), &QAbstractItemModel::rowsInserted);
        QVERIFY(dropOn(desk.panel, {folder}));
        QVERIFY(waitFor([&] { return desk.banner().detail() == "Predicting · 10,000 of 20,000"; }));
        QCOMPARE(desk.table().model()->rowCount(), 10'000);
        QCOMPARE_LT(insertions.size(), 1000);
        QVERIFY(!isUsable(desk.panel, "trySave"));
        saveScreenshot(desk.panel, "try-progress");

        QVERIFY(click(desk.banner(), "bannerAction"));
        QCOMPARE(desk.banner().title(), "Cancelled");
        QCOMPARE(saveTrial(desk.panel, "csv", desk.scratch / "all.csv"), "Saved 10,000 rows");
    }

    void aTimelineGrowsAndKeepsWhatCameBeforeAFault()
    {
        Desk desk;
        const QAbstractItemModelTester results(desk.table().model());
        const QAbstractItemModelTester findings(desk.table("tryFindings").model());
        const fs::path file = desk.sound("night.wav", noise(1, 40, 8000));
        desk.engine.script = [&](const Report& report, const Job& job) {
            report(heard(file, "owl", 2));
            desk.awaitGate(job);
            report(heard(file, "owl", 2.5));
            for (int bird = 0; bird < 7; ++bird) {
                report(heard(file, fmt::format("bird {}", bird), 10 + (4 * bird)));
            }
            desk.awaitGate(job);
            report({.input = file.string(), .error = "It breaks off."});
        };
        QVERIFY(click(desk.panel, "tryTimeline") && enter(desk.panel, "tryHop", "0.5"));
        QVERIFY(dropOn(desk.panel, {file}));
        QVERIFY(waitFor([&] { return rowsOf(desk.panel, "tryFindings") == QStringList{"owl|2.0|90%"}; }));
        desk.gate.release();
        QVERIFY(waitFor([&] { return desk.plot().detections().bars().size() == 8; }));
        QCOMPARE(desk.plot().detections().names(),
                 QStringList({"bird 0", "bird 1", "bird 2", "bird 3", "bird 4", "3 others"}));
        desk.gate.release();
        QVERIFY(waitFor([&] { return rowsOf(desk.panel, "tryResults")[0] == "night.wav unreadable|It breaks off."; }));
        QCOMPARE(desk.table().model()->rowCount(), 1);
        QCOMPARE(desk.table("tryFindings").model()->rowCount(), 8);
        QVERIFY(awaitResults(desk.panel));
        QCOMPARE(saveTrial(desk.panel, "csv", desk.scratch / "part.csv"), "Saved 8 detections");
        saveScreenshot(desk.panel, "try-many-lanes");
    }

    void severalRecordingsSaveAFileEachAndNeverOverAFolder()
    {
        Desk desk;
        const std::vector files{desk.sound("a.wav", noise(1, 31, 8000)), desk.sound("b.wav", noise(2, 2, 8000))};
        desk.engine.script = [&](const Report& report, const Job&) {
            report(heard(files[0], "owl", 0));
            report(heard(files[1], "wren", 1));
        };
        QVERIFY(dropOn(desk.panel, files) && awaitResults(desk.panel));
        QCOMPARE(rowsOf(desk.panel, "tryResults"), QStringList({"a.wav|owl ×1", "b.wav|wren ×1"}));
        QCOMPARE(saveTrial(desk.panel, "audacity", desk.scratch / "labels"), "Saved 2 detections");
        QCOMPARE(contentOf(desk.scratch / "labels/b.labels.txt"), "1.000000\t2.000000\twren\n");

        const fs::path notes = desk.scratch.write("notes", "mine");
        QCOMPARE(saveTrial(desk.panel, "raven", notes), "The results were not saved");
        QCOMPARE(contentOf(notes), "mine");
    }

    void aCheckpointThatIsGoneOrFailsSaysSo()
    {
        Desk desk;
        desk.engine.script = [](const Report&, const Job&) { throw failure("Its weights are damaged."); };
        const fs::path file = desk.sound("owl.wav", tone(440, 1));
        QVERIFY(dropOn(desk.panel, {file}));
        QVERIFY(waitFor([&] { return desk.banner().detail() == "Its weights are damaged."; }));
        QCOMPARE(desk.banner().title(), "step-20 could not be tried");

        fs::remove_all(desk.scratch / "run/checkpoints/step-20");
        QVERIFY(dropOn(desk.panel, {file}));
        QVERIFY(waitFor([&] { return desk.banner().detail().startsWith("The checkpoint of step 20 is gone"); }));
    }

    void aTrialsFolderGoesWithItAndSweepsUpAfterACrash()
    {
        const fs::path trials = cacheFolder() / "trials";
        fs::create_directories(trials / "crashed");
        std::ofstream(trials / "crashed.lock").close();
        TrialFolder kept;
        const fs::path inUse = kept.make();
        const fs::path gone = TrialFolder().make();
        QVERIFY(fs::exists(inUse) && !fs::exists(gone) && !fs::exists(trials / "crashed"));
    }
};

HEADROOM_TEST(TryPanelTest)

} // namespace headroom::test

#include "TryPanelTest.moc"
