#include "engine/forecast/Rehearsal.h"
#include "engine/memory/HostAllocator.h"
#include "engine/train/Step.h"
#include "tests/engine/Meddling.h"
#include "tests/engine/TinyImages.h"
#include "tests/support/Paths.h"
#include "tests/support/Pictures.h"
#include "tests/support/Sanitized.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

#include <QTest>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

ImageSize inputSizeFor(ImageSize usual, const Options& options = {})
{
    const DataProfile data{.classes = {"a", "b"},
                           .trainExamples = 4,
                           .task = TaskKind::ImageSegmentation,
                           .images = {.usual = usual, .largest = usual}};
    return engine().outline(Options{{"batch_size", 1}}.overriddenBy(options), data, {}, Offers::None).image.size;
}

} // namespace

/// Segmentation, from the data to a mask.
class SegmentationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void itLearnsWithAugmentationAndItsCheckpointScoresTheSame()
    {
        const ScratchFolder scratch;
        const fs::path data = writeShapes(scratch / "shapes", Small, 12, 4);
        const RunSummary run = train(tinyImageRun(scratch / "run", {{"data", data.string()},
                                                                    {"from_scratch", true},
                                                                    {"augment", true},
                                                                    {"eval_fraction", "auto"},
                                                                    {"eval_steps", 1000},
                                                                    {"save_strategy", "no"},
                                                                    {"max_steps", 80},
                                                                    {"learning_rate", 1e-2}}));
        const auto evaluations = eventsOf<EvalEvent>(run.folder);
        const Scores& scores = evaluations.back().second.metrics;
        QCOMPARE_LT(scoreOf(evaluations.front().second.metrics, "mean_iou").value_or(1), 0.4);
        QCOMPARE_GT(scoreOf(scores, "mean_iou").value_or(0), 0.7);

        const Evaluation again = evaluate(RunFolder(run.folder).checkpoint("last").folder, data);
        for (const auto& [metric, score] : scores) {
            QVERIFY2(std::abs(scoreOf(again.metrics, metric).value_or(-1) - score.value_or(-2)) < 1e-4, metric.c_str());
        }
    }

    void resumingAndRecomputingChangeNothing_data()
    {
        QTest::addColumn<QString>("method");
        QTest::newRow("full") << "full";
        QTest::newRow("lora") << "lora";
    }

    void resumingAndRecomputingChangeNothing()
    {
        QFETCH(const QString, method);
        const ScratchFolder scratch;
        const Json random = {{"drop_path_rate", 0.4}, {"classifier_dropout_prob", 0.2}, {"hidden_dropout_prob", 0.1}};
        const Options options{{"model", editedCopy(segFormerFixture("model"), scratch / "model", random).string()},
                              {"method", method.toStdString()},
                              {"augment", true},
                              {"lr_scheduler_type", "constant"},
                              {"gradient_checkpointing", false}};
        const auto weightsAfter = [&](const char* name, const Options& changes) {
            return lastWeights(train(tinyImageRun(scratch / name, options.overriddenBy(changes))).folder);
        };
        const Tensors unbroken = weightsAfter("whole", {});
        QCOMPARE_GT(largestDifference(weightsAfter("half", {{"max_steps", 2}}), unbroken), 1e-4);
        QCOMPARE(largestDifference(lastWeights(resume(scratch / "half", {{"max_steps", 4}}).folder), unbroken), 0.0);
        QCOMPARE(largestDifference(weightsAfter("recomputed", {{"gradient_checkpointing", true}}), unbroken), 0.0);
    }

    /// The gradient is held to the loss's own slope, under the same draws.
    void dropoutHasTheRightGradientAndKeepsTheMean()
    {
        const DeclaredSegFormer tiny(segFormerFixture("model").string(), 5, {{"classifier_dropout_prob", 0.5}});
        loadWeights(tiny.model->parameters(), tiny.source, HeadPolicy::Require, testDevice(), 0, {});
        const std::vector<PreparedExample> pairs = fixturePairs(tiny.model->imageRecipe().size);
        const auto loss = [&] { return tiny.task.lossSum(pairs, {.training = true}); };
        const at::Tensor& shift =
            std::ranges::find(tiny.model->parameters(), "decode_head.batch_norm.bias", &Parameter::name)->value;
        const at::Tensor before = loss();
        before.backward();
        const at::Tensor step = shift.grad() * (1e-3 / shift.grad().norm());
        shift.detach().add_(step);
        QCOMPARE_LT(std::abs(((loss() - before) / step.dot(shift.grad())).item<double>() - 1), 0.02);

        const DeclaredSegFormer calm(segFormerFixture("model").string(), 5);
        loadWeights(calm.model->parameters(), calm.source, HeadPolicy::Require, testDevice(), 0, {});
        const at::Tensor dropped = tiny.task.logits(pairs, {.training = true});
        const at::Tensor whole = calm.task.logits(pairs, {.training = true});
        QCOMPARE_GT(largestDifference(dropped, whole), 0.5);
        const at::Tensor noise = (dropped - whole).flatten(0, 2);
        const at::Tensor standardErrors = noise.mean(0) / noise.std(0) * std::sqrt(noise.size(0));
        QCOMPARE_LT(standardErrors.abs().max().item<double>(), 4);
    }

    void aWhollyIgnoredMaskInABatchOfOneAddsNothing()
    {
        const ScratchFolder scratch;
        for (const char* folder : {"plain", "holed"}) {
            writePair(scratch / folder, "a.png", {0, 1, 2});
            writePair(scratch / folder, "z.png", {2, 1, 0});
        }
        for (const char* name : {"b.png", "c.png", "d.png", "e.png", "f.png", "g.png"}) { // more than may fail in a row
            writePair(scratch / "holed", name, {255});
        }
        const auto run = [&](const std::string& name, int steps) {
            return train(tinyImageRun(scratch / (name + "-run"), {{"data", (scratch / name).string()},
                                                                  {"batch_size", 1},
                                                                  {"shuffle", false},
                                                                  {"lr_scheduler_type", "constant"},
                                                                  {"max_steps", steps}}));
        };
        const RunSummary holed = run("holed", 8);
        QCOMPARE(holed.status, RunStatus::Finished);
        QCOMPARE(holed.steps, 8);
        QCOMPARE(largestDifference(lastWeights(holed.folder), lastWeights(run("plain", 2).folder)), 0.0);
        QCOMPARE(eventsOf<StepEvent>(holed.folder).size(), 2U);
    }

    void theInputFollowsTheDataUpToTheModelsOwnSize()
    {
        const auto size = [](int width, int height) { return ImageSize{.width = width, .height = height}; };
        QCOMPARE(inputSizeFor(size(480, 360)), size(480, 360));
        QCOMPARE(inputSizeFor(size(2048, 1024)), size(736, 352));
        QCOMPARE(inputSizeFor(size(100, 9)), size(100, 32));
        QCOMPARE(inputSizeFor(size(480, 360), {{"image_size", 96}}), size(96, 96));
        QCOMPARE(inputSizeFor(size(480, 360), {{"preset", "segmentation"}}), size(1024, 1024));
    }

    void aRehearsalTakesWhatTheRealThingDoes_data()
    {
        QTest::addColumn<bool>("training");
        QTest::addColumn<bool>("recompute");
        QTest::newRow("scoring") << false << false;
        QTest::newRow("training") << true << false;
        QTest::newRow("recomputing") << true << true;
    }

    void aRehearsalTakesWhatTheRealThingDoes()
    {
        QFETCH(const bool, training);
        QFETCH(const bool, recompute);
        constexpr ImageSize Size{.width = 320, .height = 256};
        engine().info();
        const DeclaredSegFormer b0("nvidia/mit-b0", 20);
        initializeWeights(b0.model->parameters(), at::kCPU, 1);
        const auto [image, mask] = shapes(1, Size);
        const std::vector examples(2, PreparedExample{.image = image, .mask = mask});

        tensorPool().takeSample();
        const std::int64_t before = tensorPool().usage().usedBytes;
        if (training) {
            Step(b0.model->parameters()).accumulate(b0.task, examples, {}, {.training = true, .recompute = recompute});
        } else {
            b0.task.segment(examples);
        }
        const std::int64_t real = tensorPool().takeSample().peak.usedBytes - before;
        const BatchShape batch{.inputs = {1, 1}, .image = Size, .mask = Size};
        const std::int64_t forecast = Rehearsal(*b0.source.family, b0.request, at::kCPU, at::kFloat)
                                          .costOf({.batch = batch, .training = training, .recompute = recompute})
                                          .peakBytes;
        QVERIFY2(std::abs(forecast - real) < real / 20, fmt::format("forecast {}, took {}", forecast, real).c_str());
    }

    void photographsFarLargerThanTheInputRunAtTheLeastBudget()
    {
        REQUIRE_TRUE_RESIDENT_SET();
        const ScratchFolder scratch;
        constexpr ImageSize Photograph{.width = 3600, .height = 2800};
        for (const char* name : {"train/a", "train/b", "val/c", "val/d"}) {
            writeImage(scratch / "data/images" / (name + std::string(".jpg")), plainImage(Photograph));
            writeMask(scratch / "data/annotations" / (name + std::string(".png")), stripedMask(Photograph, {0, 1}));
        }
        Options options = tinyImageRun(scratch / "run", {{"data", (scratch / "data").string()},
                                                         {"eval_fraction", "auto"},
                                                         {"device", "cpu"},
                                                         {"batch_size", 1},
                                                         {"max_steps", 2}});
        options.set("memory_budget", forecastOf(options).ram.minimumBudgetBytes);
        const RunSummary run = train(options);
        QCOMPARE(run.status, RunStatus::Finished);
        QVERIFY(eventsOf<RecoveryEvent>(run.folder).empty());
    }

    void aRunThatDoesNotFitIsOfferedSmallerImagesOrASplitBatch()
    {
        const ImageSize large{.width = 1024, .height = 1024};
        const DataProfile data{.classes = {"a", "b"},
                               .trainExamples = 8,
                               .task = TaskKind::ImageSegmentation,
                               .images = {.usual = large, .largest = large}};
        Options options{{"preset", "segmentation"}, {"device", "cpu"}};
        const std::int64_t least = engine().outline(options, data, {}, Offers::None).forecast.ram.minimumBudgetBytes;
        options.set("memory_budget", least - (200 << 20));
        const Forecast forecast = engine().outline(options, data, {}, Offers::IfRefused).forecast;
        QVERIFY(!forecast.fits());
        for (const char* option : {"image_size", "micro_batch_size"}) {
            QVERIFY2(std::ranges::any_of(forecast.offers,
                                         [&](const Offer& offer) { return offer.fits && offer.changes.isSet(option); }),
                     option);
        }
    }
};

HEADROOM_TEST(SegmentationTest)

} // namespace headroom::test

#include "SegmentationTest.moc"
