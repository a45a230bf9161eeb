#include "runs/RunFolder.h"
#include "tests/e2e/FaultBench.h"
#include "tests/e2e/Terminal.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FileContent.h"
#include "tests/support/Suite.h"

#include <csignal>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using test::FaultBench;
using test::Outcome;

/// The rate is constant and the run all but endless, so wherever a stop lands, an unbroken run can be matched to it.
test::Words endlessRun(const std::string& folder, std::int64_t steps = 1'000'000)
{
    return FaultBench::training(folder, {"--max_steps", std::to_string(steps), "--lr_scheduler_type", "constant",
                                         "--eval_strategy", "no", "--json"});
}

bool hasCheckpoint(const fs::path& run)
{
    return RunFolder::isRunFolder(run) && !RunFolder(run).checkpoints().empty();
}

std::string lastWeights(const fs::path& run)
{
    return test::contentOf(RunFolder(run).checkpoint("last").folder / "model.safetensors");
}

} // namespace

/// Signals that ask a run to stop. KillTest has the one that does not ask.
class InterruptionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init()
    {
        fs::remove_all(m_bench / "run");
        fs::remove_all(m_bench / "matched");
    }

    void resumingGivesTheWeightsOfAnUnbrokenRun_data()
    {
        QTest::addColumn<int>("number");
        QTest::addColumn<bool>("inMidSave");
        QTest::newRow("SIGINT") << SIGINT << false;
        QTest::newRow("SIGTERM while saving") << SIGTERM << true;
        QTest::newRow("SIGHUP") << SIGHUP << false;
    }

    void resumingGivesTheWeightsOfAnUnbrokenRun()
    {
        QFETCH(const int, number);
        QFETCH(const bool, inMidSave);
        test::Program training(inMidSave ? m_bench.inSave("run", 4, number).circumstances() : test::Circumstances{},
                               m_bench.path(), endlessRun("run"));
        if (!inMidSave && training.runUntil([&] { return hasCheckpoint(m_bench / "run"); })) {
            training.sendSignal(number);
        }
        const Outcome stopped = training.finish();
        EXPECT_EXIT(stopped, 130);
        const RunFolder run(m_bench / "run");
        const std::int64_t saved = run.checkpoint("last").step;
        QCOMPARE(stopped.json().at("status"), Json("stopped"));
        QCOMPARE(stopped.json().at("steps"), Json(saved));
        EXPECT_TEXT(stopped.err, "headroom resume " + run.path().string());

        const std::int64_t end = saved + 5;
        const Outcome resumed = m_bench.run({"resume", "run", "--max_steps", std::to_string(end), "--json"});
        EXPECT_EXIT(resumed, 0);
        QCOMPARE(resumed.json().at("status"), Json("finished"));
        QCOMPARE(resumed.json().at("steps"), Json(end));

        const Outcome unbroken = m_bench.run(endlessRun("matched", end));
        EXPECT_EXIT(unbroken, 0);
        QVERIFY(lastWeights(run.path()) == lastWeights(m_bench / "matched"));
    }

    void aRunOutlivesItsTerminalForLongEnoughToSave()
    {
        auto terminal = std::make_unique<test::Terminal>();
        test::Program training(m_bench.path(), endlessRun("run"), terminal->device());
        QVERIFY(training.runUntil([&] { return !terminal->read().empty() && hasCheckpoint(m_bench / "run"); }));
        terminal.reset();
        training.sendSignal(SIGHUP);
        const Outcome stopped = training.finish();
        EXPECT_EXIT(stopped, 130);
        const RunFolder run(m_bench / "run");
        QCOMPARE(run.summary().status, RunStatus::Stopped);
        QCOMPARE(run.checkpoint("last").step, run.summary().steps);
    }

private:
    FaultBench m_bench;
};

HEADROOM_TEST(InterruptionTest)

} // namespace headroom

#include "InterruptionTest.moc"
