#include "data/OpenDataset.h"
#include "engine/forecast/Rehearsal.h"
#include "engine/memory/HostAllocator.h"
#include "engine/tasks/Writing.h"
#include "tests/engine/Meddling.h"
#include "tests/engine/TinyText.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

#include <QTest>

namespace fs = std::filesystem;

namespace headroom::test {

/// What is known of a run on texts before it starts.
class TextForecastTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRehearsalTakesWhatGeneratingDoes_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("beams");
        for (const char* name : {"t5", "nllb", "whisper"}) {
            QTest::addRow("%s", name) << name << 1;
            QTest::addRow("%s, beams", name) << name << 4;
        }
    }

    void aRehearsalTakesWhatGeneratingDoes()
    {
        QFETCH(const QString, name);
        QFETCH(const int, beams);
        const ScratchFolder scratch;
        const Json wide = {{"d_model", 256}, {"d_kv", 64}, {"vocab_size", 4000}, {"max_target_positions", 128}};
        const Options options = tinyTextRun(name, scratch, {{"num_beams", beams}, {"max_new_tokens", 70}}, wide);
        const Dataset dataset = openDataset(options, DataUse::Training, {});
        const RunSetup setup(options, dataset.profile(),
                             findModel(options.text("model"), ModelFiles::Config, {}, dataset.task), thisSite().engine);
        initializeWeights(setup.model->parameters(), at::kCPU, 1);
        ModelRequest request = setup.request;
        request.generation.suppressed = {dynamic_cast<const EncoderDecoder&>(*setup.model).output().endToken};

        const BatchLoader loader(dataset, setup.model->recipe(), options, setup.text.recipe);
        const std::vector examples(24, loader.evaluation(1)->next().value_or(Batch{}).examples.at(0));
        tensorPool().takeSample();
        const std::int64_t before = tensorPool().usage().usedBytes;
        QVERIFY(makeWriting(*setup.model, request)->write(examples, true).outputs.at(0).hitLimit);
        const std::int64_t real = tensorPool().takeSample().peak.usedBytes - before;

        const BatchShape batch{.inputs = std::vector(24, examples[0].length()),
                               .targets = std::vector<std::int64_t>(24, std::ssize(examples[0].targetTokens)),
                               .width = examples[0].input.width};
        const std::int64_t forecast =
            Rehearsal(*setup.source.family, request, at::kCPU, at::kFloat).costOf({.batch = batch}).peakBytes;
        QCOMPARE_GT(real, 5 << 20);
        // The cache grows 16 positions at a time, and a rehearsal allows for its having just grown.
        QVERIFY2(forecast > real * 97 / 100 && forecast < real * 130 / 100,
                 fmt::format("forecast {}, took {}", forecast, real).c_str());
    }

    void aLargeFrozenTableIsNeverHeldTwice()
    {
        const ScratchFolder scratch;
        const Json sizes = {
            {"d_model", 256}, {"encoder_ffn_dim", 4096}, {"decoder_ffn_dim", 4096}, {"vocab_size", 36'000}};
        const Options options = tinyTextRun("nllb", scratch, {{"method", "lora"}, {"device", "cpu"}}, sizes);
        const MemoryForecast forecast = outlineOf(options).forecast.ram;
        const fs::path halves = editedCopy(scratch / "model", scratch / "halves", {}, [](Tensors& tensors) {
            std::ranges::for_each(tensors, [](auto& named) { named.second = named.second.to(at::kHalf); });
        });
        const ModelSource source = findModel(halves.string(), ModelFiles::Weights, {}, TaskKind::TextToText);
        const auto model = buildForTask(*source.family, source.request({}));

        tensorPool().takeSample();
        const std::int64_t before = tensorPool().usage().usedBytes;
        loadWeights(model->parameters(), source, HeadPolicy::Require, at::kCPU, 0, {});
        const std::int64_t most = model->parameters().bytes() + (8 << 20); // the table has 35 MiB
        QCOMPARE_LT(tensorPool().takeSample().peak.usedBytes - before, most);
        for (const PhasePeak& phase : forecast.phases) {
            QCOMPARE_LT(phase.owners[Owner::Weights], most);
        }
    }

    void batchesComeLongestFirstAndDoNotGrowWithTheData()
    {
        const ScratchFolder scratch;
        const TextRecipe recipe = outlineOf(tinyTextRun("t5", scratch)).text;
        const auto fullestBatch = [&](int times) {
            std::vector<TextPair> pairs(std::size_t{40} * times);
            for (std::size_t row = 0; row < pairs.size(); ++row) {
                pairs[row] = {std::string(row % 40 == 7 ? 100 : 10 + (row % 40), 'a'), "ein hund"};
            }
            const Options options{{"data", writePairs(scratch, pairs).string()}};
            const Dataset dataset = openDataset(options, DataUse::Evaluation, {});
            const BatchLoader loader(dataset, {}, options, recipe);
            const auto batches = loader.evaluation(8);
            std::vector<std::size_t> lengths;
            std::size_t fullest = 0;
            while (const std::optional<Batch> batch = batches->next()) {
                std::size_t bytes = 0;
                for (const PreparedExample& example : batch->examples) {
                    bytes += lengths.emplace_back(example.texts.input.size());
                }
                fullest = std::max(fullest, bytes);
            }
            return lengths.size() == pairs.size() && std::ranges::is_sorted(lengths, std::greater{}) ? fullest : 0;
        };
        QCOMPARE_GT(fullestBatch(1), 200U);
        QCOMPARE_GT(fullestBatch(10), 200U);
        QCOMPARE_LT(fullestBatch(10), fullestBatch(1) * 11 / 10);
    }

    void theForecastFollowsTheBeamsAndTheLimit()
    {
        const ScratchFolder scratch;
        const Options options = tinyTextRun("t5", scratch, {{"eval_batch_size", 4}}, {{"d_model", 256}, {"d_kv", 256}});
        const auto bytesWith = [&](int beams, int tokens) {
            const Forecast forecast =
                outlineOf(options.overriddenBy({{"num_beams", beams}, {"max_new_tokens", tokens}})).forecast;
            return std::ranges::find(forecast.ram.phases, Phase::Evaluate, &PhasePeak::phase)
                ->owners[Owner::Evaluation];
        };
        QCOMPARE_GT(bytesWith(4, 200), 3 * bytesWith(1, 200));
        QCOMPARE_GT(bytesWith(4, 800), 3 * bytesWith(4, 200));
    }

    void anOutlineCountsTokensAndSaysWhatIsCut()
    {
        const ScratchFolder scratch;
        const Options options = tinyTextRun("bert", scratch);
        const auto tokenizer = loadTokenizer(options.text("model"));
        const auto longest = std::ssize(tokenizer->encode("the worst of all")) + 2;
        QCOMPARE(outlineOf(options).inputTokens.ranks.back(), longest);
        QCOMPARE(outlineOf(options).inputTokens.shareOver, 0.0);
        const RunOutline cut = outlineOf(options.overriddenBy({{"max_length", longest - 1}}));
        QCOMPARE(cut.inputTokens.shareOver, 0.25);
        QCOMPARE(cut.notices.at(0).title, "25% of the texts are cut");
        EXPECT_ERROR(BadInput, "takes at most 64 tokens", outlineOf(options.overriddenBy({{"max_length", 65}})));
    }

    void theReferenceJobsNeedNoDownloadToBePlanned()
    {
        const ScratchFolder scratch;
        const auto planned = [&](const QString& like, const Options& changes) {
            const Options tiny = tinyTextRun(like, scratch);
            return outlineOf(
                Options{{"data", tiny.text("data")}, {"eval_data", tiny.text("eval_data")}, {"from_scratch", true}}
                    .overriddenBy(changes));
        };
        const RunOutline biomedical = planned("biogpt", {{"preset", "biomedical"}});
        QCOMPARE(biomedical.parameters, 346'763'264 + (2 * 1024));
        QVERIFY(biomedical.text.isStandIn);
        QCOMPARE(planned("t5", {{"preset", "translation"}}).text.prefix, "translate English to German: ");
        QCOMPARE(planned("t5", {{"model", "facebook/nllb-200-distilled-600M"}}).parameters, 615'073'792);
        QCOMPARE(planned("ctc", {{"preset", "translation"}}).options.text("metric_for_best_model"), "cer");
    }
};

HEADROOM_TEST(TextForecastTest)

} // namespace headroom::test

#include "TextForecastTest.moc"
