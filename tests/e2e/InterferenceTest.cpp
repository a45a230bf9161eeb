#include "runs/RunFolder.h"
#include "runs/RunRemoval.h"
#include "tests/e2e/FaultBench.h"
#include "tests/support/ExpectError.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FileContent.h"
#include "tests/support/Suite.h"

#include <csignal>

namespace fs = std::filesystem;

namespace headroom {

using test::FaultBench;
using test::Outcome;
using test::Program;

/// What other programs do to a run's folder and its data, while the run is frozen at an exact moment.
class InterferenceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() { fs::remove_all(m_bench / "run"); }

    void aSecondProgramIsRefusedAndTheFirstUnharmed_data()
    {
        QTest::addColumn<bool>("resumes");
        QTest::newRow("beside train") << false;
        QTest::newRow("beside resume") << true;
    }

    void aSecondProgramIsRefusedAndTheFirstUnharmed()
    {
        QFETCH(const bool, resumes);
        const test::Words train = FaultBench::training("run");
        const test::Words resume{"resume", "run"};
        if (resumes) {
            m_bench.run(train, m_bench.inSave("run", 4, SIGKILL).circumstances());
        }
        Program first(m_bench.inSave("run", 6, SIGSTOP).circumstances(), m_bench.path(), resumes ? resume : train);
        QVERIFY(first.runUntilFrozen());

        for (const test::Words& words : {train, resume}) {
            const Outcome second = m_bench.run(words);
            EXPECT_EXIT(second, 2);
            EXPECT_TEXT(second.err, "in progress");
        }
        EXPECT_ERROR(BadInput, "in progress", removeRun(m_bench / "run"));
        const test::ScratchFolder model;
        const Outcome exported = m_bench.run({"export", "run", "--to", model.path(), "--checkpoint", "last"});
        EXPECT_EXIT(exported, 0);
        QVERIFY(test::contentOf(model / "model.safetensors") ==
                test::contentOf(m_bench / "run/checkpoints/step-4/model.safetensors"));

        const Outcome finished = thaw(first);
        EXPECT_EXIT(finished, 0);
        QCOMPARE(m_bench.differenceOf("run"), "");
    }

    void ofTwoThatStartTogetherOneWins_data()
    {
        QTest::addColumn<int>("firstExit");
        QTest::newRow("create */.lock") << 2; // it has found the folder empty, and is overtaken
        QTest::newRow("write */.index.jsonl.*") << 0;
    }

    void ofTwoThatStartTogetherOneWins()
    {
        QFETCH(const int, firstExit);
        const test::Fault freeze{.disk = m_bench / "run", .at = QTest::currentDataTag(), .signal = SIGSTOP};
        const auto start = [](bool wins) { return FaultBench::training("run", {"--seed", wins ? "42" : "7"}); };
        Program first(freeze.circumstances(), m_bench.path(), start(firstExit == 0));
        QVERIFY(first.runUntilFrozen());
        const Outcome second = m_bench.run(start(firstExit != 0));
        const Outcome thawed = thaw(first);
        EXPECT_EXIT(thawed, firstExit);
        EXPECT_EXIT(second, 2 - firstExit);
        QCOMPARE(m_bench.differenceOf("run"), "");
    }

    void aRunThatIsMovedLeavesItsOldPathToTheNext()
    {
        const test::Fault freeze{.disk = m_bench / "run", .at = "fsync */events.jsonl", .signal = SIGSTOP};
        Program first(freeze.circumstances(), m_bench.path(), FaultBench::training("run"));
        QVERIFY(first.runUntilFrozen());
        fs::rename(m_bench / "run", m_bench / "moved");
        const Outcome second = m_bench.run(FaultBench::training("run"));
        EXPECT_EXIT(second, 0);

        const Outcome failed = thaw(first);
        EXPECT_EXIT(failed, 1);
        EXPECT_TEXT(failed.err, "was moved or deleted in mid-run");
        QCOMPARE(m_bench.differenceOf("run"), "");
        QCOMPARE(m_bench.differenceOnResuming("moved"), "");
    }

    void aRunOutlivesItsLockFile()
    {
        Program training(m_bench.inSave("run", 2, SIGSTOP).circumstances(), m_bench.path(),
                         FaultBench::training("run"));
        QVERIFY(training.runUntilFrozen());
        QVERIFY(fs::remove(m_bench / "run/.lock"));
        const Outcome finished = thaw(training);
        EXPECT_EXIT(finished, 0);
    }

    void aSecondExportToOneFolderIsRefused()
    {
        const test::ScratchFolder exports;
        const test::Words words{"export", "unbroken", "--to", exports / "model"};
        const test::Fault freeze{.disk = exports.path(), .at = "write */model.safetensors", .signal = SIGSTOP};
        Program first(freeze.circumstances(), m_bench.path(), words);
        QVERIFY(first.runUntilFrozen());
        const Outcome second = m_bench.run(words);
        const Outcome finished = thaw(first);
        EXPECT_EXIT(second, 2);
        EXPECT_TEXT(second.err, "Another export to");
        EXPECT_EXIT(finished, 0);
    }

    void dataThatVanishesStopsTheRunWithNothingSkipped_data()
    {
        QTest::addColumn<QString>("folder");
        QTest::newRow("all of it") << "clips";
        QTest::newRow("one class") << "clips/b";
    }

    void dataThatVanishesStopsTheRunWithNothingSkipped()
    {
        QFETCH(const QString, folder);
        const fs::path data = m_bench / folder.toStdString();
        Program training(m_bench.inSave("run", 2, SIGSTOP).circumstances(), m_bench.path(),
                         FaultBench::training("run"));
        QVERIFY(training.runUntilFrozen());
        fs::rename(data, m_bench / "unplugged");
        const Outcome stopped = thaw(training);
        fs::rename(m_bench / "unplugged", data);
        EXPECT_EXIT(stopped, 130);
        EXPECT_TEXT(stopped.out, data.string());
        EXPECT_TEXT(RunFolder(m_bench / "run").summary().message, "No example was skipped: resume once it is back");
        QCOMPARE(m_bench.differenceOnResuming("run"), "");
    }

    void whatIsGoneOnResumingIsRefusedOrSkipped()
    {
        m_bench.run(FaultBench::training("run"), m_bench.inSave("run", 4, SIGKILL).circumstances());
        const auto resumeWithout = [&](const char* folder) {
            fs::rename(m_bench / folder, m_bench / "unplugged");
            Outcome outcome = m_bench.run({"resume", "run"});
            fs::rename(m_bench / "unplugged", m_bench / folder);
            return outcome;
        };
        const Outcome refused = resumeWithout("clips");
        EXPECT_EXIT(refused, 2);
        EXPECT_TEXT(refused.err, "Put them back, or set data");
        const Outcome skipping = resumeWithout("clips/b");
        EXPECT_EXIT(skipping, 0);
        EXPECT_TEXT(skipping.err, "Warning: Skipped b/");
    }

private:
    static Outcome thaw(Program& program)
    {
        program.sendSignal(SIGCONT);
        return program.finish();
    }

    FaultBench m_bench;
};

HEADROOM_TEST(InterferenceTest)

} // namespace headroom

#include "InterferenceTest.moc"
