#include "tests/e2e/Program.h"
#include "tests/support/ExpectText.h"
#include "tests/support/FileContent.h"
#include "tests/support/Paths.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"

#include <set>

namespace fs = std::filesystem;

namespace headroom {

using test::Outcome;
using test::Words;

/// Every command, around one short run in the folder "run".
class CommandsTest : public QObject {
    Q_OBJECT

    Outcome run(const Words& arguments) const { return test::Program(m_scratch.path(), arguments).finish(); }

    test::ScratchFolder m_scratch;
    Outcome m_training;

private Q_SLOTS:
    void initTestCase()
    {
        test::writeSound(m_scratch / "sounds/long.wav", {test::tone(440, 2)});
        test::writeSound(m_scratch / "sounds/short.wav", {test::noise(1, 0.4)});
        m_scratch.write("broken.wav", "not a sound");
        m_scratch.write("jobs/job.json",
                        "{\"max_steps\": 500, \"seed\": 5, \"shuffle\": true, \"report_to\": \"wandb\","
                        " \"output_dir\": \"../run\"}");
        m_training = run(test::smallRun({"train", "--augment", "jobs/job.json", "--max-steps=4", "--shuffle", "false",
                                         "--per-device-eval-batch-size", "6", "--json"}));
        EXPECT_EXIT(m_training, 0);
    }

    void trainPrintsItsSummary()
    {
        const Json summary = m_training.json();
        QCOMPARE(summary, readJsonFile(m_scratch / "run/summary.json"));
        QCOMPARE(summary.at("status"), Json("finished"));
        QCOMPARE(summary.at("steps"), Json(4));
        QVERIFY(summary.at("best").at("metrics").at("accuracy").is_number());
        QCOMPARE(summary.at("last").at("step"), Json(4));
        QVERIFY(summary.at("memory").at("peak_bytes") > 0);
        EXPECT_TEXT(m_training.err, "report_to: ");
        EXPECT_TEXT(m_training.err, "Step 4/4");
        QCOMPARE(m_training.err.find('\r'), std::string::npos);
    }

    void flagsBeatTheFileInEverySpelling()
    {
        const Json options = readJsonFile(m_scratch / "run/run.json");
        QCOMPARE(options.at("max_steps"), Json(4));
        QCOMPARE(options.at("augment"), Json(true));
        QCOMPARE(options.at("shuffle"), Json(false));
        QCOMPARE(options.at("eval_batch_size"), Json(6));
        QCOMPARE(options.at("seed"), Json(5));
        QCOMPARE(options.at("data"), Json("demo"));
    }

    void aRunRepeatsInANewFolder()
    {
        const Outcome repeat = run({"train", "run/run.json", "--json"});
        EXPECT_EXIT(repeat, 0);
        const fs::path folder = repeat.json().at("run_dir").get<std::string>();
        QCOMPARE_NE(folder, m_scratch / "run");
        const fs::path weights = "checkpoints/step-4/model.safetensors";
        QVERIFY(fs::exists(folder / weights));
        QVERIFY(test::contentOf(folder / weights) == test::contentOf(m_scratch / "run" / weights));
    }

    void inspectCountsEveryExampleOnce()
    {
        const Outcome outcome = run({"inspect", "demo", "--json"});
        EXPECT_EXIT(outcome, 0);
        const Json json = outcome.json();
        for (const char* key : {"classes", "splits"}) {
            int total = 0;
            for (const Json& count : json.at(key)) {
                total += count.get<int>();
            }
            QCOMPARE_GT(json.at(key).size(), 1);
            QCOMPARE(json.at("examples"), Json(total));
        }
        QVERIFY(json.at("audio_seconds") > 0);
    }

    void inspectNamesProblems()
    {
        for (const int take : {1, 2, 3}) {
            test::writeSound(m_scratch / fmt::format("train/low/{}.wav", take), {test::tone(100 * take, 0.2)});
            test::writeSound(m_scratch / fmt::format("train/high/{}.wav", take), {test::tone(1000 * take, 0.2)});
        }
        m_scratch.write("train/low/bad.wav", "not a sound");
        const Json problem = run({"inspect", "train", "--json"}).json().at("problems").at(0);
        QCOMPARE(problem.at("kind"), Json("unreadable"));
        EXPECT_TEXT(problem.at("item").get<std::string>(), "bad.wav");
        QVERIFY(problem.at("message").is_string());
        EXPECT_TEXT(run({"inspect", "train"}).out, "bad.wav");
    }

