#include "tests/e2e/Program.h"
#include "tests/e2e/Terminal.h"
#include "tests/support/ExpectText.h"
#include "tests/support/Suite.h"
#include "tests/support/TinyJobs.h"

#include <QRegularExpression>

#include <csignal>

namespace fs = std::filesystem;

namespace headroom {

using test::Outcome;
using test::Words;

/// The commands on text and speech, around a short run of each tiny model in the folder of its name.
class TextCommandsTest : public QObject {
    Q_OBJECT

    static Words onOneThread(Words arguments)
    {
        arguments.insert(arguments.end(), {"--threads", "1", "--device", "cpu"});
        return arguments;
    }

    Outcome run(const Words& arguments) const { return test::Program(m_scratch.path(), arguments).finish(); }
    Outcome infer(const Words& arguments) const { return run(onOneThread(arguments)); }

    /// Interrupts the command once its terminal has shown a bar with this pattern beside it.
    void expectProgress(const Words& arguments, const QString& pattern) const
    {
        test::Terminal terminal;
        test::Program program(m_scratch.path(), arguments, terminal.device());
        const QRegularExpression line(R"(\r\x1b\[K\[=* +\] )" + pattern);
        const bool shown = program.runUntil([&] { return QString::fromStdString(terminal.read()).contains(line); });
        QVERIFY2(shown, terminal.read().c_str());
        program.sendSignal(SIGINT);
        program.runUntil([&] { return terminal.read().empty(); });
        QCOMPARE(program.finish().exitCode, 130);
    }

    test::ScratchFolder m_scratch;
    test::ScratchFolder m_copies;
    std::map<std::string, Json> m_summaries;

private Q_SLOTS:
    void initTestCase()
    {
        for (const std::string network : {"bert", "t5", "whisper", "wav2vec2-ctc"}) {
            Json job = test::tinyJob(network, m_scratch);
            job.erase("eval_fraction");
            job["eval_data"] = test::tinyJob(network, m_copies).at("data"); // all of it, as `evaluate` takes it
            m_scratch.write(network + ".json", toText(job));
            const Outcome outcome = run({"train", network + ".json", "--output_dir", network, "--json"});
            EXPECT_EXIT(outcome, 0);
            m_summaries[network] = outcome.json();
        }
        m_scratch.write("lines.txt", "A fox waits at home.\nMy cat plays by the lake.\n");
    }

    void anExportScoresAsItsRunDid_data()
    {
        QTest::addColumn<int>("examples");
        QTest::addColumn<QStringList>("metrics");
        QTest::newRow("bert") << 36 << QStringList{"loss", "accuracy", "precision", "recall", "f1", "roc_auc"};
        QTest::newRow("t5") << 36 << QStringList{"loss", "bleu", "chrf", "gen_len"};
        QTest::newRow("whisper") << 16 << QStringList{"loss", "wer", "cer", "gen_len"};
        QTest::newRow("wav2vec2-ctc") << 16 << QStringList{"loss", "wer", "cer"};
    }

    void anExportScoresAsItsRunDid()
    {
        QFETCH(const int, examples);
        QFETCH(const QStringList, metrics);
        const std::string network = QTest::currentDataTag();
        const Json& summary = m_summaries.at(network);
        QCOMPARE(summary.at("status"), Json("finished"));

        const std::string model = network + "-export";
        const Outcome exported = run({"export", network, "--to", model, "--checkpoint", "last"});
        EXPECT_EXIT(exported, 0);
        QVERIFY(fs::exists(m_scratch / model / "tokenizer_config.json"));

        const std::string data = readJsonFile(m_scratch / (network + ".json")).at("data");
        const Outcome outcome = infer({"evaluate", model, data, "--json"});
        EXPECT_EXIT(outcome, 0);
        QCOMPARE(outcome.json().at("examples"), Json(examples));
        for (const QString& metric : metrics) {
            const double inTheRun = summary.at("last").at("metrics").at(metric.toStdString());
            const double now = outcome.json().at("metrics").at(metric.toStdString());
            QVERIFY2(std::abs(now - inTheRun) < 1e-4, qPrintable(metric));
        }
    }

    void planForecastsAndRefuses()
    {
        const Outcome outcome = run({"plan", "t5.json", "--json"});
        EXPECT_EXIT(outcome, 0);
        const Json plan = outcome.json();
        QCOMPARE(plan.at("fits"), Json(true));
        for (const char* key : {"budget_bytes", "predicted_peak_bytes", "minimum_budget_bytes", "micro_batch_size",
                                "estimated_seconds", "disk_bytes"}) {
            QVERIFY2(plan.at(key) > 0, key);
        }
        QVERIFY(plan.at("owners").at("weights") > 0 && plan.contains("levers"));
        EXPECT_TEXT(outcome.err, "\"to German: \"");
        QCOMPARE(run({"plan", "whisper.json", "--memory_budget", "20MiB"}).exitCode, 3);
    }

