#include "runs/CheckpointReport.h"
#include "runs/EventReader.h"
#include "runs/RunCatalog.h"
#include "runs/RunHistory.h"
#include "runs/RunList.h"
#include "tests/e2e/Program.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FileContent.h"
#include "tests/support/FreshHome.h"
#include "tests/support/Suite.h"

namespace fs = std::filesystem;

namespace headroom {

/// What an earlier release wrote, which every later one must read. Fix the program, never the folder.
class StoredRunTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init()
    {
        m_home = std::make_unique<test::FreshHome>();
        m_run = runsFolder() / "stored";
        fs::create_directories(m_run);
        fs::copy(stored() / "run", m_run, fs::copy_options::recursive);
    }

    void cleanup() { m_home.reset(); }

    void itOpensWhole()
    {
        const RunRecords records = RunCatalog().list();
        QCOMPARE(records.size(), 1);
        const RunRecord& record = *records.front();
        QCOMPARE(record.summary.status, RunStatus::Stopped);
        QCOMPARE(record.summary.steps, 20);
        QCOMPARE(record.describeBest(), "30.0% accuracy");
        QCOMPARE(record.options.number("learning_rate"), 3e-3);

        const RunFolder folder(m_run);
        RunHistory history;
        const std::vector<RunEvent> events = EventReader(folder.eventsFile()).readNew();
        std::ranges::for_each(events, [&](const RunEvent& event) { history.add(event); });
        QCOMPARE(std::ssize(events), std::ranges::count(test::contentOf(folder.eventsFile()), '\n'));
        QCOMPARE(history.start().totalSteps, 40);
        QCOMPARE(history.loss().size(), 20);
        QCOMPARE(history.evaluations().size(), 3);
        QVERIFY(history.peakRamBytes() > 0);

        QCOMPARE(folder.checkpoint("last").step, 20);
        QCOMPARE(folder.checkpoint().step, 16);
        const std::optional<CheckpointReport> report = readCheckpointReport(folder.checkpoint());
        QCOMPARE(report ? report->classes.back() : "", "harp");
        QCOMPARE(report ? report->right : 0, 3);
    }

    void itExportsAModelThatPredicts()
    {
        const test::Outcome exported = run({"export", m_run, "--to", "model"});
        EXPECT_EXIT(exported, 0);
        QVERIFY(test::contentOf(*m_home / "model/model.safetensors") ==
                test::contentOf(stored() / "run/checkpoints/step-16/model.safetensors"));
        const test::Outcome predicted = run({"predict", "model", test::fixture("models/clips/low/a.wav"), "--json"});
        EXPECT_EXIT(predicted, 0);
        QCOMPARE(predicted.json().at("scores").size(), 5);
    }

    /// The losses are those that its own release resumed to. Another processor may round them differently.
    void itResumesToTheEndThatItHad()
    {
        const test::Outcome resumed = run({"resume", m_run, "--json"});
        EXPECT_EXIT(resumed, 0);
        EXPECT_TEXT(resumed.err, "Resuming from step 20");
        const RunSummary summary = runSummaryFromJson(resumed.json());
        const auto lossOf = [](const std::optional<ScoredStep>& scored) {
            return scoreOf(scored.value_or(ScoredStep{}).metrics, "loss").value_or(0);
        };
        QCOMPARE(summary.steps, 40);
        QCOMPARE_LT(std::abs(lossOf(summary.best) - 1.583095), 1e-4);
        QCOMPARE_LT(std::abs(lossOf(summary.last) - 1.591117), 1e-4);
    }

    void itsQueueIsWorked()
    {
        fs::copy(stored() / "queue.json", RunQueue::file());
        const test::Outcome worked = run({"queue", "run"});
        EXPECT_EXIT(worked, 0);
        const RunFolder made(runsFolder() / "small-cnn-demo-synthetic-sounds-1");
        QCOMPARE(made.summary().steps, 3);
        QCOMPARE(made.options().integer("seed"), 7);
    }

private:
    static fs::path stored() { return test::sourceFolder() / "tests/stored/format-1"; }
    test::Outcome run(const test::Words& words) const { return test::Program(m_home->path(), words).finish(); }

    std::unique_ptr<test::FreshHome> m_home;
    fs::path m_run;
};

HEADROOM_TEST(StoredRunTest)

} // namespace headroom

#include "StoredRunTest.moc"