    void exportRefusesToOverwriteUnasked()
    {
        const Outcome first = run({"export", "run", "--to", "model", "--checkpoint", "last", "--json"});
        EXPECT_EXIT(first, 0);
        QCOMPARE(first.json().at("step"), Json(4));
        QVERIFY(fs::exists(m_scratch / "model/preprocessor_config.json") && !fs::exists(m_scratch / "model/training"));

        const fs::path card = m_scratch.write("model/README.md", "edited");
        const Outcome second = run({"export", "run", "--to", "model"});
        EXPECT_EXIT(second, 2);
        QCOMPARE(test::contentOf(card), "edited");
        const Outcome third = run({"export", "run", "--to", "model", "--overwrite"});
        EXPECT_EXIT(third, 0);
        QCOMPARE_NE(test::contentOf(card), "edited");
    }

    void evaluateScoresARun()
    {
        const Outcome outcome = run({"evaluate", "run", "demo", "--max_eval_samples", "18", "--json"});
        EXPECT_EXIT(outcome, 0);
        QCOMPARE(outcome.json().at("examples"), Json(18));
        for (const char* metric : {"loss", "accuracy", "precision", "recall", "f1", "roc_auc"}) {
            QVERIFY2(outcome.json().at("metrics").at(metric).is_number(), metric);
        }
    }

    void predictGoesOnPastAnUnreadableInput()
    {
        const Outcome outcome = run({"predict", "run", "broken.wav", "sounds", "--json"});
        EXPECT_EXIT(outcome, 2);
        EXPECT_TEXT(outcome.err, "broken.wav");
        std::map<std::string, Json> lines;
        for (const Json& line : outcome.jsonLines()) {
            lines[line.at("input").get<std::string>()] = line;
        }
        QCOMPARE(lines.size(), 3);
        QVERIFY(lines.at("broken.wav").contains("error"));
        const Json& line = lines.at("sounds/long.wav");
        double total = 0;
        for (const Json& probability : line.at("scores")) {
            total += probability.get<double>();
            QVERIFY(probability <= line.at("scores").at(line.at("label").get<std::string>()));
        }
        QCOMPARE_LT(std::abs(total - 1), 1e-4);
    }

    void predictWritesDetections()
    {
        const Words search{"predict",     "run", "sounds/long.wav", "--hop_seconds", "0.5",
                           "--threshold", "0",   "--json",          "--to",          "found.csv"};
        const Outcome outcome = run(search);
        EXPECT_EXIT(outcome, 0);
        const std::vector<Json> windows = outcome.jsonLines();
        QCOMPARE(windows.size(), 4);
        QCOMPARE(windows.at(1).at("start"), Json(0.5));
        QCOMPARE(windows.at(1).at("end"), Json(1.0));
        // The tone is the same in every window, so they make one detection.
        const std::string label = windows.front().at("label");
        EXPECT_TEXT(test::contentOf(m_scratch / "found.csv"), "\nsounds/long.wav,0.000,2.000," + label);

        const Outcome again = run(search);
        EXPECT_EXIT(again, 2);
        EXPECT_TEXT(again.err, "--overwrite");

        const Outcome quiet = run({"predict", "run", "sounds", "--hop_seconds", "0.5", "--threshold", "0",
                                   "--background_label", label, "--format", "audacity", "--to", "labels"});
        EXPECT_EXIT(quiet, 0);
        QCOMPARE(fs::file_size(m_scratch / "labels/long.labels.txt"), 0);
        QVERIFY(fs::exists(m_scratch / "labels/short.labels.txt"));
    }

