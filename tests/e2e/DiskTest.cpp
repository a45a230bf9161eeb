#include "runs/CheckpointFolders.h"
#include "tests/e2e/FaultBench.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FakeHub.h"
#include "tests/support/FileContent.h"
#include "tests/support/Suite.h"

#include <csignal>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using Names = std::set<std::string>;
using Steps = std::vector<std::int64_t>;
using test::FaultBench;
using test::Outcome;

/// While it lives, a folder and all in it may only be read.
class ReadOnly {
public:
    explicit ReadOnly(fs::path folder)
        : m_folder(std::move(folder))
    {
        fs::create_directories(m_folder);
        change(fs::perm_options::remove);
    }

    ~ReadOnly() { change(fs::perm_options::add); }
    ReadOnly(const ReadOnly&) = delete;
    ReadOnly& operator=(const ReadOnly&) = delete;

private:
    void change(fs::perm_options how) const
    {
        fs::permissions(m_folder, fs::perms::owner_write, how);
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(m_folder)) {
            fs::permissions(entry.path(), fs::perms::owner_write, how);
        }
    }

    fs::path m_folder;
};

} // namespace

/// Disks that fill up in mid-write, and folders that are read-only.
class DiskTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void init() { fs::remove_all(m_bench / "run"); }

    void aRunThatFillsItsDiskSaysSoAndResumes_data()
    {
        QTest::addColumn<QString>("at");
        QTest::addColumn<int>("passes");
        QTest::addColumn<QString>("named");
        QTest::newRow("the weights") << "write */.step-6.*/model.safetensors" << 10 << "step-6/model.safetensors";
        QTest::newRow("the last flush") << "fsync */.step-4.*/predictions.bin" << 0
                                        << "step-4/training/predictions.bin";
        QTest::newRow("the summary") << "write */.summary.json.*" << 3 << "run/summary.json";
        QTest::newRow("the final summary") << "write */.summary.json.*" << 9 << "run/summary.json";
        QTest::newRow("the events") << "write */events.jsonl" << 20 << "run/";
        QTest::newRow("the predictions") << "write */.predictions" << 3 << "run/.predictions";
    }

    void aRunThatFillsItsDiskSaysSoAndResumes()
    {
        QFETCH(const QString, at);
        QFETCH(const int, passes);
        QFETCH(const QString, named);
        const test::Fault full{.disk = m_bench / "run", .at = at.toStdString(), .passes = passes};
        const Outcome failed = m_bench.run(FaultBench::training("run"), full.circumstances());
        EXPECT_EXIT(failed, 1);
        const std::string error = failed.err.substr(failed.err.find("Error: "));
        EXPECT_TEXT(error, named.toStdString());
        EXPECT_TEXT(error, "No space left on device");
        QVERIFY2(error.find(".partial") == std::string::npos, error.c_str());
        QCOMPARE(m_bench.differenceOnResuming("run"), "");
    }

    void aStartThatFillsItsDiskCanBeRepeated()
    {
        const test::Fault full{.disk = m_bench / "run", .at = "write */.index.jsonl.*"};
        const Outcome failed = m_bench.run(FaultBench::training("run"), full.circumstances());
        EXPECT_EXIT(failed, 1);
        EXPECT_TEXT(failed.err, "run/index.jsonl: No space left on device");
        const Outcome again = m_bench.run(FaultBench::training("run"));
        EXPECT_EXIT(again, 0);
        QCOMPARE(m_bench.differenceOf("run"), "");
    }

    /// Here the kernel itself refuses, with no stand-in.
    void aLimitOnAFilesSizeFailsLikeAFullDisk()
    {
        const Outcome failed = m_bench.run(FaultBench::training("run"), {.maxFileBytes = 60'000});
        EXPECT_EXIT(failed, 1);
        EXPECT_TEXT(failed.err, "step-2/training/optimizer.safetensors: File too large");
        EXPECT_TEXT(failed.err, "put that right, then resume");
        QCOMPARE(RunFolder(m_bench / "run").summary().status, RunStatus::Failed);
        QCOMPARE(test::namesIn(m_bench / "run/checkpoints"), Names{});
        QCOMPARE(m_bench.differenceOnResuming("run"), "");
    }

    void aCacheThatFillsOnlyMisses()
    {
        const test::ScratchFolder cache;
        test::Circumstances full = test::Fault{.disk = cache.path(), .at = "write *", .passes = 3}.circumstances();
        full.environment["XDG_CACHE_HOME"] = cache.path();
        full.environment["FAULT_JOURNAL"] = m_bench / "cache-journal";
        const Outcome trained = m_bench.run(FaultBench::training("run"), full);
        EXPECT_EXIT(trained, 0);
        QCOMPARE(QString::fromStdString(test::contentOf(m_bench / "cache-journal")).count("write "), 4);
        QCOMPARE(m_bench.differenceOf("run"), "");
    }

    void anExportThatFillsItsDiskReplacesNothing()
    {
        const test::ScratchFolder exports;
        fs::copy(m_bench / "model", exports / "model");
        const test::Fault full{.disk = exports.path(), .at = "write */model.safetensors"};
        const Outcome failed =
            m_bench.run({"export", "unbroken", "--to", exports / "model", "--overwrite"}, full.circumstances());
        EXPECT_EXIT(failed, 1);
        EXPECT_TEXT(failed.err, "model/model.safetensors: No space left on device");
        QCOMPARE(test::namesIn(exports.path()), Names{"model"});
        QVERIFY(test::contentOf(exports / "model/model.safetensors") == modelFile("model.safetensors"));
    }

    void aDownloadThatFillsItsDiskCarriesOnFromThere()
    {
        test::FakeHub hub("some/ast", {{"config.json", modelFile("config.json")},
                                       {"preprocessor_config.json", modelFile("preprocessor_config.json")},
                                       {"model.safetensors", modelFile("model.safetensors")}});
        const std::string blob = test::FakeHub::etagOf("model.safetensors", modelFile("model.safetensors"));
        const test::Fault full{.disk = hub.home().path(), .at = "write */" + blob + ".incomplete"};
        const test::Words words = FaultBench::training("run", {"--model", "some/ast", "--max_steps", "1"});
        const Outcome failed = m_bench.run(words, full.circumstances());
        EXPECT_EXIT(failed, 1);
        EXPECT_TEXT(failed.err, "No space left on device");
        QVERIFY(!fs::exists(m_bench / "run"));

        hub.storage().takeRequests();
        const Outcome again = m_bench.run(words);
        EXPECT_EXIT(again, 0);
        EXPECT_TEXT(hub.storage().takeRequests().back().header("range"), "bytes=");
    }

    void aReadOnlyDestinationIsRefusedFirst_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("advice");
        QTest::newRow("output_dir") << "train job.json --output_dir locked" << "Choose another output_dir";
        QTest::newRow("above it") << "train job.json --output_dir locked/runs/first" << "Choose another output_dir";
        QTest::newRow("the default") << "train job.json" << "Set output_dir";
        QTest::newRow("an export") << "export unbroken --to locked/model" << "Export to another folder";
    }

    void aReadOnlyDestinationIsRefusedFirst()
    {
        QFETCH(const QString, line);
        QFETCH(const QString, advice);
        const ReadOnly locked(m_bench / "locked");
        const Outcome refused = m_bench.run(
            test::wordsOf(line), {.environment = {{"XDG_DATA_HOME", m_bench / "locked"}}, .obeysPermissions = true});
        EXPECT_EXIT(refused, 2);
        EXPECT_TEXT(refused.err, "locked: Permission denied. " + advice.toStdString());
    }

    void aReadOnlyRunIsReadButNotResumed()
    {
        const ReadOnly locked(m_bench.copyOfRun("run"));
        const Outcome refused = m_bench.run({"resume", "run", "--max_steps", "20"}, {.obeysPermissions = true});
        EXPECT_EXIT(refused, 2);
        EXPECT_TEXT(refused.err, "run: Permission denied. Make the run writable, or resume a copy");
        for (const char* line : {"export run --to from-read-only", "evaluate run clips", "suspects run"}) {
            const Outcome read = m_bench.run(test::wordsOf(line), {.obeysPermissions = true});
            EXPECT_EXIT(read, 0);
        }
        QCOMPARE(m_bench.differenceOf("run"), "");
    }

    void aRunThatTurnsReadOnlySaysSoAndResumes()
    {
        test::Circumstances frozen =
            test::Fault{.disk = m_bench / "run", .at = "mkdir */.step-6.*", .signal = SIGSTOP}.circumstances();
        frozen.obeysPermissions = true;
        test::Program training(frozen, m_bench.path(), FaultBench::training("run"));
        QVERIFY(training.runUntilFrozen());
        {
            const ReadOnly locked(m_bench / "run");
            training.sendSignal(SIGCONT);
            const Outcome failed = training.finish();
            EXPECT_EXIT(failed, 1);
            EXPECT_TEXT(failed.err, "step-6: Permission denied. Earlier checkpoints are intact");
        }
        QCOMPARE(savedSteps(RunFolder(m_bench / "run")), (Steps{2, 4}));
        QCOMPARE(m_bench.differenceOnResuming("run"), "");
    }

    void trainingWritesNowhereButItsFolder()
    {
        const ReadOnly data(m_bench / "clips");
        const ReadOnly model(m_bench / "model");
        const ReadOnly home(m_bench / "home");
        const Outcome trained =
            m_bench.run(FaultBench::training("run"),
                        {.environment = {{"XDG_CACHE_HOME", m_bench / "home"}, {"XDG_DATA_HOME", m_bench / "home"}},
                         .obeysPermissions = true});
        EXPECT_EXIT(trained, 0);
        EXPECT_TEXT(trained.err, "This run will not be listed among your runs");
        QCOMPARE(m_bench.differenceOf("run"), "");
    }

    void aReadOnlyCacheIsNamedWhereItIsNeeded()
    {
        const test::FakeHub hub("some/ast", {{"config.json", modelFile("config.json")}});
        const ReadOnly cache(hub.home().path());
        for (const test::Words& needs : {test::Words{"--model", "some/ast"}, test::Words{"--data", "demo"}}) {
            const Outcome failed =
                m_bench.run(FaultBench::training("run", needs),
                            {.environment = {{"XDG_CACHE_HOME", hub.home().path()}}, .obeysPermissions = true});
            EXPECT_EXIT(failed, 1);
            EXPECT_TEXT(failed.err, hub.home().path().string());
            EXPECT_TEXT(failed.err, "Permission denied");
        }
    }

private:
    std::string modelFile(const char* name) const { return test::contentOf(m_bench / "model" / name); }

    FaultBench m_bench;
};

HEADROOM_TEST(DiskTest)

} // namespace headroom

#include "DiskTest.moc"
