#include "engine/train/Step.h"
#include "tests/engine/DeviceSuite.h"
#include "tests/engine/Meddling.h"
#include "tests/engine/Tiny.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

const Options& plainPlan()
{
    static const Options options{{"micro_batch_size", 6},
                                 {"gradient_checkpointing", false},
                                 {"optimizer_offload", false},
                                 {"batch_size", 6},
                                 {"max_steps", 10},
                                 {"freeze_feature_encoder", false},
                                 {"class_weights", "1,2,5"},
                                 {"augment", false},
                                 {"max_seconds", TinySeconds}};
    return options;
}

Tensors firstGradients(const fs::path& model, const Options& lever)
{
    const LoadedModel loaded(model, lever);
    const Classification task(*loaded.model, {1, 2, 5});
    const Step step(loaded.model->parameters());
    step.accumulate(
        task, loaded.clips(), {.examples = lever.optionalInteger("micro_batch_size").value_or(6)},
        {.training = true, .seed = 3, .recompute = lever.optionalFlag("gradient_checkpointing").value_or(false)});
    return loaded.gradients();
}

} // namespace

/// Whatever the planner or the guard may choose must keep the result.
class LeversTest : public DeviceSuite {
    Q_OBJECT

private Q_SLOTS:
    void aLeverKeepsTheResult_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<Options>("lever");
        QTest::addColumn<bool>("dropout");
        for (const QString name : {"ast", "wav2vec2-base", "wav2vec2-large", "resnet-basic", "resnet-bottleneck"}) {
            const auto row = [&](const char* title, const Options& lever, bool dropout = false) {
                QTest::addRow("%s, %s", qPrintable(name), title) << name << lever << dropout;
            };
            row("recomputed", {{"gradient_checkpointing", true}});
            row("offloaded", {{"optimizer_offload", true}});
            if (!name.startsWith("resnet")) {
                row("recomputed with dropout", {{"gradient_checkpointing", true}}, true);
                row("in uneven parts", {{"micro_batch_size", 4}});
                row("all at once",
                    {{"micro_batch_size", 1}, {"gradient_checkpointing", true}, {"optimizer_offload", true}});
            }
        }
    }

    void aLeverKeepsTheResult()
    {
        QFETCH(const QString, name);
        QFETCH(const Options, lever);
        QFETCH(const bool, dropout);
        const ScratchFolder scratch;
        const fs::path model = editedModel(name, scratch / "model", dropout ? withDropout() : Json());

        const Tensors gradients = firstGradients(model, {});
        QCOMPARE_LE(distance(firstGradients(model, lever), gradients), 1e-5 * distance(gradients));

        const Tensors plain = lastWeights(train(tinyRun(model, scratch / "plain", plainPlan())).folder);
        const Tensors levered =
            lastWeights(train(tinyRun(model, scratch / "levered", plainPlan().overriddenBy(lever))).folder);
        // The counts and averages of batch norm are no part of the update, and must come out the same.
        Tensors learned;
        for (const auto& [key, tensor] : plain) {
            if (gradients.contains(key)) {
                learned[key] = tensor;
            } else {
                QCOMPARE_LE(largestDifference(tensor, levered.at(key)), 1e-4);
            }
        }
        const Options idle = plainPlan().overriddenBy({{"max_steps", 1}, {"learning_rate", 1e-30}});
        const Tensors start = lastWeights(train(tinyRun(model, scratch / "start", idle)).folder);
        QCOMPARE_LE(distance(learned, levered), 1e-3 * distance(learned, start));
    }

    void anOffloadedOptimizerUpdatesALargeTensorInPieces()
    {
        const auto updated = [](bool offloaded) {
            const ScratchFolder scratch;
            ParameterStore parameters;
            Parameter& weight = Scope(parameters).declare("weight", {1500, 1500}, Init::normal(1));
            initializeWeights(parameters, testDevice(), 1);
            AdamW optimizer(parameters, {}, false, scratch.path());
            for (int step = 0; step < 3; ++step) {
                if (offloaded && step == 1) {
                    optimizer.moments().offload();
                }
                weight.value.mutable_grad() = (weight.value.detach() * (step + 1)).sin();
                optimizer.update(0.1, optimizer.gradientNorm());
            }
            return weight.value.detach();
        };
        QCOMPARE_LE(largestDifference(updated(true), updated(false)), 1e-6);
    }

    void anOffloadedRunResumesExactly()
    {
        const ScratchFolder scratch;
        const Options options = plainPlan().overriddenBy({{"optimizer_offload", true}});
        std::stop_source stop;
        const fs::path run =
            trainMeddled(tinyRun(tinyFolder("ast"), scratch / "run", options), stopAtStep(4, stop), stop.get_token())
                .folder;
        QCOMPARE(resume(run).steps, 10);
        const RunSummary unbroken = train(tinyRun(tinyFolder("ast"), scratch / "unbroken", options));
        QCOMPARE_LE(largestDifference(lastWeights(run), lastWeights(unbroken.folder)),
                    testDevice().is_cpu() ? 0 : 1e-4);
    }
};

HEADROOM_TEST(LeversTest)

} // namespace headroom::test

#include "LeversTest.moc"
