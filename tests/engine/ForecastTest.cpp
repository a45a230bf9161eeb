#include "engine/forecast/Rehearsal.h"
#include "engine/memory/HostAllocator.h"
#include "engine/train/Step.h"
#include "tests/engine/Meddling.h"
#include "tests/engine/Tiny.h"
#include "tests/support/Paths.h"
#include "tests/support/Sanitized.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>
#include <dlfcn.h>

namespace headroom::test {
namespace {

constexpr std::int64_t MiB = 1 << 20;
constexpr std::int64_t GiB = 1 << 30;

/// The sound job at full size, which a forecast needs no download for.
Options soundJob(const Options& changes = {})
{
    return Options{{"preset", "sound"}, {"data", "demo"}, {"max_seconds", 5}, {"device", "cpu"}}.overriddenBy(changes);
}

QStringList namesOf(const auto& items)
{
    QStringList names;
    for (const auto& item : items) {
        names << QString::fromStdString(item.name);
    }
    return names;
}

/// A machine with ample RAM, whatever this one has, and the stand-in's cards.
Site roomySite()
{
    Site site = thisSite();
    site.engine = {.cudaBuild = true, .cudaDevices = 2};
    site.ram = [] { return HostMemory{.totalBytes = 64 * GiB, .availableBytes = 60 * GiB}; };
    return site;
}

} // namespace

class ForecastTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase()
    {
        QVERIFY(::dlopen((buildFolder() / "standin/libnvidia-ml.so.1").c_str(), RTLD_NOW) != nullptr);
    }

