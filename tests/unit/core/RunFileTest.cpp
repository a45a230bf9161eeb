#include "core/RunFile.h"

#include "tests/support/ExpectError.h"
#include "tests/support/ExpectText.h"
#include "tests/support/Paths.h"
#include "tests/support/Suite.h"

#include <sys/stat.h>

#include <fstream>
#include <thread>

namespace fs = std::filesystem;

namespace headroom {

class RunFileTest : public QObject {
    Q_OBJECT

    Job job()
    {
        return {.onNotice = [this](const Notice& notice) { m_notices.push_back(notice); }};
    }

    Options read(const Json& content, const Json& flags = Json::object())
    {
        return readRunFile(m_folder.write("jobs/run.json", content.dump()), flags, job());
    }

    test::ScratchFolder m_folder;
    std::vector<Notice> m_notices;

private Q_SLOTS:
    void init() { m_notices.clear(); }

    void pathsAreRelativeToTheFile()
    {
        m_folder.write("jobs/base/config.json", "{}");
        const Options options = read({{"data", "../clips/"}, {"output_dir", "out"}, {"model", "base"}});
        QCOMPARE(options.text("data"), (m_folder / "clips").string());
        QCOMPARE(options.text("output_dir"), (m_folder / "jobs/out").string());
        QCOMPARE(options.text("model"), (m_folder / "jobs/base").string());
        QCOMPARE(read({{"data", "a"}}, {{"data", "b"}}).text("data"), (fs::current_path() / "b").string());
    }

    void namesAreNotPaths()
    {
        m_folder.write("jobs/small-cnn/config.json", "{}");
        QCOMPARE(read({{"data", "demo"}}).text("data"), "demo");
        QCOMPARE(read({{"model", "small-cnn"}}).text("model"), "small-cnn");
        QCOMPARE(read({{"model", "owner/name"}}).text("model"), "owner/name");
        QCOMPARE(read({{"output_dir", "demo"}}).text("output_dir"), (m_folder / "jobs/demo").string());
    }

    void readsTheTrainersOddValues()
    {
        const Options options = read({{"fp16", "True"},
                                      {"learning_rate", nullptr},
                                      {"max_steps", -1},
                                      {"warmup_steps", 0.25},
                                      {"evaluation_strategy", "steps"},
                                      {"logging_steps", 5},
                                      {"data_seed", 7},
                                      {"no_cuda", true}});
        QVERIFY(options.flag("fp16"));
        QVERIFY(!options.isSet("learning_rate") && !options.isSet("max_steps") && !options.isSet("warmup_steps"));
        QCOMPARE(options.number("warmup_ratio"), 0.25);
        QCOMPARE(options.text("eval_strategy"), "steps");
        QCOMPARE(options.number("eval_steps"), 5);
        QCOMPARE(options.integer("seed"), 7);
        QCOMPARE(options.text("device"), "cpu");
        QVERIFY(m_notices.empty());
    }

    void readsTheSeq2SeqTrainersArguments()
    {
        const Options options = read({{"source_prefix", "summarize: "},
                                      {"max_source_length", 256},
                                      {"val_max_target_length", 90},
                                      {"generation_max_length", 64},
                                      {"generation_num_beams", 4},
                                      {"predict_with_generate", true},
                                      {"text_column", "article"},
                                      {"summary_column", "highlights"},
                                      {"train_file", "train.json"}});
        QCOMPARE(options, Options({{"prefix", "summarize: "},
                                   {"max_length", 256},
                                   {"max_new_tokens", 64},
                                   {"num_beams", 4},
                                   {"input_column", "article"},
                                   {"label_column", "highlights"},
                                   {"data", (m_folder / "jobs/train.json").string()}}));
        QCOMPARE(read({{"source_prefix", ""}}).text("prefix"), "none");
        QCOMPARE(read({{"max_seq_length", 128}}, {{"max-seq-length", "64"}}).integer("max_length"), 64);
        QVERIFY(m_notices.empty());

        QCOMPARE(read({{"sortish_sampler", true}, {"generation_config", "a"}, {"predict_with_generate", false}}),
                 Options());
        EXPECT_TEXT(m_notices.at(0).detail, "generation_config, predict_with_generate: Every evaluation generates");
        EXPECT_TEXT(m_notices.at(0).detail, "sortish_sampler: Headroom loads and orders the data itself");
    }

    void theTextColumnIsTheTranscriptUnlessThereAreLabels()
    {
        QCOMPARE(read({{"text_column_name", "sentence"}, {"task", "transcribe"}, {"language", "hi"}}),
                 Options({{"label_column", "sentence"}, {"task", "speech-recognition"}, {"source_lang", "hi"}}));
        QCOMPARE(read({{"text_column_name", "sentence"}, {"label_column_name", "mood"}}),
                 Options({{"input_column", "sentence"}, {"label_column", "mood"}}));
    }

    void zeroWarmupStepsLeaveItToTheRatio()
    {
        QCOMPARE(read({{"warmup_steps", 0}, {"warmup_ratio", 0.2}}), Options({{"warmup_ratio", 0.2}}));
        QCOMPARE(read({{"warmup_steps", 0}}), Options({{"warmup_ratio", 0}}));
        QCOMPARE(read({{"warmup_steps", 34}}).integer("warmup_steps"), 34);
        QCOMPARE(read({{"format_version", 1}, {"warmup_steps", 0}, {"warmup_ratio", 0.2}}).integer("warmup_steps"), 0);
    }

