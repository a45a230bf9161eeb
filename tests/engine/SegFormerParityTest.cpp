#include "core/RunFile.h"
#include "engine/train/Step.h"
#include "tests/engine/TinyImages.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

#include <QTest>

namespace headroom::test {
namespace {

constexpr double LogitTolerance = 1e-4;

Tensors expected()
{
    return readTensors(segFormerFixture("expected.safetensors"));
}

struct Tiny : DeclaredSegFormer {
    Tiny()
        : DeclaredSegFormer(segFormerFixture("model").string(), 5)
    {
        loadWeights(model->parameters(), source, HeadPolicy::Require, testDevice(), 0, {});
    }

    std::vector<PreparedExample> pairs = fixturePairs(model->imageRecipe().size);
};

/// As Transformers lays them out.
at::Tensor logitsOf(const Segmentation& task, Examples examples)
{
    return task.logits(examples, {}).detach().cpu().permute({0, 3, 1, 2});
}

/// Batch norm takes away whatever is added to all pixels alike, so these gradients are rounding error alone.
Tensors withoutCancelled(Tensors gradients)
{
    std::erase_if(gradients, [](const auto& named) {
        return named.first.ends_with("bias") && (named.first.starts_with("decode_head.linear_c") ||
                                                 named.first.starts_with("segformer.encoder.layer_norm.3"));
    });
    return gradients;
}

/// As make_segformer_fixtures.py draws them.
void drawWeights(ParameterStore& parameters)
{
    initializeWeights(parameters, testDevice(), 0);
    Tensors inFiles;
    for (const Parameter& parameter : parameters) {
        const auto parts = std::ssize(parameter.fileNames);
        for (std::int64_t part = 0; part < parts && !parameter.shape.empty(); ++part) {
            inFiles[parameter.fileNames[part]] = parameter.value.detach().chunk(parts)[part];
        }
    }
    const at::Generator generator = at::detail::createCPUGenerator(0);
    for (const auto& [name, tensor] : inFiles) {
        const double bound = std::sqrt(3 / static_cast<double>(tensor[0].numel()));
        const double low = name.ends_with("weight") || name.ends_with("running_var") ? 0.75 : -0.25;
        const at::Tensor drawn = at::empty(tensor.sizes());
        tensor.copy_(tensor.dim() > 1 ? drawn.uniform_(-bound, bound, generator)
                                      : drawn.uniform_(low, low + 0.5, generator));
    }
}

} // namespace

/// SegFormer against Transformers, from the same image files, with randomness off.
class SegFormerParityTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void logits()
    {
        const Tiny tiny;
        const at::Tensor wanted = expected().at("logits");
        const auto error = [&] { return largestDifference(logitsOf(tiny.task, tiny.pairs), wanted); };
        qInfo() << "logits differ by" << error();
        QCOMPARE_LE(error(), LogitTolerance);
    }

    void lossAndGradients_data()
    {
        QTest::addColumn<bool>("recompute");
        QTest::newRow("kept") << false;
        QTest::newRow("recomputed") << true;
    }

    void lossAndGradients()
    {
        QFETCH(const bool, recompute);
        const Tiny tiny;
        const Step step(tiny.model->parameters());
        const at::Tensor loss = step.accumulate(tiny.task, tiny.pairs, {}, {.training = true, .recompute = recompute});
        QCOMPARE_LE(largestDifference(loss.cpu(), expected().at("training_loss")), 1e-5);

        // A stage with a single key gives its queries and keys no gradient.
        const Tensors wanted = readTensors(segFormerFixture("gradients.safetensors"));
        Tensors gradients = withoutCancelled(gradientsOf(tiny.model->parameters()));
        std::erase_if(gradients, [&](const auto& named) {
            return distance({named}) < 1e-7 && wanted.at(named.first).norm().template item<double>() < 1e-7;
        });
        QCOMPARE_GT(gradients.size(), 100U);
        const auto [tensor, error] = worstGradient(gradients, wanted);
        qInfo() << "the worst gradient differs by" << error;
        QVERIFY2(error <= 1e-3, fmt::format("{}: {}", tensor, error).c_str());
    }

    void atTheSizeOfB0()
    {
        const DeclaredSegFormer b0("nvidia/mit-b0", 100, {{"drop_path_rate", 0}, {"classifier_dropout_prob", 0}});
        drawWeights(b0.model->parameters());
        std::vector<PreparedExample> pairs = fixturePairs({.width = 160, .height = 128});
        pairs.resize(2);
        const Tensors wanted = readTensors(segFormerFixture("b0.safetensors"));
        const at::Tensor sample = logitsOf(b0.task, pairs).slice(1, 0, {}, 7).slice(2, 0, {}, 3).slice(3, 0, {}, 3);
        QCOMPARE_LE(largestDifference(sample, wanted.at("logits")), LogitTolerance);

        const Step step(b0.model->parameters());
        const at::Tensor loss = step.accumulate(b0.task, pairs, {}, {.training = true});
        QCOMPARE_LE(largestDifference(loss.cpu(), wanted.at("training_loss")), 1e-5);
        Tensors gradients = withoutCancelled(gradientsOf(b0.model->parameters()));
        for (auto& [name, gradient] : gradients) {
            gradient = gradient.flatten().slice(0, 0, {}, 1 + (gradient.numel() / 48));
        }
        const auto [tensor, error] = worstGradient(gradients, wanted);
        qInfo() << "logits differ by" << largestDifference(sample, wanted.at("logits")) << "and the worst gradient by"
                << error;
        QVERIFY2(error <= 1e-3, fmt::format("{}: {}", tensor, error).c_str());
    }

