#include "tests/shards/ShardWriter.h"
#include "tests/support/ExpectError.h"
#include "tests/support/Suite.h"
#include "tests/unit/data/TextExamples.h"

namespace headroom {

using namespace test;

class TranscriptsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsTheTextBesideEachClip()
    {
        const Corpus corpus{"x_1.wav", "x_2.wav", "y_3.wav", "y_4.wav"};
        corpus.write("x_1.txt", "\xEF\xBB\xBFGood day,\r\nall.\r\n");
        corpus.write("x_2.wav.txt", "Bye.");
        corpus.write("y_3.txt", "\n");
        for (const Options& options : {Options(), Options{{"label_column", "txt"}}}) {
            const Dataset dataset = corpus.open(options);
            QCOMPARE(partsOf(dataset), "speech-recognition >transcript");
            QCOMPARE(examplesOf(dataset), ">Good day, all.|>Bye.|>");
            QCOMPARE(itemsOf(dataset, "empty_transcript"), "y_3.wav");
            QCOMPARE(itemsOf(dataset, "no_transcript"), "y_4.wav");
            QCOMPARE(itemsOf(dataset, "label_guessed"), options.isSet("label_column") ? "" : "part1");
            QCOMPARE(dataset.problems.size(), options.isSet("label_column") ? 2U : 3U);
            QVERIFY(std::holds_alternative<Waveform>(dataset.read(0, {}).input));
        }
        QCOMPARE(joined(corpus.open({{"task", "audio-classification"}}).classes), "x y");
        QCOMPARE(joined(corpus.open({{"name_pattern", "^(?<label>.)"}}).classes), "x y");
    }

    void plainClassesComeFirst()
    {
        const Corpus corpus{"a.wav", "b.wav"};
        corpus.write("metadata.csv", "file,label,text\na.wav,calm,all is well\nb.wav,cross,go away\n");
        QCOMPARE(partsOf(corpus.open()), "audio-classification file>label");
        QCOMPARE(corpus.open().problemCount("transcripts_unused"), 1);
        QCOMPARE(examplesOf(corpus.open({{"label_column", "text"}})), ">all is well|>go away");
        QCOMPARE(examplesOf(corpus.open({{"task", "speech-recognition"}})), ">all is well|>go away");
    }

    void aTablesOnlyColumnOfClassesComesFirst()
    {
        const Corpus corpus{"0.wav", "1.wav", "2.wav", "3.wav"};
        corpus.write("metadata.csv", "file,text\n" + numberedLines("{0}.wav,word{1}", 4));
        QCOMPARE(partsOf(corpus.open()), "audio-classification file>text");
        QCOMPARE(corpus.open().problemCount("transcripts_unused"), 1);

        corpus.write("metadata.csv", "file,diagnosis\n" + numberedLines("{0}.wav,kind{1}", 4));
        for (const char* notes : {"0.txt", "1.txt", "2.txt", "3.txt"}) {
            corpus.write(notes, "Recorded at home.");
        }
        QCOMPARE(partsOf(corpus.open()), "audio-classification file>diagnosis");
    }

    void aClassifiersOptionsSettleIt()
    {
        const Corpus corpus{"x_1.wav", "x_2.wav", "y_3.wav", "y_4.wav"};
        for (const char* name : {"x_1.txt", "x_2.txt", "y_3.txt", "y_4.txt"}) {
            corpus.write(name, "Good day.");
        }
        QCOMPARE(corpus.open({{"model", "facebook/wav2vec2-base-960h"}}).task, TaskKind::SpeechRecognition);
        QCOMPARE(joined(corpus.open({{"model", "small-cnn"}}).classes), "x y");
        QCOMPARE(joined(corpus.open({{"background_label", "x"}}).classes), "x y");
        QCOMPARE(joined(corpus.open({{"rename_classes", Json::object({{"x", "a"}})}}).classes), "a y");

        const Corpus unlabelled{"a.wav"};
        unlabelled.write("a.txt", "Good day.");
        QCOMPARE(unlabelled.open({{"model", "small-cnn"}}).task, TaskKind::SpeechRecognition);
    }

    void annotationsAreNoTranscripts()
    {
        const Corpus corpus{"a.wav"};
        corpus.write("a.txt", "0.001\t0.009\ta bird sings far away\n");
        QCOMPARE(corpus.open().task, TaskKind::AudioClassification);
        EXPECT_ERROR(BadInput, "can only be classified", corpus.open({{"task", "speech-recognition"}}));

        corpus.write("a.txt", "7.5\t9.5\ta bird after the end\n");
        QCOMPARE(corpus.open().task, TaskKind::AudioClassification);
        corpus.write("a.txt", "7 9 11 13\n");
        QCOMPARE(examplesOf(corpus.open()), ">7 9 11 13");
    }

    void foldersAreNoTranscripts()
    {
        const Corpus corpus{"cat/1.wav", "dog/1.wav"};
        EXPECT_ERROR(BadInput, "No transcripts were found",
                     requireTrainable(corpus.open({{"task", "speech-recognition"}})));
    }

    void readsAColumnOfParquet()
    {
        std::vector<ShardRow> rows = soundRows(4);
        for (ShardRow& row : rows) {
            row.note = "this is " + row.path.value_or("");
        }
        const Corpus corpus;
        corpus.write(
            "a.parquet",
            shardBytes(rows, {.classNames = {"f", "m"}, .labelColumns = {"gender"}, .noteColumn = "sentence"}));
        const Dataset dataset = corpus.open({{"take", 2}});
        QCOMPARE(dataset.task, TaskKind::SpeechRecognition);
        QCOMPARE(examplesOf(dataset), ">this is clip0.wav|>this is clip1.wav");
        QCOMPARE(joined(corpus.open({{"label_column", "gender"}}).classes), "f m");
    }

    void readsAn4()
    {
        REQUIRE_REAL_DATA(folder, "an4");
        const Dataset dataset = Corpus().open({{"data", folder.string()}});
        QCOMPARE(partsOf(dataset), "speech-recognition file_name>transcription");
        QCOMPARE(splitsOf(dataset), "test=130 train=316");
        QCOMPARE(problemsOf(dataset), "");
        const auto entry = std::ranges::find(dataset.entries, "train/an251-fash-b.flac", &Entry::id);
        QCOMPARE(dataset.textsOf(entry - dataset.entries.begin()).target, "YES");
        QCOMPARE(Corpus().open({{"data", folder.string()}, {"label_column", "2"}}).task, TaskKind::SpeechRecognition);
        QCOMPARE(Corpus().open({{"data", folder.string()}, {"label_column", "speaker"}}).task,
                 TaskKind::AudioClassification);

        const Dataset apart =
            Corpus().open({{"data", (folder / "train").string()}, {"eval_data", (folder / "test").string()}});
        QCOMPARE(splitsOf(apart), "train=316 validation=130");
    }

    void readsFleurs()
    {
        REQUIRE_REAL_DATA(folder, "fleurs");
        const Dataset dataset = Corpus().open({{"data", folder.string()}});
        QCOMPARE(dataset.task, TaskKind::SpeechRecognition);
        QCOMPARE(splitsOf(dataset), "train=40 validation=10");
        QCOMPARE(dataset.problems.size(), 1U);
        QCOMPARE(itemsOf(dataset, "label_guessed"), "part2");
        QCOMPARE(Corpus().open({{"data", folder.string()}, {"label_column", "part2"}}).classes.size(), 5U);
    }
};

HEADROOM_TEST(TranscriptsTest)

} // namespace headroom

#include "TranscriptsTest.moc"