    void aClassifierGivesLabelsAndScores()
    {
        const Words arguments{"predict", "bert", "--text", "A fox waits, at home.", "--text", "The owl\tsleeps."};
        const Outcome plain = infer(arguments);
        EXPECT_EXIT(plain, 0);
        const QRegularExpression lines(R"(^A fox waits, at home\.\t\w+\t[\d.]+%\nThe owl sleeps\.\t\w+\t[\d.]+%\n$)");
        QVERIFY2(QString::fromStdString(plain.out).contains(lines), plain.out.c_str());

        const Outcome outcome = infer({"predict", "bert", "--text", "A fox waits, at home.", "--json"});
        EXPECT_EXIT(outcome, 0);
        const Json line = outcome.json();
        QCOMPARE(line.at("input"), Json("A fox waits, at home."));
        QCOMPARE(line.at("scores").size(), 3);
        for (const Json& probability : line.at("scores")) {
            QVERIFY(probability <= line.at("scores").at(line.at("label").get<std::string>()));
        }
        EXPECT_TEXT(plain.out, "home.\t" + line.at("label").get<std::string>() + '\t');
    }

    void aFilesLinesAreTranslatedAsTextsAre()
    {
        const Outcome ofFile = infer({"predict", "t5", "lines.txt", "--json"});
        EXPECT_EXIT(ofFile, 0);
        const std::vector<Json> lines = ofFile.jsonLines();
        QCOMPARE(lines.size(), 2);
        std::string expected;
        for (const Json& line : lines) {
            QVERIFY(line.at("text").is_string() && !line.contains("label"));
            expected += line.at("input").get<std::string>() + '\t' + line.at("text").get<std::string>() + '\n';
        }
        // A flag before the model must leave the model's name alone.
        const Outcome ofTexts =
            infer({"predict", "--text", "A fox waits at home.", "t5", "--text", "My cat plays by the lake."});
        EXPECT_EXIT(ofTexts, 0);
        QCOMPARE(ofTexts.out, expected);
    }

    void anOutputThatIsCutOffSaysSo()
    {
        const Outcome outcome = infer({"predict", "t5", "--text", "A fox waits.", "--max_new_tokens", "2", "--json"});
        EXPECT_EXIT(outcome, 0);
        QCOMPARE(outcome.json().at("hit_limit"), Json(true));
        EXPECT_TEXT(outcome.err, "max_new_tokens");
    }

    void soundIsTranscribedPastAnUnreadableFile()
    {
        for (const char* network : {"whisper", "wav2vec2-ctc"}) {
            const Outcome outcome = infer({"predict", network, "lines.txt", "commands/go-up.wav", "--json"});
            EXPECT_EXIT(outcome, 2);
            const std::vector<Json> lines = outcome.jsonLines();
            QCOMPARE(lines.size(), 2);
            QVERIFY(lines.front().contains("error"));
            QCOMPARE(lines.back().at("input"), Json("commands/go-up.wav"));

            const Outcome plain = infer({"predict", network, "commands/go-up.wav"});
            EXPECT_EXIT(plain, 0);
            QCOMPARE(plain.out, "commands/go-up.wav\t" + lines.back().at("text").get<std::string>() + '\n');
        }
    }

    void aTerminalShowsAnEvaluationsOwnProgress()
    {
        m_scratch.write("endless.json", toText(test::endlessEvaluation(m_scratch)));
        expectProgress({"train", "endless.json"}, "Evaluating at step 0: [1-9][0-9,]* of 4,500, .+ left");
        expectProgress(onOneThread({"evaluate", "t5", "owls", "--eval_batch_size", "1"}),
                       "Evaluating: [1-9][0-9,]* of 5,000, .+ left");
    }

    void mistakesExitWithTwo_data()
    {
        QTest::addColumn<QString>("words");
        QTest::newRow("predict t5") << "--text";
        QTest::newRow("predict t5 --text --json --text hello") << "--text needs a value";
        QTest::newRow("predict t5 commands/go-up.wav") << "this model reads text";
        QTest::newRow("predict t5 absent.txt") << "absent.txt";
        QTest::newRow("predict t5 lines.txt --to new") << "audio";
        QTest::newRow("predict whisper --text hello") << "--text needs a model of text";
        QTest::newRow("predict whisper commands --hop_seconds 1") << "hop_seconds is for audio classification";
        QTest::newRow("evaluate whisper animals") << "holds no sound files";
        QTest::newRow("train t5.json --model tiny-bert --output_dir new") << "Choose another model";
        QTest::newRow("train t5.json --from_scratch false --output_dir new") << "has no tokenizer";
        QTest::newRow("train t5.json --num_beams 0 --output_dir new") << "num_beams must be";
    }

    void mistakesExitWithTwo()
    {
        QFETCH(const QString, words);
        const Outcome outcome = infer(test::wordsOf(QTest::currentDataTag()));
        EXPECT_EXIT(outcome, 2);
        EXPECT_TEXT(outcome.err, words.toStdString());
        QCOMPARE(outcome.out, "");
        QVERIFY(!fs::exists(m_scratch / "new"));
    }
};

HEADROOM_TEST(TextCommandsTest)

} // namespace headroom

#include "TextCommandsTest.moc"
