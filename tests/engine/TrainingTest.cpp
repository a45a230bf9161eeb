#include "engine/train/Schedule.h"
#include "engine/train/Step.h"
#include "engine/train/TrainingState.h"
#include "tests/engine/Tiny.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

using Steps = std::vector<std::int64_t>;

template <typename Body>
Steps stepsOf(const fs::path& run)
{
    const auto events = eventsOf<Body>(run);
    const auto steps = std::views::keys(events);
    return {steps.begin(), steps.end()};
}

/// tinyClips(), with the named takes of each class on each side.
fs::path splitClips(const ScratchFolder& scratch, const std::vector<std::string>& train,
                    const std::vector<std::string>& validation)
{
    for (const auto& [split, clips] : {std::pair("train", train), std::pair("val", validation)}) {
        for (const std::string& clip : clips) {
            const fs::path target = scratch / "data" / split / clip;
            fs::create_directories(target.parent_path());
            fs::copy_file(tinyClips() / clip, target);
        }
    }
    return scratch / "data";
}

Options evaluatedRun(const ScratchFolder& scratch, const Options& changes)
{
    const auto data =
        splitClips(scratch, {"high/a.wav", "low/a.wav", "mid/a.wav"}, {"high/b.wav", "low/b.wav", "mid/b.wav"});
    Options options = tinyRun(tinyFolder("ast"), scratch / "run", {{"data", data.string()}}).overriddenBy(changes);
    options.unset("eval_fraction");
    return options;
}