    /// Through the whole engine, from the Trainer's own argument file.
    void twentySteps()
    {
        const ScratchFolder scratch;
        Options options = tinyImageRun(scratch / "run", readRunFile(segFormerFixture("model/arguments.json"), {}));
        options.set("shuffle", false);
        std::vector<double> losses;
        for (const auto& [step, event] : eventsOf<StepEvent>(train(options).folder)) {
            losses.push_back(event.loss.value_or(-1));
        }
        QCOMPARE(losses.size(), 20U);
        QCOMPARE_LE(largestDifference(at::tensor(losses), expected().at("losses")), 1e-3);
    }

    void scoresAsScikitLearnDoesAtEachMasksOwnSize()
    {
        for (const int batch : {1, 3}) {
            const Evaluation evaluation =
                engine().evaluate(forModel(segFormerFixture("model"),
                                           {{"data", segFormerFixture("data").string()}, {"eval_batch_size", batch}}),
                                  {});
            QCOMPARE(evaluation.examples, 4);
            for (const char* metric : {"mean_iou", "mean_iou_per_image", "accuracy", "loss"}) {
                const double error =
                    scoreOf(evaluation.metrics, metric).value_or(-1) - expected().at(metric).item<double>();
                QVERIFY2(std::abs(error) < 1e-5, metric);
            }
            QCOMPARE(evaluation.iouByClass.at(2).first, "roof");
        }
    }

    void predictsTheSameMasks()
    {
        const ScratchFolder scratch;
        std::vector<std::filesystem::path> masks;
        engine().predict(forModel(segFormerFixture("model")),
                         {.paths = {segFormerFixture("data/images/val")}, .maskFolder = scratch / "masks"},
                         [&](const Prediction& each) { masks.push_back(each.mask); }, {});
        QCOMPARE(masks.size(), 4U);
        for (std::size_t index = 0; index < masks.size(); ++index) {
            QCOMPARE(masks[index].filename(), fmt::format("val{}.png", index));
            QVERIFY(labelsIn(masks[index]).equal(expected().at(fmt::format("mask.{}", index))));
        }
        QCOMPARE_GT(expected().at("mask.1").std().item<double>(), 0.1); // it is not all of one class
    }

    void savesWhatTransformersDoes()
    {
        const ScratchFolder scratch;
        const Checkpoint saved =
            RunFolder(train(tinyImageRun(scratch / "run", {{"learning_rate", 0}})).folder).checkpoint();
        const Tensors original = readTensors(segFormerFixture("model/model.safetensors"));
        Tensors weights = weightsOf(saved);
        for (const char* statistic : {"running_mean", "running_var", "num_batches_tracked"}) {
            const std::string name = fmt::format("decode_head.batch_norm.{}", statistic);
            QVERIFY(!weights.at(name).equal(original.at(name)));
            weights[name] = original.at(name);
        }
        QCOMPARE(largestDifference(weights, original), 0.0);
        const auto differs = [&](const char* file, const char* key) {
            return readJsonFile(saved.folder / file).at(key) != readJsonFile(segFormerFixture("model") / file).at(key);
        };
        for (const char* key : {"architectures", "model_type", "id2label", "semantic_loss_ignore_index"}) {
            QVERIFY2(!differs("config.json", key), key);
        }
        for (const char* key : {"size", "image_mean", "image_std", "rescale_factor", "resample", "do_reduce_labels"}) {
            QVERIFY2(!differs("preprocessor_config.json", key), key);
        }
    }

    void anEncoderAloneGetsAFreshHead()
    {
        const ScratchFolder scratch;
        const std::string encoder = segFormerFixture("encoder").string();
        const RunSummary run = train(tinyImageRun(scratch / "run", {{"model", encoder}, {"method", "head"}}));
        const Tensors weights = lastWeights(run.folder);
        for (const auto& [name, tensor] : readTensors(segFormerFixture("encoder/model.safetensors"))) {
            QVERIFY2(weights.at("segformer." + name).equal(tensor), name.c_str());
        }
        EXPECT_ERROR(BadInput, "is not a segmentation model",
                     predict(forModel(encoder), {segFormerFixture("data/images/val")}));
    }
};

HEADROOM_TEST(SegFormerParityTest)

} // namespace headroom::test

#include "SegFormerParityTest.moc"
