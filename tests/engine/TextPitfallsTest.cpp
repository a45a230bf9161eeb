#include "data/OpenDataset.h"
#include "data/TextInputs.h"
#include "engine/Devices.h"
#include "engine/tasks/Writing.h"
#include "tests/engine/Meddling.h"
#include "tests/engine/TinyText.h"
#include "tests/support/Suite.h"

#include <ATen/ATen.h>

#include <QTest>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

Json savedFile(const fs::path& run, const char* name)
{
    return readJsonFile(RunFolder(run).checkpoint("last").folder / name);
}

std::string repeated(std::string_view word, int times)
{
    std::string text;
    for (; times > 0; --times) {
        text += word;
    }
    return text;
}

/// Writes each example's input, so that a test chooses the outputs.
class Echo final : public Writing {
public:
    explicit Echo(const ModelRequest& request)
        : Writing(request)
        , m_tokenizer(request.text.tokenizer)
    {
    }

    Written write(Examples examples, bool /*findsLoss*/) const override
    {
        Written written;
        for (const PreparedExample& example : examples) {
            const std::vector<TokenId> ids = m_tokenizer->encode(example.texts.input);
            written.outputs.push_back({.ids = {ids.begin(), ids.end()}});
        }
        return written;
    }

    at::Tensor lossSum(Examples /*examples*/, const Pass& /*pass*/) const override { return {}; }
    double lossCount(Examples /*examples*/) const override { return 1; }
    void rehearseScoring(Examples /*examples*/) const override {}

private:
    std::shared_ptr<const Tokenizer> m_tokenizer;
};

/// Of outputs, each with its reference.
Scores transcriptScores(const std::vector<TextPair>& pairs, const Options& options = {})
{
    const Echo task({.options = options,
                     .task = TaskKind::SpeechRecognition,
                     .text = {.tokenizer = loadTokenizer(fixture("tokenizers/whisper"))}});
    const auto scorer = task.scorer({});
    for (const auto& [output, reference] : pairs) {
        const PreparedExample example{.texts = {.input = output, .target = reference}};
        scorer->add({&example, 1});
    }
    return scorer->result().metrics;
}

} // namespace

