#include "data/OpenDataset.h"
#include "tests/engine/Meddling.h"
#include "tests/engine/TinyText.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"
#include "text/Transcript.h"

#include <ATen/ATen.h>

#include <QTest>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

Scores lastScores(const fs::path& run)
{
    return eventsOf<EvalEvent>(run).back().second.metrics;
}

} // namespace

/// Text classification, text to text and speech recognition, from the data to a prediction.
class TextTasksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachLearnsItsExamplesAndItsCheckpointScoresTheSame_data() { addTextModelRows(); }
    void eachLearnsItsExamplesAndItsCheckpointScoresTheSame()
    {
        QFETCH(const QString, name);
        const ScratchFolder scratch;
        Json calm;
        for (const char* key :
             {"dropout", "attention_dropout", "hidden_dropout", "activation_dropout", "final_dropout"}) {
            calm[key] = 0;
        }
        const Options options = tinyTextRun(name, scratch,
                                            {{"max_steps", name == "ctc" ? 600 : 250},
                                             {"freeze_feature_encoder", false},
                                             {"learning_rate", name == "ctc" ? 4e-3 : 1e-2}},
                                            calm);
        const RunSummary run = train(options);
        QCOMPARE(run.status, RunStatus::Finished);
        const TaskInfo& task = infoOf(eventsOf<StartEvent>(run.folder).front().second.task);
        const Scores scores = lastScores(run.folder);
        const std::map<std::string_view, double> perfect{{"accuracy", 1}, {"bleu", 100}, {"wer", 0}};
        QCOMPARE(scoreOf(scores, task.bestMetric).value_or(-1), perfect.at(task.bestMetric));
        QCOMPARE_NE(eventsOf<EvalEvent>(run.folder).front().second.metrics, scores);

        const fs::path model = RunFolder(run.folder).checkpoint("last").folder;
        fs::remove_all(scratch / "model");
        const Evaluation again = engine().evaluate(forModel(model, {{"data", options.text("eval_data")}}), {});
        QCOMPARE(again.examples, 4);
        for (const auto& [metric, score] : scores) {
            QVERIFY2(std::abs(scoreOf(again.metrics, metric).value_or(-1) - score.value_or(-2)) < 1e-5, metric.c_str());
        }

        if (task.classifies) {
            const auto predictions = predictTexts(forModel(model), {"so good", "no more"});
            QCOMPARE(predictions.at(0).input, "so good");
            QCOMPARE(predictions.at(0).scores.front().first, "glad");
            QCOMPARE(predictions.at(1).scores.front().first, "sad");
            return;
        }
        const std::vector<WrittenOutput> outputs = outputsOf(run.folder);
        QCOMPARE(outputs.size(), 4U);
        const auto predictions = task.hears ? predict(forModel(model), {scratch / "scored"})
                                            : predictTexts(forModel(model, {{"num_beams", 3}}),
                                                           {"a dog", "the man is here", "no", "two of them"});
        for (std::size_t index = 0; index < outputs.size(); ++index) {
            QCOMPARE(normalizedTranscript(outputs[index].output), normalizedTranscript(outputs[index].reference));
            QCOMPARE(predictions.at(index).text, outputs[index].output);
        }
    }

    void aResumedRunEndsWhereAnUnbrokenOneDoes_data() { addTextModelRows(); }
    void aResumedRunEndsWhereAnUnbrokenOneDoes()
    {
        QFETCH(const QString, name);
        const ScratchFolder scratch;
        const bool hasAdapters = name == "t5" || name == "gpt2";
        const Options options = tinyTextRun(
            name, scratch, {{"batch_size", 3}, {"max_steps", 5}, {"method", hasAdapters ? "lora" : "full"}});
        const RunSummary whole = train(options);
        std::stop_source stop;
        const RunSummary broken = trainMeddled(options.overriddenBy({{"output_dir", (scratch / "broken").string()}}),
                                               stopAtStep(2, stop), stop.get_token());
        QCOMPARE(broken.status, RunStatus::Stopped);
        fs::remove_all(scratch / "model");
        fs::remove(scratch / "train.jsonl"); // a run keeps its texts
        QCOMPARE(resume(broken.folder).status, RunStatus::Finished);
        QCOMPARE(largestDifference(lastWeights(broken.folder), lastWeights(whole.folder)), 0.0);
        QCOMPARE(lastScores(broken.folder), lastScores(whole.folder));
    }

    void scoresDoNotDependOnTheBatch_data() { addTextModelRows(); }
    void scoresDoNotDependOnTheBatch()
    {
        QFETCH(const QString, name);
        const ScratchFolder scratch;
        const Options options =
            tinyTextRun(name, scratch, {{"max_steps", 30}, {"num_beams", 2}, {"eval_batch_size", 1}});
        const fs::path run = train(options).folder;
        const Scores together = engine()
                                    .evaluate(forModel(RunFolder(run).checkpoint("last").folder,
                                                       {{"data", options.text("eval_data")}, {"eval_batch_size", 4}}),
                                              {})
                                    .metrics;
        for (const auto& [metric, score] : lastScores(run)) {
            QVERIFY2(std::abs(scoreOf(together, metric).value_or(-1) - score.value_or(-2)) < 1e-4, metric.c_str());
        }
    }

    void aLoneTableOfTextsGivesTheRunItsName()
    {
        const ScratchFolder scratch;
        const auto titleOf = [&](const char* name) {
            const Options options{{"data", writePairs(scratch, {{"a", "b"}, {"c", "d"}}, name).string()}};
            return openDataset(options, DataUse::Evaluation, {}).title;
        };
        QCOMPARE(titleOf("downloads/reviews"), "reviews");
        QCOMPARE(titleOf("reviews/train"), "reviews");
    }

    void aModelsOwnPrefixIsUsedAndKept()
    {
        const ScratchFolder scratch;
        const Json listed = {{"task_specific_params", {{"translation_en_to_de", {{"prefix", "to German: "}}}}}};
        const Options options = tinyTextRun("t5", scratch, {}, listed);
        QCOMPARE(outlineOf(options).text.prefix, "to German: ");
        QCOMPARE(outlineOf(options).options.text("target_lang"), "de");
        for (const char* none : {"none", ""}) {
            QCOMPARE(outlineOf(options.overriddenBy({{"prefix", none}})).text.prefix, "");
        }
        const fs::path run = train(options.overriddenBy({{"prefix", "say: "}})).folder;
        const auto lossWith = [&](const Options& changes) {
            const Options scored =
                forModel(RunFolder(run).checkpoint("last").folder, {{"data", options.text("eval_data")}});
            return scoreOf(engine().evaluate(scored.overriddenBy(changes), {}).metrics, "loss").value_or(0);
        };
        const double trained = scoreOf(lastScores(run), "loss").value_or(-1);
        QCOMPARE_LT(std::abs(lossWith({}) - trained), 1e-5);
        QCOMPARE_GT(std::abs(lossWith({{"prefix", "none"}}) - trained), 1e-4);
        QCOMPARE(outlineOf(options.overriddenBy({{"model", run.string()}})).text.prefix, "say: ");

        const fs::path other = train(options.overriddenBy({{"output_dir", (scratch / "other").string()}})).folder;
        const Options turned{{"model", other.string()}, {"source_lang", "de"}, {"target_lang", "en"}};
        QCOMPARE(outlineOf(options.overriddenBy(turned)).text.prefix, "");
    }

    void whatFollowsFromTheDataBindsNoLaterRunOrInput()
    {
        const ScratchFolder scratch;
        const fs::path run = train(tinyTextRun("nllb", scratch)).folder;
        const Options repeated = RunFolder(run).options();
        const auto hindi = scratch.write("hindi.jsonl", R"({"en": "a dog", "hi": "a"})"
                                                        "\n"
                                                        R"({"en": "no", "hi": "b"})");
        const Options onHindi{{"data", hindi.string()}, {"eval_data", ""}, {"eval_fraction", 0}};
        QCOMPARE(outlineOf(repeated.overriddenBy(onHindi)).options.text("target_lang"), "hin_Deva");
        QVERIFY(!repeated.isSet("max_new_tokens"));
        const Json exported = readJsonFile(RunFolder(run).checkpoint().folder / "generation_config.json");
        QCOMPARE(exported.at("max_new_tokens").get<int>(), 512);

        std::string notices;
        engine().evaluate(forModel(run, {{"data", hindi.string()}}),
                          {.onNotice = [&](const Notice& notice) { notices += notice.detail; }});
        EXPECT_TEXT(notices, "The data seems to go from en to hi.");
    }

    void whisperIsExportedWithItsLanguageWhereverThatWasNamed()
    {
        const ScratchFolder scratch;
        const Options options = tinyTextRun("whisper", scratch, {{"normalize_text", false}});
        scratch.write("model/generation_config.json", R"({"language": "<|de|>"})"); // with none of the tables
        const fs::path run = train(options).folder;
        const Json exported = readJsonFile(RunFolder(run).checkpoint().folder / "generation_config.json");
        QCOMPARE(exported.at("language").get<std::string>(), "<|de|>");
        QCOMPARE(exported.at("task").get<std::string>(), "transcribe");
        QCOMPARE(exported.at("lang_to_id").size(), 100U);
        QVERIFY(!outlineOf({{"model", run.string()}, {"data", options.text("data")}}).options.flag("normalize_text"));
    }

    void aConfigAloneIsTrainedOnBytes_data() { addTextModelRows(); }
    void aConfigAloneIsTrainedOnBytes()
    {
        QFETCH(const QString, name);
        const ScratchFolder scratch;
        const Options options = tinyTextRun(name, scratch, {}, {{"vocab_size", 600}});
        for (const std::string_view file : tokenizerFileNames()) {
            fs::remove(scratch / "model" / file);
        }
        if (name != "ctc") {
            EXPECT_ERROR(BadInput, "has no tokenizer", train(options));
        }
        const fs::path run = train(options.overriddenBy({{"from_scratch", true}})).folder;
        if (name != "ctc" && name != "whisper") {
            QCOMPARE(predictTexts(forModel(run, {{"max_new_tokens", 4}}), {"a"}).size(), 1U);
        }
        const Options scored =
            forModel(RunFolder(run).checkpoint("last").folder, {{"data", options.text("eval_data")}});
        QCOMPARE_LT(std::abs(scoreOf(engine().evaluate(scored, {}).metrics, "loss").value_or(-1) -
                             scoreOf(lastScores(run), "loss").value_or(-2)),
                    1e-5);
    }

    void aLongRecordingIsTranscribedPieceByPiece()
    {
        const ScratchFolder scratch;
        const Options options = tinyTextRun("whisper", scratch, {{"max_steps", 200}, {"source_lang", "en"}});
        const fs::path model = RunFolder(train(options).folder).checkpoint("last").folder;
        // The model hears a second at a time.
        Waveform joined = Utterance{"YES"}.sound();
        joined.samples.resize(20'000);
        writeSound(scratch / "long.wav", {joined});
        const auto predictions = predict(forModel(model), {scratch / "long.wav", scratch / "scored/1.wav"});
        QCOMPARE(predictions.size(), 2U);
        QVERIFY2(predictions[0].text.value_or("").starts_with("YES "), predictions[0].text.value_or("").c_str());
        QCOMPARE(predictions[1].text, "NO");
    }

    void aMismatchIsRefusedWithWhatWouldDo()
    {
        const ScratchFolder scratch;
        const Options pairs = tinyTextRun("t5", scratch);
        EXPECT_ERROR(BadInput, "The task is audio-classification, and a T5 does text2text.",
                     train(tinyRun(pairs.text("model"), scratch / "run")));
        EXPECT_ERROR(BadInput, "Choose another model (M2M100, T5)",
                     train(pairs.overriddenBy({{"model", "small-cnn"}})));
        EXPECT_ERROR(BadInput, "Choose one of bleu, chrf, loss.",
                     train(pairs.overriddenBy({{"metric_for_best_model", "f1"}})));
        EXPECT_ERROR(BadInput, "has no head to train by itself", train(pairs.overriddenBy({{"method", "head"}})));
        EXPECT_ERROR(BadInput, "--text needs a model of text", predictTexts(forModel(tinyFolder("ast")), {"a"}));
        QVERIFY(!fs::exists(scratch / "run"));

        Json config = readJsonFile(scratch / "model/config.json");
        config["vocab_size"] = 5;
        scratch.write("model/config.json", toText(config));
        EXPECT_ERROR(BadInput, "do not belong together", train(pairs));
    }
};

HEADROOM_TEST(TextTasksTest)

} // namespace headroom::test

#include "TextTasksTest.moc"