    void predictListsEveryLabelThatReachesItsThreshold()
    {
        QCOMPARE(run({"export", "run", "--to", "several"}).exitCode, 0);
        Json config = readJsonFile(m_scratch / "several/config.json");
        config["problem_type"] = "multi_label_classification";
        std::set<std::string> expected;
        for (const auto& [name, id] : config.at("label2id").get<std::map<std::string, int>>()) {
            config["thresholds"][name] = id < 2 ? 0 : 1;
            if (id < 2) {
                expected.insert(name);
            }
        }
        m_scratch.write("several/config.json", toText(config));

        const Outcome outcome = run({"predict", "several", "sounds/long.wav", "--json", "--to", "several.csv"});
        EXPECT_EXIT(outcome, 0);
        const Json line = outcome.json();
        QCOMPARE(line.at("labels").get<std::set<std::string>>(), expected);
        QVERIFY(line.at("scores").contains(line.at("label").get<std::string>()));
        for (const std::string& name : expected) {
            EXPECT_TEXT(test::contentOf(m_scratch / "several.csv"), "sounds/long.wav,0.000,2.000," + name);
        }
    }

    void doctorReportsTheMachine()
    {
        const Outcome outcome = run({"doctor", "--json"});
        EXPECT_EXIT(outcome, 0);
        const Json json = outcome.json();
        QCOMPARE(json.at("devices").at(0), Json("cpu"));
        QVERIFY(json.at("memory").at("free_bytes") > 0);
        QVERIFY(json.at("folders").at("cache").at("bytes") > 0); // the demo
        QCOMPARE(run({"--version"}).out, "headroom " + json.at("versions").at("headroom").get<std::string>() + '\n');
    }

    void helpIsGroupedAndSuitsTheCommand()
    {
        EXPECT_TEXT(run({"--help"}).out, "evaluate");
        const Outcome help = run({"train", "--help"});
        EXPECT_EXIT(help, 0);
        EXPECT_TEXT(help.out, "Augmentation:");
        EXPECT_TEXT(help.out, "--learning_rate");
        QCOMPARE(run({"predict", "-h"}).out.find("--weight_decay"), std::string::npos);
    }

    void anotherTasksOptionOnlyWarns()
    {
        const Outcome outcome = run(test::smallRun({"plan", "--num_beams", "2"}));
        EXPECT_EXIT(outcome, 0);
        EXPECT_TEXT(outcome.err, "has no use for num_beams");
    }

    void mistakesExitWithTwo_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* line, const char* words) {
            QTest::addRow("headroom %s", line) << line << words;
        };
        row("", "display");
        row("trian --data demo", "Did you mean train?");
        row("plan", "--data");
        row("train", "--data");
        row("train sounds", "--data sounds");
        row("train run", "headroom resume run");
        row("train --data absent", "absent");
        row("train --data --json", "--data needs a value");
        row("train --data demo --lerning-rate 1", "Did you mean learning_rate?");
        row("train --data demo --memory_budget lots", "a size, such as 2GiB");
        row("train --data demo --fp16 --bf16", "Choose one");
        row("train --data demo --method lora", "a ResNet has none");
        row("train --data demo --batch_size -3", "batch_size must be");
        row("train --data demo --output_dir run", "holds a run already");
        row("resume sounds", "not a run folder");
        row("evaluate run", "DATA is required");
        row("export run --to new --checkpoint 99", "best, last");
        row("export run --to new --overwite", "Did you mean overwrite?");
        row("predict run --text hello", "--text needs a model of text");
        row("predict run sounds --format xml --to new", "csv, raven, audacity");
        row("predict run sounds --format raven", "--to");
        row("predict run sounds --to sounds/long.wav --overwrite", "never writes over");
        row("predict run sounds --to new --background_label nothing", "the model's classes are");
    }

    void mistakesExitWithTwo()
    {
        QFETCH(const QString, line);
        QFETCH(const QString, words);
        const Outcome outcome = run(test::wordsOf(line));
        EXPECT_EXIT(outcome, 2);
        EXPECT_TEXT(outcome.err, words.toStdString());
        QCOMPARE(outcome.out, "");
        QVERIFY(!fs::exists(m_scratch / "new"));
    }

    void aFailedRunExitsWithOne()
    {
        const Outcome outcome = run(test::smallRun(
            {"train", "--learning_rate", "1e30", "--max_grad_norm", "0", "--max_steps", "60", "--json"}));
        EXPECT_EXIT(outcome, 1);
        QCOMPARE(outcome.json().at("status"), Json("failed"));
    }
};

HEADROOM_TEST(CommandsTest)

} // namespace headroom

#include "CommandsTest.moc"
