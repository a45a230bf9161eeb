#include "runs/CheckpointFolders.h"
#include "runs/RunRemoval.h"
#include "tests/e2e/FaultBench.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FakeHub.h"
#include "tests/support/FileContent.h"
#include "tests/support/Suite.h"

#include <csignal>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using test::FaultBench;
using test::Outcome;

/// The lowest bit of a tensor's last number, which nothing but a checksum would show.
std::string flipped(std::string bytes)
{
    bytes.at(bytes.size() - sizeof(float)) ^= 1;
    return bytes;
}

void spoil(const fs::path& file, const QString& how = "flip")
{
    const std::string bytes = test::contentOf(file);
    if (how == "delete") {
        fs::remove(file);
    } else {
        std::ofstream(file, std::ios::binary) << (how == "flip" ? flipped(bytes) : bytes.substr(0, bytes.size() / 2));
    }
}

} // namespace

/// Checkpoints and downloads that have changed since they were written.
class DamageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// `killed` has steps 2 and 4, and 4 is its best.
    void initTestCase()
    {
        m_bench.run(FaultBench::training("killed"), m_bench.inSave("killed", 6, SIGKILL).circumstances());
        QCOMPARE(savedSteps(RunFolder(m_bench / "killed")), (std::vector<std::int64_t>{2, 4}));
    }

    void init()
    {
        fs::remove_all(m_bench / "run");
        fs::copy(m_bench / "killed", m_bench / "run", fs::copy_options::recursive);
    }

    void resumingFallsBackToTheLastWholeCheckpoint_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("how");
        QTest::addColumn<bool>("hasChecksums");
        QTest::newRow("a bit of the weights") << "model.safetensors" << "flip" << true;
        QTest::newRow("a bit of the optimizer") << "training/optimizer.safetensors" << "flip" << true;
        QTest::newRow("half the state") << "training/state.json" << "cut" << true;
        QTest::newRow("half the checksums") << "training/checksums.json" << "cut" << true;
        QTest::newRow("half the config") << "config.json" << "cut" << true;
        QTest::newRow("no preprocessor") << "preprocessor_config.json" << "delete" << true;
        QTest::newRow("an earlier release's") << "training/optimizer.safetensors" << "cut" << false;
    }

    void resumingFallsBackToTheLastWholeCheckpoint()
    {
        QFETCH(const QString, file);
        QFETCH(const QString, how);
        QFETCH(const bool, hasChecksums);
        const fs::path name = file.toStdString();
        spoil(checkpoint(4) / name, how);
        if (!hasChecksums) {
            QVERIFY(fs::remove(checkpoint(2) / "training/checksums.json"));
            QVERIFY(fs::remove(checkpoint(4) / "training/checksums.json"));
        }
        const std::string spoiled = test::contentOf(checkpoint(4) / name);

        const Outcome resumed = m_bench.run({"resume", "run"});
        EXPECT_EXIT(resumed, 0);
        EXPECT_TEXT(resumed.err, "Warning: The checkpoint of step 4 is damaged");
        EXPECT_TEXT(resumed.err, name.filename().string());
        EXPECT_TEXT(resumed.err, "Resuming from step 2");
        QCOMPARE(m_bench.differenceOf("run"), "");
        const fs::path aside = m_bench / "run/checkpoints/step-4.damaged";
        QVERIFY(fs::exists(aside / "config.json") && test::contentOf(aside / name) == spoiled);
        removeRun(m_bench / "run");
    }

    void theWarningAndTheSummaryOutliveAResumeThatFails()
    {
        spoil(checkpoint(4) / "model.safetensors");
        const Outcome refused = m_bench.run({"resume", "run", "--memory_budget", "1MiB"});
        EXPECT_EXIT(refused, 3);
        EXPECT_TEXT(refused.err, "The checkpoint of step 4 is damaged");
        const RunSummary summary = RunFolder(m_bench / "run").summary();
        QCOMPARE(summary.status, RunStatus::Stopped);
        QCOMPARE(summary.last.value_or(ScoredStep{}).step, 2);
        QVERIFY(!summary.best);
    }

    void withEveryCheckpointDamagedNothingIsTouched()
    {
        spoil(checkpoint(2) / "model.safetensors");
        spoil(checkpoint(4) / "training/state.json", "cut");
        const Outcome refused = m_bench.run({"resume", "run"});
        EXPECT_EXIT(refused, 2);
        EXPECT_TEXT(refused.err, "In step-4, training/state.json has");
        EXPECT_TEXT(refused.err, "In step-2, model.safetensors does not match its checksum");
        QCOMPARE(test::namesIn(m_bench / "run/checkpoints"), (std::set<std::string>{"step-2", "step-4"}));
    }

    void anEditedModelCardIsNoDamage()
    {
        m_bench.write(checkpoint(4) / "README.md", "My own words.");
        m_bench.write(checkpoint(4) / "notes.txt", "And a file of my own.");
        const Outcome resumed = m_bench.run({"resume", "run", "--max_steps", "5"});
        EXPECT_EXIT(resumed, 0);
        EXPECT_TEXT(resumed.err, "Resuming from step 4");
    }

    void anEditedSettingIsUsedWithAWarning()
    {
        Json config = readJsonFile(checkpoint(4) / "config.json");
        config["note"] = "my own";
        m_bench.write(checkpoint(4) / "config.json", toText(config));
        const Outcome exported = m_bench.run({"export", "run", "--checkpoint", "4", "--to", "edited"});
        EXPECT_EXIT(exported, 0);
        EXPECT_TEXT(exported.err, "Warning: The checkpoint has been edited. config.json has");
        EXPECT_TEXT(test::contentOf(m_bench / "edited/config.json"), "my own");
        EXPECT_TEXT(m_bench.run({"resume", "run", "--max_steps", "5"}).err, "Resuming from step 4");
    }

    void aDamagedBestIsNamedAndStaysTheBest()
    {
        const test::Fault kill = m_bench.inSave("run", 8, SIGKILL);
        m_bench.run({"resume", "run"}, kill.circumstances());
        spoil(checkpoint(4) / "model.safetensors");
        const Outcome resumed = m_bench.run({"resume", "run", "--max_steps", "7", "--save_total_limit", "0"});
        EXPECT_EXIT(resumed, 0);
        EXPECT_TEXT(resumed.err, "The best checkpoint, of step 4, is damaged. model.safetensors");
        EXPECT_TEXT(resumed.err, "Resuming from step 6");
        QVERIFY(fs::exists(checkpoint(4)));
    }

    void aFinishedRunMakesItsLastCheckpointAnew()
    {
        m_bench.run({"resume", "run", "--save_total_limit", "0"});
        const std::string weights = test::contentOf(checkpoint(14) / "model.safetensors");
        spoil(checkpoint(14) / "model.safetensors");
        const Outcome resumed = m_bench.run({"resume", "run"});
        EXPECT_EXIT(resumed, 0);
        EXPECT_TEXT(resumed.err, "Resuming from step 12");
        QVERIFY(test::contentOf(checkpoint(14) / "model.safetensors") == weights);
    }

    void aFinishedRunNeedsNoOptimizer()
    {
        m_bench.copyOfRun("run");
        spoil(checkpoint(14) / "training/optimizer.safetensors", "delete");
        EXPECT_TEXT(m_bench.run({"resume", "run"}).err, "The run has finished");
        const Outcome refused = m_bench.run({"resume", "run", "--max_steps", "20"});
        EXPECT_EXIT(refused, 2);
        EXPECT_TEXT(refused.err, "optimizer.safetensors has been deleted");
        const Outcome exported = m_bench.run({"export", "run", "--checkpoint", "14", "--to", "slim"});
        EXPECT_EXIT(exported, 0);
    }

    void loraChecksItsBaseWeights()
    {
        const Outcome trained = m_bench.run(FaultBench::training("lora", {"--method", "lora", "--max_steps", "2"}));
        EXPECT_EXIT(trained, 0);
        spoil(m_bench / "lora/base.safetensors");
        const Outcome refused = m_bench.run({"resume", "lora", "--max_steps", "3"});
        EXPECT_EXIT(refused, 2);
        EXPECT_TEXT(refused.err, "base.safetensors does not match its checksum");
        removeRun(m_bench / "lora");
    }

    void noCommandUsesADamagedModel_data()
    {
        QTest::addColumn<QString>("line");
        QTest::newRow("export") << "export run --to new";
        QTest::newRow("evaluate") << "evaluate run clips";
        QTest::newRow("predict") << "predict run/checkpoints/step-4 clips/a";
        QTest::newRow("train") << "train job.json --model run --output_dir new";
    }

    void noCommandUsesADamagedModel()
    {
        QFETCH(const QString, line);
        spoil(checkpoint(4) / "model.safetensors");
        const Outcome refused = m_bench.run(test::wordsOf(line));
        EXPECT_EXIT(refused, 2);
        EXPECT_TEXT(refused.err, "step-4 is damaged: model.safetensors does not match its checksum");
        QCOMPARE(refused.out, "");
        QVERIFY(!fs::exists(m_bench / "new"));
    }

    void aCheckpointThatCannotBeListedIsNamed()
    {
        spoil(checkpoint(4) / "training/state.json", "cut");
        for (const char* line : {"export run --to earlier", "evaluate run clips"}) {
            const Outcome outcome = m_bench.run(test::wordsOf(line));
            EXPECT_EXIT(outcome, 0);
            EXPECT_TEXT(outcome.err, "step-4/training/state.json cannot be read, so it is passed over");
        }
    }

    void aDownloadIsCheckedOnArrivalAndInTheCache()
    {
        const auto saved = [&](const char* name) { return test::contentOf(checkpoint(4) / name); };
        test::FakeHub hub("some/ast", {{"config.json", saved("config.json")},
                                       {"preprocessor_config.json", saved("preprocessor_config.json")},
                                       {"model.safetensors", saved("model.safetensors")}});
        const fs::path blob = hub.home() / "hub/models--some--ast/blobs" /
                              test::FakeHub::etagOf("model.safetensors", saved("model.safetensors"));
        const test::Words predict{"predict", "some/ast", "clips/a/0.wav"};

        hub.tamper([](const test::Request&, test::Reply& reply) {
            reply.body = reply.body.size() > 10'000 ? flipped(reply.body) : reply.body;
        });
        const Outcome garbled = m_bench.run(predict);
        EXPECT_EXIT(garbled, 1);
        EXPECT_TEXT(garbled.err, "model.safetensors of some/ast arrived damaged twice");
        QVERIFY(!fs::exists(blob));

        hub.tamper([](const test::Request&, test::Reply&) {});
        const Outcome whole = m_bench.run(predict);
        EXPECT_EXIT(whole, 0);
        spoil(blob);
        const Outcome offline = m_bench.run(predict, {.environment = {{"HF_HUB_OFFLINE", "1"}}});
        EXPECT_EXIT(offline, 2);
        EXPECT_TEXT(offline.err, "model.safetensors no longer has the SHA-256 that it arrived with");

        const Outcome mended = m_bench.run(predict);
        EXPECT_EXIT(mended, 0);
        EXPECT_TEXT(mended.err, "Warning: A downloaded file is damaged");
        QVERIFY(test::contentOf(blob) == saved("model.safetensors"));
        QVERIFY(test::contentOf(blob.string() + ".damaged") == flipped(saved("model.safetensors")));
    }

private:
    fs::path checkpoint(std::int64_t step) const { return RunFolder(m_bench / "run").checkpointFolder(step); }

    FaultBench m_bench;
};

HEADROOM_TEST(DamageTest)

} // namespace headroom

#include "DamageTest.moc"
