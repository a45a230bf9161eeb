#include "system/Folders.h"
#include "tests/engine/Meddling.h"
#include "tests/engine/Tiny.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

#include <future>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

using Steps = std::vector<std::int64_t>;

/// `spoil` is given the data's folder as the run starts.
RunSummary trainOnSpoiledClips(const ScratchFolder& scratch, const std::function<void(const fs::path&)>& spoil)
{
    fs::copy(tinyClips(), scratch / "data", fs::copy_options::recursive);
    RunControl control;
    control.onStarted = [&](const fs::path&) { spoil(scratch / "data"); };
    const Options longer{{"data", (scratch / "data").string()}, {"max_steps", 20}};
    return engine().train(tinyRun(tinyFolder("ast"), scratch / "run", longer), control, {});
}

} // namespace

class InterruptionTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aResumedRunEqualsAnUnbrokenOne_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name : {"ast", "wav2vec2-base", "resnet-basic"}) {
            QTest::newRow(name) << name;
        }
    }

    /// With shuffling, augmentation, dropout, masks and layer drop on, stopped between two micro-batches.
    void aResumedRunEqualsAnUnbrokenOne()
    {
        QFETCH(const QString, name);
        const ScratchFolder scratch;
        const Json randomness{{"hidden_dropout_prob", 0.2}, {"hidden_dropout", 0.2},      {"attention_dropout", 0.2},
                              {"layerdrop", 0.3},           {"apply_spec_augment", true}, {"mask_time_length", 2}};
        const fs::path model = editedModel(name, scratch / "model", randomness);
        const Options shape{
            {"max_steps", 9}, {"batch_size", 2}, {"micro_batch_size", 1}, {"augment", true}, {"mixup_alpha", 0.5}};
        const fs::path unbroken = train(tinyRun(model, scratch / "unbroken", shape)).folder;

        std::stop_source stop;
        const RunSummary stopped =
            trainMeddled(tinyRun(model, scratch / "broken", shape), stopAtStep(4, stop), stop.get_token());
        QCOMPARE(stopped.status, RunStatus::Stopped);
        QCOMPARE(checkpointSteps(stopped.folder), (Steps{3, 4}));

        QCOMPARE(resume(stopped.folder).status, RunStatus::Finished);
        QCOMPARE(largestDifference(lastWeights(stopped.folder), lastWeights(unbroken)), 0.0);
        QVERIFY(std::ranges::equal(eventsOf<StepEvent>(stopped.folder), eventsOf<StepEvent>(unbroken),
                                   [](const auto& first, const auto& second) {
                                       return first.first == second.first && first.second.loss == second.second.loss;
                                   }));
    }

    void aRunWithNoCheckpointStartsOver()
    {
        const ScratchFolder scratch;
        const fs::path unbroken = train(tinyRun(tinyFolder("ast"), scratch / "unbroken")).folder;
        const RunSummary failed = trainMeddled(tinyRun(tinyFolder("ast"), scratch / "run"), [](const Pass&) -> double {
            throw std::runtime_error("The card fell off the bus.");
        });
        QCOMPARE(failed.status, RunStatus::Failed);
        EXPECT_TEXT(failed.message, "fell off the bus");
        QCOMPARE(resume(failed.folder).steps, 4);
        QCOMPARE(largestDifference(lastWeights(failed.folder), lastWeights(unbroken)), 0.0);
    }

    void aFailureKeepsTheStepsBeforeIt()
    {
        const ScratchFolder scratch;
        const Options never{{"save_strategy", "no"}};
        const fs::path unbroken = train(tinyRun(tinyFolder("resnet-basic"), scratch / "unbroken", never)).folder;
        const RunSummary failed =
            trainMeddled(tinyRun(tinyFolder("resnet-basic"), scratch / "run", never),
                         [](const Pass& pass) { return pass.step < 3 ? 1 : throw std::runtime_error("A fault."); });
        QCOMPARE(failed.status, RunStatus::Failed);
        QCOMPARE(checkpointSteps(failed.folder), Steps{3});
        QCOMPARE(resume(failed.folder).status, RunStatus::Finished);
        QCOMPARE(largestDifference(lastWeights(failed.folder), lastWeights(unbroken)), 0.0);
    }

    /// The stop is seen on the way into the evaluation of step 3, which the resumed run must make up for.
    void aResumedRunKeepsItsBestAndItsPatience()
    {
        const ScratchFolder scratch;
        fs::copy(tinyClips(), scratch / "copies", fs::copy_options::recursive);
        const auto options = [&](const char* folder) {
            return tinyRun(tinyFolder("ast"), scratch / folder,
                           {{"eval_data", (scratch / "copies").string()},
                            {"eval_fraction", "auto"},
                            {"eval_steps", 1},
                            {"max_steps", 50},
                            {"batch_size", 6},
                            {"metric_for_best_model", "loss"},
                            {"greater_is_better", true},
                            {"early_stopping_patience", 3}});
        };
        const RunSummary unbroken = train(options("unbroken"));
        std::stop_source stop;
        const RunSummary stopped = trainMeddled(options("run"), stopAtStep(2, stop), stop.get_token());
        QCOMPARE(stopped.status, RunStatus::Stopped);
        QCOMPARE(eventsOf<EvalEvent>(stopped.folder).back().first, 2);

        const RunSummary resumed = resume(stopped.folder);
        QCOMPARE_LT(unbroken.steps, 50);
        QCOMPARE(resumed.steps, unbroken.steps);
        QCOMPARE(resumed.best.value_or(ScoredStep{}).step, unbroken.best.value_or(ScoredStep{.step = -1}).step);
        QCOMPARE(eventsOf<EvalEvent>(resumed.folder).size(), eventsOf<EvalEvent>(unbroken.folder).size());

        QCOMPARE(resume(resumed.folder, {{"max_steps", 60}}).steps, unbroken.steps + 3);
    }

    void aResumedModelIsStillDescribedAsItBegan()
    {
        const ScratchFolder scratch;
        const fs::path run = train(tinyRun("small-cnn", scratch / "run")).folder;
        resume(run, {{"max_steps", 5}});
        QCOMPARE(eventsOf<StartEvent>(run).back().second.modelTitle, "Small CNN");
        EXPECT_TEXT(contentOf(RunFolder(run).checkpoint("5").folder / "README.md"), "trained from scratch");
    }

    void autoIsAChangeLikeAnyOther()
    {
        const ScratchFolder scratch;
        const Options chosen{{"class_weights", "1,2,3"}, {"micro_batch_size", 1}};
        const fs::path run = train(tinyRun(tinyFolder("ast"), scratch / "run", chosen)).folder;
        EXPECT_ERROR(BadInput, "class_weights cannot change", resume(run, {{"class_weights", "none"}}));
        resume(run, {{"micro_batch_size", "auto"}, {"max_steps", 5}});
        QCOMPARE(eventsOf<StartEvent>(run).back().second.microBatchSize, 4);
    }

    void resumingMayLengthenARunButNotAlterIt()
    {
        const ScratchFolder scratch;
        const fs::path run = train(tinyRun(tinyFolder("ast"), scratch / "run")).folder;
        QCOMPARE(resume(run).steps, 4);
        EXPECT_ERROR(BadInput, "seed cannot change", resume(run, {{"seed", 7}}));
        EXPECT_ERROR(BadInput, "has taken 4 steps", resume(run, {{"max_steps", 2}}));
        QCOMPARE(RunFolder(run).summary().status, RunStatus::Finished);
        QCOMPARE(resume(run, {{"num_train_epochs", 3}}).steps, 6);
        QCOMPARE(RunFolder(run).options().number("num_train_epochs"), 3.0);
    }

    void aPausedRunWaitsAndGoesOn()
    {
        const ScratchFolder scratch;
        RunControl control;
        control.setPaused(true);
        const Options options = tinyRun(tinyFolder("ast"), scratch / "run");
        auto running = std::async(std::launch::async, [&] { return engine().train(options, control, {}); });
        const bool paused = QTest::qWaitFor(
            [&] { return RunFolder::isRunFolder(scratch / "run") && !eventsOf<PhaseEvent>(scratch / "run").empty(); },
            60'000);
        const auto stepsWhilePaused = eventsOf<StepEvent>(scratch / "run").size();
        control.setPaused(false);
        QCOMPARE(running.get().steps, 4);
        QVERIFY(paused);
        QCOMPARE(eventsOf<PhaseEvent>(scratch / "run").front().second.phase, Phase::Paused);
        QCOMPARE(stepsWhilePaused, 0U);
    }

    void aStepWithANaNLossIsSkippedAndMarked()
    {
        const ScratchFolder scratch;
        const Options saveAll{{"save_steps", 1}, {"save_total_limit", 0}};
        const RunSummary summary = trainMeddled(tinyRun(tinyFolder("resnet-basic"), scratch / "run", saveAll),
                                                [](const Pass& pass) { return pass.step == 2 ? std::nan("") : 1; });
        QCOMPARE(summary.status, RunStatus::Finished);
        for (const auto& [step, event] : eventsOf<StepEvent>(summary.folder)) {
            QCOMPARE(event.loss.has_value(), step != 3);
        }
        const RunFolder run(summary.folder);
        // Batch norm's statistics included.
        QCOMPARE(largestDifference(weightsOf(run.checkpoint("3")), weightsOf(run.checkpoint("2"))), 0.0);
        QCOMPARE_GT(largestDifference(weightsOf(run.checkpoint("4")), weightsOf(run.checkpoint("3"))), 0.0);
    }

    void aDivergedRunEndsWithItsLastGoodCheckpoint()
    {
        const ScratchFolder scratch;
        const Options keepOne{{"save_steps", 1}, {"save_total_limit", 1}};
        const fs::path run = train(tinyRun(tinyFolder("ast"), scratch / "run", keepOne)).folder;
        const RunSummary summary = resume(run, {{"learning_rate", 1e30}, {"max_steps", 100}});
        QCOMPARE(summary.status, RunStatus::Failed);
        QCOMPARE(summary.steps, 10); // one that ruins the weights, and five that show it
        EXPECT_TEXT(summary.message, "The last good checkpoint is step-4");
        QCOMPARE(checkpointSteps(run), Steps{4});
        QCOMPARE(resume(run, {{"learning_rate", 1e-3}, {"max_steps", 6}}).status, RunStatus::Finished);
    }

    void dataThatVanishesStopsTheRunBeforeItsNextStep()
    {
        const ScratchFolder scratch;
        const RunSummary summary = trainOnSpoiledClips(scratch, [](const fs::path& data) { fs::remove_all(data); });
        QCOMPARE(summary.status, RunStatus::Stopped);
        QCOMPARE(summary.steps, 0);
        EXPECT_TEXT(summary.message, "resume once it is back");
    }

    void oneClipThatVanishesIsSkipped()
    {
        const ScratchFolder scratch;
        const RunSummary summary =
            trainOnSpoiledClips(scratch, [](const fs::path& data) { fs::remove(data / "low/a.wav"); });
        QCOMPARE(summary.status, RunStatus::Finished);
        QCOMPARE(eventsOf<Notice>(summary.folder).back().second.title, "Skipped low/a.wav");
    }

    void dataThatTurnsUnreadableEndsTheRunWithItsCause()
    {
        const ScratchFolder scratch;
        const RunSummary summary = trainOnSpoiledClips(scratch, [](const fs::path& data) {
            for (const fs::directory_entry& entry : fs::recursive_directory_iterator(data)) {
                if (entry.is_regular_file()) {
                    fs::resize_file(entry.path(), 0);
                }
            }
        });
        QCOMPARE(summary.status, RunStatus::Failed);
        EXPECT_TEXT(summary.message, "Put the data back");
    }

    void roomForOneAndAHalfCheckpointsIsRefusedFirst()
    {
        const ScratchFolder scratch;
        const Options options = tinyRun("small-cnn", scratch / "run");
        const std::int64_t each = RunFolder(train(tinyRun("small-cnn", scratch / "trial")).folder).checkpoint().bytes;
        EXPECT_ERROR(BadInput, "2 checkpoints", trainOnDisk(options, [&](const fs::path&) { return each * 3 / 2; }));
        QVERIFY(!fs::exists(scratch / "run"));
    }

    void aDiskThatFillsInMidRunKeepsTheLastCheckpoint()
    {
        const ScratchFolder scratch;
        const fs::path unbroken = train(tinyRun("small-cnn", scratch / "unbroken")).folder;
        const std::int64_t each = RunFolder(unbroken).checkpoint().bytes;
        const RunSummary summary =
            trainOnDisk(tinyRun("small-cnn", scratch / "run", {{"save_total_limit", 1}}), [&](const fs::path& run) {
                return fs::exists(run) ? (each * 3 / 2) - folderBytes(run) : 100 * each;
            });
        QCOMPARE(summary.status, RunStatus::Failed);
        EXPECT_TEXT(summary.message, "free some space, then resume");
        QCOMPARE(checkpointSteps(summary.folder), Steps{2});
        QCOMPARE(resume(summary.folder).status, RunStatus::Finished);
        QCOMPARE(largestDifference(lastWeights(summary.folder), lastWeights(unbroken)), 0.0);
    }
};

HEADROOM_TEST(InterruptionTest)

} // namespace headroom::test

#include "InterruptionTest.moc"