    void aRehearsalTakesWhatTheRealPassDoes_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<Options>("options");
        for (const QString name : {"ast", "wav2vec2-base", "wav2vec2-large", "resnet-basic", "resnet-bottleneck"}) {
            QTest::addRow("%s", qPrintable(name)) << name << Options();
            QTest::addRow("%s, head", qPrintable(name)) << name << Options{{"method", "head"}, {"augment", true}};
        }
        QTest::newRow("ast, LoRA") << "ast" << Options{{"method", "lora"}};
        QTest::newRow("wav2vec2, unfrozen") << "wav2vec2-base" << Options{{"freeze_feature_encoder", false}};
    }

    void aRehearsalTakesWhatTheRealPassDoes()
    {
        QFETCH(const QString, name);
        QFETCH(const Options, options);
        const ScratchFolder scratch;
        Json config = withDropout(/*layerDrop=*/0);
        config.update({{"hidden_size", 128},
                       {"intermediate_size", 384},
                       {"conv_dim", std::vector(7, 64)},
                       {"num_conv_pos_embeddings", 128},
                       {"num_conv_pos_embedding_groups", 2},
                       {"embedding_size", 32},
                       {"hidden_sizes", {64, 128}}});
        const ModelSource source =
            findModel(editedModel(name, scratch / "model", config).string(), ModelFiles::Config, {});
        const ModelRequest request{.config = source.config,
                                   .preprocessor = source.preprocessor,
                                   .options = options.overriddenBy({{"max_seconds", 3}}),
                                   .classes = 3};
        thisSite();
        const auto model = buildModel(*source.family, request);
        initializeWeights(model->parameters(), at::kCPU, 1);
        const Classification task(*model, {1, 1, 1});

        Rehearsal::Scene scene;
        std::vector<PreparedExample> examples;
        for (const std::size_t samples : {48'000, 30'000, 41'000}) {
            examples.push_back(
                {.input = FeatureExtractor(model->recipe())(std::vector(samples, 0.1F)), .target = {.label = 0}});
            scene.batch.inputs.push_back(examples.back().input.frames);
            scene.batch.width = examples.back().input.width;
        }
        Rehearsal rehearsal(*source.family, request, at::kCPU, at::kFloat);
        for (const auto& [training, recompute] :
             {std::pair(true, false), std::pair(true, true), std::pair(false, false)}) {
            scene.training = training;
            scene.recompute = recompute && options.text("method") != "head";
            tensorPool().takeSample();
            const std::int64_t before = tensorPool().usage().usedBytes;
            if (training) {
                Step(model->parameters())
                    .accumulate(task, examples, {}, {.training = true, .recompute = scene.recompute});
            } else {
                task.outputs(examples);
            }
            const std::int64_t real = tensorPool().takeSample().peak.usedBytes - before;
            const std::int64_t forecast = rehearsal.costOf(scene).peakBytes;
            QCOMPARE_GT(real, 2 * MiB);
            // The megabyte is for the kernels' buffers, which a forecast counts by the thread.
            QVERIFY2(
                std::abs(forecast - real) <= (real / 50) + MiB,
                fmt::format("training {}, recomputing {}: forecast {}, took {}", training, recompute, forecast, real)
                    .c_str());
        }
    }

    void aTighterBudgetTakesMoreLevers()
    {
        const Forecast roomy = forecastOf(soundJob(), roomySite());
        QVERIFY(roomy.fits());
        QCOMPARE(namesOf(roomy.levers), QStringList{"micro_batch_size"});
        QCOMPARE_LT(roomy.ram.peakBytes(), 4 * GiB); // it does not fill the machine because it can
        QCOMPARE(roomy.ram.peak().owners[Owner::Optimizer], 2 * roomy.ram.peak().owners[Owner::Weights]);

        REQUIRE_TRUE_RESIDENT_SET();
        const Forecast least = forecastOf(soundJob({{"memory_budget", roomy.ram.minimumBudgetBytes}}), roomySite());
        QVERIFY(least.fits());
        QVERIFY(least.sizes.microBatch == 1 && least.sizes.recompute && least.sizes.offload);
        QCOMPARE_GT(least.diskBytes, roomy.diskBytes + (600 * MiB));
        QCOMPARE_GT(least.seconds, roomy.seconds);

        const Forecast refused =
            forecastOf(soundJob({{"memory_budget", roomy.ram.minimumBudgetBytes - (30 * MiB)}}), roomySite());
        QVERIFY(!refused.fits());
        EXPECT_TEXT(explainRefusal(refused), "LoRA would fit in ");
        EXPECT_TEXT(explainRefusal(refused), "--method head");
    }

    void aPinnedLeverIsLeftAlone()
    {
        REQUIRE_TRUE_RESIDENT_SET();
        const Forecast free = forecastOf(soundJob({{"memory_budget", "1.5GiB"}}), roomySite());
        QVERIFY(free.fits() && free.sizes.offload);
        const Forecast pinned =
            forecastOf(soundJob({{"memory_budget", "1.5GiB"}, {"optimizer_offload", false}}), roomySite());
        QVERIFY(!pinned.fits() && !pinned.sizes.offload);
        QCOMPARE_GT(pinned.ram.minimumBudgetBytes, free.ram.minimumBudgetBytes + (600 * MiB));
    }

    void batchNormIsSplitOnlyIfTheUserAgrees()
    {
        Options options{{"data", "demo"}, {"device", "cpu"}, {"batch_size", 64}, {"max_seconds", 10}};
        options.set("memory_budget", forecastOf(options, roomySite()).ram.minimumBudgetBytes - (30 * MiB));
        const Forecast refused = forecastOf(options, roomySite());
        QVERIFY(!refused.fits());
        QCOMPARE(refused.sizes.microBatch, 64);
        QCOMPARE(namesOf(refused.offers).first(), "split_batch");
        for (const Offer& offer : refused.offers) {
            QVERIFY(forecastOf(options.overriddenBy(offer.changes), roomySite()).fits());
        }
    }

    void aGpuRunIsPlannedAroundWhoeverElseHoldsTheCard()
    {
        if (listGpus().empty() || listGpus().front().name != "Stand-in T4") {
            QSKIP("An earlier suite of this process has loaded the real NVML, or found none");
        }
        const Forecast shared = forecastOf(soundJob({{"device", "cuda:0"}}), roomySite());
        QVERIFY(shared.fits());
        QCOMPARE_LT(shared.main().budgetBytes, 4 * GiB);
        QCOMPARE_LT(shared.main().peakBytes(), shared.main().budgetBytes);
        QCOMPARE(shared.ram.peak().owners[Owner::Activations], 0);
        EXPECT_TEXT(noticesOfOthers(shared).at(0).detail, "holds 11.0 of 15.0 GiB");
        QCOMPARE(shared.offers.at(0).title, "Mixed precision (fp16)");

        const Forecast idle = forecastOf(soundJob({{"device", "cuda:1"}, {"bf16", true}}), roomySite());
        QCOMPARE(idle.precision, "bf16");
        QCOMPARE_LT(idle.main().peakBytes(), idle.main().budgetBytes / 2);
        QCOMPARE(forecastOf(soundJob({{"device", "cuda:0"}, {"bf16", true}}), roomySite()).precision, "fp32");

        const Forecast tight = forecastOf(
            soundJob({{"device", "cuda:1"}, {"vram_budget", shared.main().minimumBudgetBytes}}), roomySite());
        QVERIFY(tight.fits() && tight.sizes.offload);
        QCOMPARE_GT(tight.ram.peak().owners[Owner::Optimizer], 600 * MiB);

        // A GPU keeps dropout's masks, which the CPU makes again, and neither keeps attention's weights.
        const auto activations = [](const char* device) {
            const Options options{{"model", "facebook/wav2vec2-base-960h"},
                                  {"data", "demo"},
                                  {"micro_batch_size", 8},
                                  {"device", device}};
            return forecastOf(options, roomySite()).main().peak().owners[Owner::Activations];
        };
        QCOMPARE_GT(activations("cuda:1"), activations("cpu"));
        QCOMPARE_LT(activations("cuda:1"), activations("cpu") * 5 / 4);
    }

    void theLedgerAddsUpToTheSystemsFigure()
    {
        const ScratchFolder scratch;
        const RunSummary run =
            train({{"data", "demo"}, {"device", "cpu"}, {"max_steps", 12}, {"output_dir", (scratch / "run").string()}});
        OwnerBytes most;
        for (const auto& [step, memory] : eventsOf<MemoryEvent>(run.folder)) {
            QCOMPARE(memory.ramOwners.total(), memory.ramBytes);
            QCOMPARE_LE(memory.ramBytes, run.peakBytes);
            for (const Owner owner : AllOwners) {
                QCOMPARE_GE(memory.ramOwners[owner], 0);
                most[owner] = std::max(most[owner], memory.ramOwners[owner]);
            }
        }
        const OwnerBytes forecast = forecastOf(RunFolder(run.folder).options()).ram.peak().owners;
        QCOMPARE(most[Owner::Optimizer], forecast[Owner::Optimizer]);
        QCOMPARE_LT(std::abs(most[Owner::Activations] - forecast[Owner::Activations]),
                    forecast[Owner::Activations] / 10);
        QCOMPARE_GT(most[Owner::Data], 0);
    }
};

HEADROOM_TEST(ForecastTest)

} // namespace headroom::test

#include "ForecastTest.moc"
