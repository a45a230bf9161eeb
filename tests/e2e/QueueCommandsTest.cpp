#include "runs/RunFolder.h"
#include "runs/RunList.h"
#include "tests/e2e/FaultBench.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FreshHome.h"
#include "tests/support/Suite.h"
#include "tests/support/TinyJobs.h"

#include <csignal>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

/// A tiny job in job.json, and a queue of its own.
struct Shell : FreshHome {
    Shell()
    {
        Json job = tinyJob("bert", *this);
        job.update({{"max_steps", 2}, {"threads", 1}, {"device", "cpu"}});
        write("job.json", toText(job));
    }

    Outcome run(const QString& line) const { return Program(path(), wordsOf(line)).finish(); }
};

/// The step of the last checkpoint of the queue's first entry; 0 until it has one.
std::int64_t savedStep()
{
    const std::vector<QueueEntry> entries = RunQueue().read().entries;
    const bool begun = !entries.empty() && !entries.front().run.empty();
    return begun ? RunFolder(entries.front().run).summary().last.value_or(ScoredStep{}).step : 0;
}

} // namespace

class QueueCommandsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aQueueOutlivesAKillAndARefusal()
    {
        const Shell shell;
        for (const char* flags : {"--max_steps 60 --save_steps 20 --eval_strategy no", "--memory_budget 1M", ""}) {
            const Outcome added = shell.run(QString("queue add job.json %1").arg(flags).trimmed());
            EXPECT_EXIT(added, 0);
        }
        const Fault inSecondSave{.disk = shell.path(), .at = "mkdir */.step-40.*", .signal = SIGSTOP};
        Program first(inSecondSave.circumstances(), shell.path(), {"queue", "run"});
        QVERIFY(first.runUntilFrozen());
        const bool wasWorking = RunQueue().read().hasWorker;
        first.sendSignal(SIGKILL);
        first.finish();
        QVERIFY(wasWorking);

        const Json waiting = shell.run("queue list --json").json()["entries"];
        QCOMPARE(waiting.size(), 3U);
        QVERIFY(waiting[0]["state"] == "waiting");
        const RunFolder killed(waiting[0]["run_dir"].get<std::string>());
        QCOMPARE(killed.summary().status, RunStatus::Interrupted);

        const Outcome second = shell.run("queue run --json");
        EXPECT_EXIT(second, 3);
        EXPECT_TEXT(second.err, "Resuming from step 20");
        const Json runs = second.json()["runs"];
        QVERIFY(runs[0]["run_dir"] == killed.path().string() && runs[0]["steps"] == 60);
        QVERIFY(runs[1]["status"] == "refused" && runs[2]["status"] == "finished");
        EXPECT_TEXT(shell.run("queue list").out, "budget");
        QCOMPARE(shell.run("runs --json").json()["runs"].size(), 2U);
        QCOMPARE(shell.run("queue remove 2").out, "The queue is empty.\n");
    }

    void crossValidationGivesEachSettingsMeanAndDeviation()
    {
        const Shell shell;
        const Outcome outcome = shell.run("crossvalidate job.json --folds 2 --grid learning_rate=1e-3,3e-3 --json");
        EXPECT_EXIT(outcome, 0);
        const Json setting = outcome.json()["settings"][1];
        QVERIFY(setting["setting"]["learning_rate"] == "0.003");
        const auto lossOf = [&](int fold) { return setting["runs"][fold]["last"]["metrics"]["loss"].get<double>(); };
        QCOMPARE(setting["last"]["loss"]["mean"].get<double>(), (lossOf(0) + lossOf(1)) / 2);
        QVERIFY(std::abs(setting["last"]["loss"]["std"].get<double>() -
                         (std::abs(lossOf(0) - lossOf(1)) / std::sqrt(2))) < 1e-9);
        const Options options = RunFolder(setting["runs"][1]["run_dir"].get<std::string>()).options();
        QCOMPARE(options.number("learning_rate"), 3e-3);
        QCOMPARE(options.list("eval_fold"), std::vector<std::string>{"2"});
        EXPECT_TEXT(shell.run("runs --sweeps").out, "these figures flatter");
    }

    void ctrlCSavesAndLeavesTheRestQueued()
    {
        const Shell shell;
        Program sweep(shell.path(), wordsOf("sweep job.json --grid seed=1,2 --max_steps 1000000 --save_steps 20"));
        QVERIFY(sweep.runUntil([] { return savedStep() > 0; }));
        const Outcome rival = shell.run("queue run");
        sweep.sendSignal(SIGINT);
        const Outcome stopped = sweep.finish();
        EXPECT_EXIT(rival, 2);
        EXPECT_EXIT(stopped, 130);
        QCOMPARE(RunQueue().read().count(QueueEntry::State::Waiting), 2);
        QCOMPARE(RunFolder(listRuns().at(0)).summary().steps, savedStep());
    }

    void mistakesQueueNothing()
    {
        const Shell shell;
        for (const char* line : {"queue", "queue ad", "queue add", "queue remove 7", "queue move x 1", "sweep job.json",
                                 "sweep job.json --grid batch_size=4,x", "crossvalidate job.json --folds 99"}) {
            const Outcome outcome = shell.run(line);
            EXPECT_EXIT(outcome, 2);
        }
        QVERIFY(!fs::exists(RunQueue::file()));
    }
};

HEADROOM_TEST(QueueCommandsTest)

} // namespace headroom::test

#include "QueueCommandsTest.moc"