/// Ways in which runs on text and speech go wrong elsewhere. T5's two kinds of output layer are in SequenceFilesTest.
class TextPitfallsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void targetsOfTwoAndFiftyTokensGiveOneGradientHoweverTheyAreSplit()
    {
        const ScratchFolder scratch;
        const auto data = writePairs(scratch, {{"no", "a"}, {"a dog", repeated("a ", 49)}}, "uneven");
        // Adam's step is then in proportion to the gradient.
        const Options options = tinyTextRun("t5", scratch,
                                            {{"data", data.string()},
                                             {"task", "text2text"},
                                             {"batch_size", 2},
                                             {"max_steps", 1},
                                             {"warmup_ratio", 0},
                                             {"adam_epsilon", 1e3},
                                             {"learning_rate", 1e3},
                                             {"weight_decay", 0},
                                             {"max_grad_norm", 0}},
                                            {{"dropout_rate", 0}});
        const auto weightsWith = [&](int microBatch) {
            const fs::path run = scratch / std::to_string(microBatch);
            return lastWeights(
                train(options.overriddenBy({{"micro_batch_size", microBatch}, {"output_dir", run.string()}})).folder);
        };
        const Tensors whole = weightsWith(2);
        QCOMPARE_LT(distance(whole, weightsWith(1)),
                    1e-4 * distance(whole, readTensors(scratch / "model/model.safetensors")));
    }

    void paddingIsKnownByPositionAndNeverById_data()
    {
        QTest::addColumn<bool>("padsWithEnd");
        QTest::newRow("no pad token") << false;
        QTest::newRow("the end token") << true;
    }

    void paddingIsKnownByPositionAndNeverById()
    {
        QFETCH(const bool, padsWithEnd);
        const ScratchFolder scratch;
        const Json end = valueOrNull(loadTokenizer(fixture("tokenizers/gpt2"))->idOf(TokenRole::End));
        const fs::path model = tinyTextModel("gpt2", scratch, {{"pad_token_id", padsWithEnd ? end : Json()}});
        const std::vector<std::string> texts{"a dog", "a dog<|endoftext|>", "a much longer text than either of those"};
        const auto together = predictTexts(forModel(model, {{"eval_batch_size", 3}}), texts);
        for (std::size_t index = 0; index < texts.size(); ++index) {
            const auto alone = predictTexts(forModel(model), {texts[index]}).at(0).scores.front();
            QCOMPARE(alone.first, together.at(index).scores.front().first);
            QCOMPARE_LT(std::abs(alone.second - together[index].scores.front().second), 1e-6);
        }
        QCOMPARE_GT(std::abs(together[0].scores.front().second - together[1].scores.front().second), 1e-4);
    }

    void t5InFp16GetsBf16OrFp32WithANote()
    {
        const ScratchFolder scratch;
        const auto setUp = [&](const QString& name, bool hasBf16) {
            const Options options = tinyTextRun(name, scratch, {{"fp16", true}, {"device", "cpu"}});
            const RunSetup setup(options, openDataset(options, DataUse::Training, {}).profile(),
                                 findModel(options.text("model"), ModelFiles::Config, {}, TaskKind::TextToText),
                                 {.cpuHasBf16 = hasBf16, .cpuHasFp16 = true});
            return fmt::format("{}: {}", precisionName(setup.precision),
                               setup.notices.empty() ? "" : setup.notices.back().title);
        };
        QCOMPARE(setUp("t5", true), "bf16: Training in bf16");
        QCOMPARE(setUp("t5", false), "fp32: Training in fp32");
        QVERIFY(setUp("nllb", true).starts_with("fp16"));
    }

    void theTargetLanguageIsForcedInEvaluationAndInTheExport()
    {
        const ScratchFolder scratch;
        const Options options = tinyTextRun(
            "nllb", scratch,
            {{"source_lang", "eng_Latn"}, {"target_lang", "hin_Deva"}, {"input_column", "en"}, {"label_column", "de"}});
        const Dataset dataset = openDataset(options, DataUse::Training, {});
        const RunSetup setup(options, dataset.profile(),
                             findModel(options.text("model"), ModelFiles::Config, {}, dataset.task), engine().info());
        initializeWeights(setup.model->parameters(), at::kCPU, 1);
        const TokenId hindi = setup.text.recipe.tokenizer->idOf("hin_Deva").value_or(-1);
        const BatchLoader loader(dataset, {}, options, setup.text.recipe);
        const Batch batch = loader.evaluation(4)->next().value_or(Batch{});
        const auto written = makeWriting(*setup.model, setup.request)->write(batch.examples, true);
        for (std::size_t index = 0; index < 4; ++index) {
            QCOMPARE(batch.examples.at(index).targetTokens.front(), hindi);
            QCOMPARE(written.outputs.at(index).ids.front(), hindi);
        }
        const fs::path run = train(options).folder;
        QCOMPARE(savedFile(run, "generation_config.json").at("forced_bos_token_id").get<TokenId>(), hindi);
        QCOMPARE(savedFile(run, "tokenizer_config.json").at("tgt_lang").get<std::string>(), "hin_Deva");
    }

    void theLimitComesFromTheDataAndOutputsThatHitItAreCounted()
    {
        const ScratchFolder scratch;
        const std::string target = "die maus sieht den hund, und der mann sieht die maus im garten vor dem haus";
        const auto data = [&](const char* name) {
            return writePairs(scratch, {{"a", target}, {"no", "nein"}}, name).string();
        };
        const Options options = tinyTextRun(
            "t5", scratch,
            {{"data", data("long")}, {"eval_data", data("same")}, {"task", "text2text"}, {"max_steps", 250}},
            {{"dropout_rate", 0}});
        QCOMPARE_GE(loadTokenizer(scratch / "model")->encode(target).size(), 40U);
        const fs::path run = train(options).folder;
        QCOMPARE(outputsOf(run).at(0).output, target);
        QCOMPARE(scoreOf(eventsOf<EvalEvent>(run).back().second.metrics, "hit_limit"), 0.0);

        std::string notices;
        const Evaluation cut =
            engine().evaluate(forModel(run, {{"data", data("same")}, {"max_new_tokens", 20}}),
                              {.onNotice = [&](const Notice& notice) { notices += notice.title + '\n'; }});
        QCOMPARE(scoreOf(cut.metrics, "hit_limit"), 1.0);
        EXPECT_TEXT(notices, "Outputs will be cut short");
        EXPECT_TEXT(notices, "1 of 2 outputs reached the limit");
    }

    void aClipTooShortForItsTranscriptIsLeftOutAndReported()
    {
        const ScratchFolder scratch;
        const auto data = writeSpeech(scratch, {{"YES"}, {repeated("ABCD ", 8), 0.3}, {"NO"}}, "rushed");
        const fs::path run = train(tinyTextRun("ctc", scratch, {{"data", data.string()}})).folder;
        QCOMPARE(eventsOf<StartEvent>(run).front().second.trainExamples, 2);
        EXPECT_TEXT(noticesOf(run), "1.wav lasts 0.3 s, which gives 14 of the 39 frames that its transcript needs");
        QVERIFY(std::ranges::all_of(eventsOf<StepEvent>(run),
                                    [](const auto& step) { return step.second.loss.has_value(); }));
    }

    void caseIsMatchedAndANewAlphabetIsBuilt()
    {
        const ScratchFolder scratch;
        const auto trainedOn = [&](const std::string& transcript, const char* name) {
            const auto data = writeSpeech(scratch, {{transcript}, {transcript, 0.6}}, name);
            return train(tinyTextRun("ctc", scratch,
                                     {{"data", data.string()},
                                      {"output_dir", (scratch / "runs" / name).string()},
                                      {"learning_rate", 0},
                                      {"max_steps", 1}}))
                .folder;
        };
        const Json own = readJsonFile(fixture("tokenizers/ctc-upper/vocab.json"));
        const fs::path lower = trainedOn("it's well-known.", "lower");
        QCOMPARE(savedFile(lower, "vocab.json").size(), own.size());
        const TextRecipe recipe{.tokenizer = loadTokenizer(RunFolder(lower).checkpoint().folder), .hopSamples = 1};
        QCOMPARE(targetTokens(recipe, "it's well-known.").ids, recipe.tokenizer->encode("IT'S WELL KNOWN"));

        const fs::path hindi = trainedOn("नमस्ते जी।", "hindi");
        QCOMPARE(savedFile(hindi, "vocab.json").size(), 5U + 8);
        QCOMPARE(lastWeights(hindi).at("lm_head.weight").size(0), 5 + 8);
        EXPECT_TEXT(noticesOf(hindi), "A vocabulary is built from the data");

        const fs::path german = trainedOn("schöne Tage", "german");
        const Json grown = savedFile(german, "vocab.json");
        QCOMPARE(grown.size(), own.size() + 1);
        QVERIFY(grown.contains("Ö"));
        const at::Tensor before = readTensors(scratch / "model/model.safetensors").at("lm_head.weight");
        for (const auto& [token, id] : own.items()) {
            QVERIFY(lastWeights(german).at("lm_head.weight")[grown.at(token).get<int>()].equal(before[id.get<int>()]));
        }
    }

    void caseAndPunctuationAreNoErrorUnlessAskedFor()
    {
        const Scores lenient = transcriptScores({{"Yes.", "YES"}});
        QCOMPARE(std::pair(lenient.at("wer"), lenient.at("cer")), std::pair(std::optional(0.0), std::optional(0.0)));
        const Scores strict = transcriptScores({{"Yes.", "YES"}}, {{"normalize_text", false}});
        QCOMPARE(std::pair(strict.at("wer"), strict.at("cer")), std::pair(std::optional(1.0), std::optional(1.0)));
    }

    void anEmptyReferenceCountsTowardsTheCorpus()
    {
        const Scores scores = transcriptScores({{"go on", "GO ON"}, {"oh", ""}, {"to be", "TO BE"}});
        QCOMPARE(scores.at("wer"), 1 / 4.0);
        QCOMPARE(scores.at("cer"), 2 / 10.0);

        for (const char* name : {"ctc", "whisper"}) {
            const ScratchFolder scratch;
            const auto data = [&](const char* folder) {
                return writeSpeech(scratch, {{"YES"}, {""}}, folder).string();
            };
            const RunSummary run =
                train(tinyTextRun(name, scratch, {{"data", data("a")}, {"eval_data", data("b")}, {"batch_size", 1}}));
            QCOMPARE(outputsOf(run.folder).size(), 2U);
            QVERIFY(scoreOf(eventsOf<EvalEvent>(run.folder).back().second.metrics, "wer"));
            QVERIFY(std::ranges::all_of(eventsOf<StepEvent>(run.folder),
                                        [](const auto& step) { return step.second.loss.has_value(); }));
        }
    }

    void whatWhisperCannotTakeWholeIsLeftOutAndReported()
    {
        const ScratchFolder scratch;
        // Each ~ is a token, and the language, the task, no timestamps and the end are four more.
        const auto data = [&](const char* name) {
            return writeSpeech(scratch, {{"YES", 43}, {repeated("~", 445)}, {repeated("~", 444)}, {"NO", 30}}, name)
                .string();
        };
        const Options options = tinyTextRun("whisper", scratch,
                                            {{"data", data("a")},
                                             {"eval_data", data("b")},
                                             {"source_lang", "en"},
                                             {"max_steps", 1},
                                             {"max_new_tokens", 2}},
                                            {{"max_source_positions", 1500}, {"max_target_positions", 448}});
        const RunOutline outline = outlineOf(options);
        QCOMPARE(std::ranges::count(outline.notices, "2 clips are left out", &Notice::title), 2);

        const fs::path run = train(options).folder;
        const StartEvent start = eventsOf<StartEvent>(run).front().second;
        QCOMPARE(start.trainExamples, 2);
        QCOMPARE(start.evalExamples, 2);
        EXPECT_TEXT(noticesOf(run), "0.wav lasts 43 s, and the model hears 30 s, so it is left out.");
        EXPECT_TEXT(noticesOf(run), "1.wav has a transcript of 449 tokens, and the most is 448, so it is left out.");
        QCOMPARE(engine().evaluate(forModel(run, {{"data", data("b")}, {"max_new_tokens", 2}}), {}).examples, 2);
    }
};

HEADROOM_TEST(TextPitfallsTest)

} // namespace headroom::test

#include "TextPitfallsTest.moc"
