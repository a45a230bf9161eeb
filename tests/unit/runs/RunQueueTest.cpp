#include "runs/RunQueue.h"

#include "runs/RunCatalog.h"
#include "runs/RunList.h"
#include "runs/RunWriter.h"
#include "tests/support/ExpectError.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FileContent.h"
#include "tests/support/FreshHome.h"
#include "tests/support/QuickEngine.h"
#include "tests/support/Suite.h"

#include <set>
#include <thread>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

void addSeeds(std::initializer_list<int> seeds)
{
    for (const int seed : seeds) {
        RunQueue().add({{.options = {{"data", "demo"}, {"seed", seed}}}});
    }
}

/// "1 waiting, 2 failed".
QString states()
{
    QStringList parts;
    for (const QueueEntry& entry : RunQueue().read().entries) {
        parts << QString::fromStdString(fmt::format("{} {}", entry.id, nameOf(entry.state)));
    }
    return parts.join(", ");
}

/// Stops the next entry at its checkpoint, and gives its run.
fs::path beginNext(QuickEngine& engine)
{
    QueueWorker worker = startWorker();
    std::stop_source stop;
    RunControl control;
    control.onStarted = [&stop](const fs::path&) { stop.request_stop(); };
    return worker.run(worker.takeNext().value_or(QueueEntry{}), engine, control, {.stop = stop.get_token()}).entry.run;
}

} // namespace

class RunQueueTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void optionsComeBackAsTheyWereGiven()
    {
        const FreshHome home;
        const Options options{{"data", Json::array({{{"path", "/a"}, {"label", "=1+1"}}, "/b, c"})},
                              {"eval_fraction", "auto"},
                              {"eval_split", ""},
                              {"max_steps", "none"},
                              {"classes", Json::array({"a,b", "<b>x</b>"})},
                              {"relabel", {{"a=b.wav", "c"}}},
                              {"prefix", "--say: "},
                              {"memory_budget", 1'234'567'891},
                              {"learning_rate", 1.0 / 3}};
        RunQueue().add({{.options = options}});
        QVERIFY(RunQueue().read().entries.at(0).options == options);
    }

    void whatWouldFailLaterIsRefusedAtOnce()
    {
        const FreshHome home;
        const QueueEntry placed{.options = {{"data", "demo"}, {"output_dir", (home / "out").string()}}};
        EXPECT_ERROR(BadInput, "has the output_dir", RunQueue().add({placed, placed}));
        EXPECT_ERROR(BadInput, "not UTF-8", RunQueue().add({{.options = {{"data", "/caf\xe9"}}}}));
        QVERIFY(RunQueue().read().entries.empty());
    }

    void entriesAreMovedAndRemoved()
    {
        const FreshHome home;
        const RunQueue queue;
        addSeeds({1, 2, 3, 4});
        queue.move(3, 0);
        queue.move(1, 99);
        queue.remove({4});
        addSeeds({5});
        QCOMPARE(states(), "3 waiting, 2 waiting, 1 waiting, 5 waiting");
        EXPECT_ERROR(BadInput, "no entry 4", queue.remove({2, 4}));

        QueueWorker worker = startWorker();
        QVERIFY(worker.takeNext());
        QVERIFY(!QueueWorker::tryStart(queue));
        EXPECT_ERROR(BadInput, "is running", queue.remove({3}));
        QCOMPARE(states(), "3 running, 2 waiting, 1 waiting, 5 waiting");
    }

    void writersAtOnceLoseNothing()
    {
        const FreshHome home;
        {
            std::vector<std::jthread> writers(4);
            std::ranges::generate(writers, [] { return std::jthread([] { addSeeds({1, 2, 3, 4, 5}); }); });
        }
        std::set<std::int64_t> ids;
        for (const QueueEntry& entry : RunQueue().read().entries) {
            ids.insert(entry.id);
        }
        QCOMPARE(ids.size(), 20U);
    }

    void aFailureOrARefusalLeavesTheRestToRun()
    {
        const FreshHome home;
        QuickEngine engine;
        addSeeds({13, 14, 1});
        workAll(engine);
        QCOMPARE(states(), "1 failed, 2 failed");
        const std::vector<QueueEntry> left = RunQueue().read().entries;
        QCOMPARE(left[0].message, "Training diverged.");
        QCOMPARE(left[1].message, "It does not fit.");
        QCOMPARE(left[1].failure, ErrorKind::OverBudget);
        QCOMPARE(readRunRecord(runsFolder() / "quick-2").summary.status, RunStatus::Finished);
        RunQueue().retry({2});
        QCOMPARE(states(), "1 failed, 2 waiting");
    }

    void aRunThatHadBegunIsResumedUnlessItIsGoneOrLive()
    {
        const FreshHome home;
        QuickEngine engine;
        addSeeds({1, 2});
        const fs::path run = beginNext(engine);
        QCOMPARE(states(), "1 waiting, 2 waiting");
        {
            const auto elsewhere = RunWriter::reopen(RunFolder(run));
            elsewhere->writeSummary({.steps = 50});
            workAll(engine);
            QCOMPARE(states(), "1 waiting");
        }
        workAll(engine);
        QCOMPARE(engine.resumes.load(), 1);
        QCOMPARE(RunFolder(run).summary().status, RunStatus::Finished);

        addSeeds({3});
        const fs::path deleted = beginNext(engine);
        fs::remove_all(deleted);
        RunControl control;
        QCOMPARE(QuickEngine().train({}, control, {}).folder, deleted);
        workAll(engine);
        QCOMPARE(engine.starts.load(), 4);
        QCOMPARE(states(), "");
    }

    void aRunThatKeepsKillingItsProgramIsGivenUp()
    {
        const FreshHome home;
        addSeeds({1, 2});
        for (int death = 0; death < 3; ++death) {
            QCOMPARE(startWorker().takeNext().value_or(QueueEntry{}).id, 1);
            QCOMPARE(states(), "1 waiting, 2 waiting");
        }
        QCOMPARE(startWorker().takeNext().value_or(QueueEntry{}).id, 2);
        EXPECT_TEXT(RunQueue().read().entries.at(0).message, "died 3 times");
    }

    void aDamagedFileIsSetAsideAndALaterOneRefused()
    {
        const FreshHome home;
        std::vector<Notice> notices;
        const RunQueue queue({.onNotice = [&](const Notice& notice) { notices.push_back(notice); }});
        for (const std::string damaged :
             {R"({"format_version": 1, "entries")", R"({"format_version": 1, "entries": 3})"}) {
            home.write(RunQueue::file(), damaged);
            QVERIFY(queue.read().entries.empty());
            const std::string name = fmt::format("queue-damaged-{}.json", notices.size());
            QCOMPARE(contentOf(RunQueue::file().parent_path() / name), damaged);
            EXPECT_TEXT(notices.back().detail, name);
        }
        home.write(RunQueue::file(), R"({"format_version": 2})");
        EXPECT_ERROR(BadInput, "format_version 2", addSeeds({1}));
        QCOMPARE(contentOf(RunQueue::file()), R"({"format_version": 2})");
    }
};

HEADROOM_TEST(RunQueueTest)

} // namespace headroom::test

#include "RunQueueTest.moc"