/// The loss falls as the model learns, so calling a higher one better makes every later score worse.
Options fallingScores()
{
    return {{"metric_for_best_model", "loss"}, {"greater_is_better", true}, {"lr_scheduler_type", "constant"}};
}

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aShortBatchIsDividedByItsRealCount_data()
    {
        QTest::addColumn<int>("rows");
        QTest::newRow("5 rows") << 5;
        QTest::newRow("3 rows") << 3;
    }

    void aShortBatchIsDividedByItsRealCount()
    {
        QFETCH(const int, rows);
        const ScratchFolder scratch;
        fs::copy(tinyClips(), scratch / "data", fs::copy_options::recursive);
        fs::remove(scratch / "data/mid/b.wav");
        if (rows == 3) {
            fs::remove(scratch / "data/high/b.wav");
            fs::remove(scratch / "data/low/b.wav");
        }
        Options options = tinyRun(tinyFolder("wav2vec2-large"), scratch / "run",
                                  {{"data", (scratch / "data").string()},
                                   {"num_train_epochs", 1},
                                   {"shuffle", false},
                                   {"learning_rate", 1e-12}});
        options.unset("max_steps");
        const auto steps = eventsOf<StepEvent>(train(options).folder);

        const at::Tensor logs =
            readTensors(tinyFolder("wav2vec2-large") / "expected.safetensors").at("logits").log_softmax(1);
        const at::Tensor expected = rows == 5 ? -logs[4][2] : -(logs[0][0] + logs[2][1] + logs[4][2]) / 3;
        QCOMPARE(std::ssize(steps), rows == 5 ? 2 : 1);
        QCOMPARE_LE(std::abs(steps.back().second.loss.value_or(-1) - expected.item<double>()), 1e-4);
    }

    void microBatchesGiveTheWholeBatchsGradients()
    {
        const LoadedModel loaded(tinyFolder("wav2vec2-base"));
        const Classification task(*loaded.model, {0.5, 1, 4}, 0.1);
        std::vector<Tensors> gradients;
        for (const std::int64_t size : {6, 4, 1}) {
            const Step step(loaded.model->parameters());
            step.accumulate(task, loaded.clips(), {.examples = size}, {.training = true});
            gradients.push_back(loaded.gradients());
        }
        QCOMPARE_LE(largestDifference(gradients[0], gradients[1]), 1e-5);
        QCOMPARE_LE(largestDifference(gradients[0], gradients[2]), 1e-5);
    }

    void aMixedExampleCostsItsShareOfEachClass()
    {
        const LoadedModel loaded(tinyFolder("ast"));
        const Classification task(*loaded.model, {2, 1, 4});
        std::vector mixed{loaded.clips().front()};
        mixed.front().target = {.label = 0, .partnerLabel = 2, .partnerShare = 0.25F};
        const at::Tensor logs = loaded.logits(mixed).log_softmax(1)[0];
        QCOMPARE_LE(largestDifference(task.lossSum(mixed, {}), -((1.5 * logs[0]) + logs[2])), 1e-5);
        QCOMPARE(task.lossCount(mixed), 2.5);
    }

    void classWeightsAreBalancedOrListed()
    {
        const Steps counts{6, 2, 0, 4};
        QCOMPARE(classWeights({{"class_weights", "balanced"}}, counts), (std::vector{4.0 / 6, 2.0, 1.0, 1.0}));
        QCOMPARE(classWeights({{"class_weights", "1,2,3,0.5"}}, counts), (std::vector{1.0, 2.0, 3.0, 0.5}));
        EXPECT_ERROR(BadInput, "each of the 4 classes", classWeights({{"class_weights", "1,2"}}, counts));
    }

    void warmUpRisesFromZeroForItsShareOfTheRun()
    {
        const Schedule schedule({{"learning_rate", 2}, {"warmup_ratio", 0.1}}, 35);
        QCOMPARE(schedule.warmupSteps(), 4);
        QCOMPARE(schedule.rate(0), 0.0);
        QCOMPARE(schedule.rate(4), 2.0);
        QCOMPARE(schedule.rate(34), 2.0 / 31);
    }

    void theHeadMethodChangesNothingElse()
    {
        const ScratchFolder scratch;
        const auto model = tinyFolder("resnet-basic");
        const Tensors before = readTensors(model / "model.safetensors");
        const RunSummary summary = train(tinyRun(model, scratch / "run", {{"method", "head"}}));
        for (const auto& [name, after] : weightsOf(RunFolder(summary.folder).checkpoint())) {
            QVERIFY2(after.equal(before.at(name)) != name.starts_with("classifier"), name.c_str());
        }
    }

    void evaluatesSavesAndLogsWhenAsked()
    {
        const ScratchFolder scratch;
        const Options cadence{
            {"max_steps", 7}, {"eval_steps", 3}, {"save_steps", 2}, {"logging_steps", 4}, {"save_total_limit", 0}};
        const RunSummary summary = train(evaluatedRun(scratch, cadence.overriddenBy(fallingScores())));
        QCOMPARE(stepsOf<EvalEvent>(summary.folder), (Steps{0, 3, 6, 7}));
        QCOMPARE(checkpointSteps(summary.folder), (Steps{2, 3, 4, 6, 7})); // 3 as the best
        QCOMPARE(stepsOf<StepEvent>(summary.folder), (Steps{4, 7}));
        QCOMPARE_GT(summary.peakBytes, 0);
    }

    void keepingOneCheckpointKeepsTheBestAndTheLatest()
    {
        const ScratchFolder scratch;
        const RunSummary summary =
            train(evaluatedRun(scratch, fallingScores().overriddenBy({{"save_total_limit", 1}})));
        QCOMPARE(checkpointSteps(summary.folder), (Steps{1, 4}));
        QCOMPARE(summary.best.value_or(ScoredStep{}).step, 1);
        QCOMPARE(summary.last.value_or(ScoredStep{}).step, 4);
    }

    void stopsEarlyWhenPatienceRunsOut()
    {
        const ScratchFolder scratch;
        const Options patient{{"max_steps", 50}, {"early_stopping_patience", 2}};
        const RunSummary summary = train(evaluatedRun(scratch, fallingScores().overriddenBy(patient)));
        QCOMPARE(summary.status, RunStatus::Finished);
        QCOMPARE(summary.steps, 3);
        EXPECT_TEXT(summary.message, "did not improve in 2 evaluations");
    }

    void aLowerLossWinsATieButIsNoGain()
    {
        const RunPlan plan({}, {.trainExamples = 1, .evalExamples = 1});
        TrainingState state{.step = 1};
        QVERIFY(state.record({{"accuracy", 0.9}, {"loss", 0.5}}, plan));
        QVERIFY(!state.record({{"accuracy", 0.9}, {"loss", 0.6}}, plan));
        QVERIFY(state.record({{"accuracy", 0.9}, {"loss", 0.4}}, plan));
        QCOMPARE(state.evaluationsWithoutGain, 2);
    }

    void anUndefinedScoreNeverPicksTheBest()
    {
        const ScratchFolder scratch;
        const auto data = splitClips(scratch, {"high/a.wav", "low/a.wav", "mid/a.wav"}, {"mid/b.wav"});
        Options options = tinyRun(tinyFolder("ast"), scratch / "run",
                                  {{"data", data.string()}, {"metric_for_best_model", "roc_auc"}});
        options.unset("eval_fraction");
        const RunSummary summary = train(options);

        QVERIFY(!summary.best);
        const Scores last = summary.last.value_or(ScoredStep{}).metrics;
        QVERIFY(last.contains("roc_auc") && !scoreOf(last, "roc_auc") && scoreOf(last, "accuracy"));
        QCOMPARE(RunFolder(summary.folder).checkpoint("best").step, 4);
        QVERIFY(std::ranges::any_of(eventsOf<Notice>(summary.folder), [](const auto& event) {
            return event.first == 0 && event.second.severity == Severity::Warning &&
                   event.second.detail.find("ROC AUC") != std::string::npos;
        }));
        // One label map: the validation set's only class is not taken for class 0.
        const auto classes = findModel(summary.folder.string(), ModelFiles::Weights, {}).config.classes();
        QCOMPARE(classes, (std::vector<std::string>{"high", "low", "mid"}));
    }

    void aRunThatCannotStartLeavesNoFolder()
    {
        const ScratchFolder scratch;
        const auto attempt = [&](const Options& changes) {
            train(tinyRun(tinyFolder("resnet-basic"), scratch / "run", changes));
        };
        EXPECT_ERROR(BadInput, "device is cuda:99", attempt({{"device", "cuda:99"}}));
        EXPECT_ERROR(BadInput, "class_weights", attempt({{"class_weights", "1,2"}}));
        EXPECT_ERROR(BadInput, "end by 8000 Hz", attempt({{"max_frequency", 12'000}}));
        QVERIFY(!fs::exists(scratch / "run"));
    }

    void smallCnnLearnsTheDemo()
    {
        const ScratchFolder scratch;
        const RunSummary summary = train({{"data", "demo"},
                                          {"preset", "quick"},
                                          {"threads", 1},
                                          {"device", testDevice().str()},
                                          {"output_dir", (scratch / "run").string()}});
        QCOMPARE_LT(scoreOf(eventsOf<EvalEvent>(summary.folder).at(0).second.metrics, "accuracy").value_or(1), 0.5);
        QCOMPARE_GE(scoreOf(summary.last.value_or(ScoredStep{}).metrics, "accuracy").value_or(0), 0.9);
    }
};

HEADROOM_TEST(TrainingTest)

} // namespace headroom::test

#include "TrainingTest.moc"