    void theBatchIsTheWholeStep()
    {
        const Json file = {{"per_device_train_batch_size", 2}, {"gradient_accumulation_steps", 32}};
        QCOMPARE(read(file), Options({{"batch_size", 64}}));
        QCOMPARE(read(file, {{"per-device-train-batch-size", "4"}}).integer("batch_size"), 128);
        QCOMPARE(read(file, {{"batch_size", "5"}}).integer("batch_size"), 5);
        QCOMPARE(read({{"gradient_accumulation_steps", 4}}).integer("batch_size"), 32);
        EXPECT_ERROR(BadInput, "gradient_accumulation_steps must be", read({{"gradient_accumulation_steps", 0}}));
        QVERIFY(m_notices.empty());

        QCOMPARE(read({{"batch_size", 6}, {"gradient_accumulation_steps", 4}}).integer("batch_size"), 6);
        EXPECT_TEXT(m_notices.at(0).detail, "gradient_accumulation_steps: batch_size is the whole step");
    }

    void flagsBeatTheFile()
    {
        const Json file = {{"max_steps", 100}, {"warmup_steps", 9}, {"evaluation_strategy", "steps"}};
        const Options options = read(file, {{"max_steps", "-1"}, {"warmup_ratio", "0.3"}, {"eval_strategy", "no"}});
        QVERIFY(!options.isSet("max_steps") && !options.isSet("warmup_steps"));
        QCOMPARE(options.text("eval_strategy"), "no");
        QVERIFY(m_notices.empty());

        read(file, {{"num_train_epochs", "3"}});
        QCOMPARE(m_notices.at(0).title, "num_train_epochs has no effect");
    }

    void logsByEpochWhereTheEpochsAreKnown()
    {
        QCOMPARE(read({{"logging_strategy", "epoch"}, {"num_train_epochs", 4}}).number("logging_steps"), 0.25);
        QVERIFY(m_notices.empty());
        QVERIFY(!read({{"logging_strategy", "no"}, {"logging_steps", 500}}).isSet("logging_steps"));
        EXPECT_TEXT(m_notices.at(0).detail, "logging_strategy");
    }

    void saysWhyAnArgumentIsIgnoredAndHidesItsValue()
    {
        QCOMPARE(read({{"push_to_hub", false}, {"hub_token", "secret"}}), Options());
        QCOMPARE(m_notices.at(0).severity, Severity::Warning);
        EXPECT_TEXT(m_notices.at(0).detail, "push_to_hub, hub_token: Headroom uploads nothing");
        QCOMPARE(m_notices.at(0).detail.find("secret"), std::string::npos);
    }

    /// The file is TrainingArguments(...).to_dict() as Transformers 5.17 gave it.
    void readsAWholeDumpWithOneWarning()
    {
        const Options options =
            readRunFile(test::sourceFolder() / "tests/unit/core/trainer-arguments-5.17.json", job());
        QCOMPARE(options.integer("batch_size"), 32);
        QCOMPARE(options.number("warmup_ratio"), 0.1);
        QCOMPARE(options.text("metric_for_best_model"), "f1");
        QCOMPARE(m_notices.size(), 1);
        const std::string detail = m_notices.front().detail;
        EXPECT_TEXT(detail, "dataloader_num_workers");
        QCOMPARE(detail.find("torch_compile"), std::string::npos);
        QCOMPARE_LE(std::ranges::count(detail, '\n'), 5);
    }

    void aRunsOwnFolderIsNotCarriedOver()
    {
        const auto outputOf = [this](const fs::path& folder) {
            return read({{"format_version", 1}, {"output_dir", folder.string()}}).text("output_dir");
        };
        m_folder.write("earlier/run.json", "{}");
        QCOMPARE(outputOf(m_folder / "earlier"), "");
        QCOMPARE(outputOf(m_folder / "another/machine/run"), "");
        QCOMPARE(outputOf(m_folder / "edited"), (m_folder / "edited").string());
    }

    void aRunsNullsHoldAgainstAPreset()
    {
        const Options preset{{"early_stopping_patience", 3}};
        const Options frozen = read({{"format_version", 1}, {"early_stopping_patience", nullptr}});
        QVERIFY(!preset.overriddenBy(frozen).isSet("early_stopping_patience"));
    }

    void aRunFileMayBeAPipeButNoOtherJsonFile()
    {
        const fs::path pipe = m_folder / "pipe.json";
        QCOMPARE(::mkfifo(pipe.c_str(), 0600), 0);
        EXPECT_ERROR(BadInput, "pipe.json is a pipe or a device", readJsonFile(pipe));

        const std::jthread writer([&] { std::ofstream(pipe) << R"({"seed": 7})"; });
        QCOMPARE(readRunFile(pipe, {}).integer("seed"), 7);
    }

    void errorsNameTheFile()
    {
        EXPECT_ERROR(BadInput, "run.json: There is no option named batchsize. Did you mean batch_size?",
                     read({{"batchsize", 3}}));
        EXPECT_ERROR(BadInput, "format_version is 2", read({{"format_version", 2}}));
        EXPECT_ERROR(BadInput, "run.json should hold an object", read(Json::array({1})));
        EXPECT_ERROR(BadInput, "absent.json: No such file", readRunFile(m_folder / "absent.json", {}));
        EXPECT_ERROR(BadInput, "is a folder", readRunFile(m_folder.path(), {}));
    }
};

HEADROOM_TEST(RunFileTest)

} // namespace headroom

#include "RunFileTest.moc"
