#include "tests/support/Corpus.h"
#include "tests/support/ExpectError.h"
#include "tests/support/Suite.h"

namespace fs = std::filesystem;

namespace headroom {

using namespace test;

namespace {

QString rolesOf(const Dataset& dataset)
{
    return joined({dataset.roles.input, dataset.roles.label, dataset.roles.group, dataset.roles.fold});
}

/// Clips 0 to 3 are for training, 4 and 5 in dev, 6 and 7 in test, 8 only validated, 9 rejected, 10 to 29 unchecked.
void addCommonVoice(Corpus& corpus, const fs::path& folder, const std::string& locale)
{
    const std::array sentences{"\"Never, he said.", "And so it ended.\"", "\"Quite,\" said I.", "It's 5' 3\" tall."};
    std::vector<std::string> rows;
    std::string durations = "clip\tduration[ms]\n";
    for (std::size_t clip = 0; clip < 30; ++clip) {
        const std::string name = fmt::format("common_voice_{}_{}.mp3", locale, 100 + clip);
        corpus.add(folder / "clips" / name);
        durations += name + "\t10\n";
        rows.push_back(fmt::format("{}{:0>126}\t{}\t{:x}\t{} {}\t\t{}\t0\t{}\t{}\t\t\t{}\t\n", locale, clip, name, clip,
                                   clip < 4 ? "" : std::to_string(clip), sentences.at(clip % 4), 2 + (clip % 2),
                                   clip % 3 == 0 ? "twenties" : "", clip % 2 == 0 ? "female" : "male", locale));
    }
    const auto table = [&](const char* name, std::size_t first, std::size_t count) {
        std::string text =
            "client_id\tpath\tsentence_id\tsentence\tsentence_domain\tup_votes\tdown_votes\tage\tgender\t"
            "accents\tvariant\tlocale\tsegment\n";
        for (const std::string& row : std::span(rows).subspan(first, count)) {
            text += row;
        }
        corpus.write(folder / name, text);
    };
    table("train.tsv", 0, 4);
    table("dev.tsv", 4, 2);
    table("test.tsv", 6, 2);
    table("validated.tsv", 0, 9);
    table("invalidated.tsv", 9, 1);
    table("other.tsv", 10, 20);
    corpus.write(folder / "clip_durations.tsv", durations);
    corpus.write(folder / "reported.tsv", "sentence_id\tsentence\tlocale\treason\n1\tA.\tga\tgrammar-or-spelling\n");
    corpus.write(folder / "validated_sentences.tsv", "sentence_id\tsentence\tsource\n1\tA.\twiki\n");
    corpus.write(folder / "unvalidated_sentences.tsv", "sentence_id\tsentence\tsource\n");
}

} // namespace

// ESC-50 is in TableLayoutTest.
class KnownLayoutsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsUrbanSound8k_data()
    {
        QTest::addColumn<QString>("audio");
        QTest::addColumn<QString>("metadata");
        QTest::newRow("as published") << "audio/" << "metadata/";
        QTest::newRow("as on Kaggle") << "" << "";
    }

    void readsUrbanSound8k()
    {
        QFETCH(const QString, audio);
        QFETCH(const QString, metadata);
        Corpus corpus;
        std::string table = "slice_file_name,fsID,start,end,salience,fold,classID,class\n";
        for (int clip = 0; clip < 40; ++clip) {
            const int source = clip / 2;
            const int fold = (source / 2) + 1;
            const std::string name = fmt::format("{}-{}-0-{}.wav", 7'000 + source, 2 + (source % 2), clip % 2);
            corpus.add(fmt::format("{}fold{}/{}", audio.toStdString(), fold, name));
            table += fmt::format("{},{},58.5,62.5,1,{},{},{}\n", name, 7'000 + source, fold, 2 + (source % 2),
                                 source % 2 == 0 ? "children_playing" : "dog_bark");
        }
        corpus.write(metadata.toStdString() + "UrbanSound8K.csv", table);
        corpus.write("UrbanSound8K_README.txt", "UrbanSound8K\n============\n");
        corpus.write("FREESOUNDCREDITS.txt", "7000 by someone\n");

        const Dataset dataset = corpus.open();
        QCOMPARE(problemsOf(dataset), "");
        QCOMPARE(rolesOf(dataset), "slice_file_name class fsID fold");
        QCOMPARE(joined(dataset.classes), "children_playing dog_bark");
        QCOMPARE(joined(dataset.roles.evalFolds), "10");
        QCOMPARE(splitsOf(dataset), "train=36 validation=4");
    }

    void readsCommonVoice()
    {
        Corpus corpus;
        addCommonVoice(corpus, "", "ga");
        const Dataset speech = corpus.open();
        QCOMPARE(speech.task, TaskKind::SpeechRecognition);
        QCOMPARE(rolesOf(speech), "path sentence client_id ");
        QCOMPARE(speech.textsOf(2).target, "\"Quite,\" said I.");

        const Dataset plain = corpus.open({{"task", "audio-classification"}});
        QCOMPARE(rolesOf(plain), "path  client_id ");
        QCOMPARE(splitsOf(plain), "test=2 train=4 validation=2");
        QCOMPARE(plain.problems.size(), 2U);
        QVERIFY(problemsOf(plain).contains("leave out 22 clips"));
        EXPECT_ERROR(BadInput, "could be classes: gender.", requireTrainable(plain));

        const Dataset chosen = corpus.open({{"label_column", "gender"}});
        QCOMPARE(chosen.classCounts(Split::Train), (std::vector<std::int64_t>{2, 2}));
        QCOMPARE(chosen.problems.size(), 1U);
        QCOMPARE(corpus.open({{"data", (corpus / "other.tsv").string()}}).entries.size(), 20U);

        // A delta segment has no splits.
        for (const char* name : {"train.tsv", "dev.tsv", "test.tsv"}) {
            fs::remove(corpus / name);
        }
        QCOMPARE(corpus.open().entries.size(), 9U);
    }

    void commonVoiceLanguagesAreClasses()
    {
        Corpus corpus;
        addCommonVoice(corpus, "cv-corpus-17.0/ga", "ga");
        addCommonVoice(corpus, "cv-corpus-17.0/cy", "cy");
        const Dataset dataset = corpus.open();
        QCOMPARE(joined(dataset.classes), "cy ga");
        QCOMPARE(splitsOf(dataset), "test=4 train=8 validation=4");
    }

    void readsSpeechCommands_data()
    {
        QTest::addColumn<QString>("words");
        QTest::newRow("as published") << "";
        QTest::newRow("as on Kaggle") << "audio/";
    }

    void readsSpeechCommands()
    {
        QFETCH(const QString, words);
        const fs::path folder = words.toStdString();
        Corpus corpus;
        for (const char* word : {"yes", "no"}) {
            for (const char* name : {"0a7c2a8d_nohash_0", "0a7c2a8d_nohash_1", "1b4c9b89_nohash_0", "2c6d3924_nohash_0",
                                     "bb05582b_nohash_3"}) {
                corpus.add(folder / word / (std::string(name) + ".wav"));
            }
        }
        corpus.add(folder / "_background_noise_/white_noise.wav");
        corpus.write(folder / "_background_noise_/README.md", "# Background Noise");
        corpus.write("validation_list.txt", "no/2c6d3924_nohash_0.wav\nyes/2c6d3924_nohash_0.wav\n");
        corpus.write("testing_list.txt", "no/bb05582b_nohash_3.wav\r\nup/bb05582b_nohash_0.wav\r\n");

        const Dataset dataset = corpus.open();
        QCOMPARE(dataset.layout, "Speech Commands");
        QCOMPARE(joined(dataset.classes), "no yes");
        QCOMPARE(splitsOf(dataset), "test=1 train=7 validation=2");
        QCOMPARE(idsOf(dataset, Split::Unused), words + "no/bb05582b_nohash_3.wav");
        QCOMPARE(dataset.entries.at(0).group, "0a7c2a8d");
        QCOMPARE(dataset.problems.size(), 2U);
        QCOMPARE(itemsOf(dataset, "group_in_both_splits"),
                 words + "no/bb05582b_nohash_3.wav"); // its `yes` is not listed
        QCOMPARE(itemsOf(dataset, "not_in_table"), "_background_noise_");

        // The tutorials' excerpt has no lists.
        for (const fs::path& extra :
             {fs::path("validation_list.txt"), fs::path("testing_list.txt"), folder / "_background_noise_"}) {
            fs::remove_all(corpus / extra);
        }
        QCOMPARE(corpus.open().entries.at(0).group, "0a7c2a8d");
    }

    void readsAnAudiofolder_data()
    {
        QTest::addColumn<QString>("header");
        QTest::addColumn<QString>("row");
        QTest::newRow("csv") << "file_name,genre\n" << "%1,%2\n";
        QTest::newRow("jsonl") << "" << "{\"file_name\": \"%1\", \"genre\": \"%2\"}\n";
    }

    void readsAnAudiofolder()
    {
        QFETCH(const QString, header);
        QFETCH(const QString, row);
        const std::string name = std::string("metadata.") + QTest::currentDataTag();
        const auto table = [&](const QString& folder) {
            return (header + row.arg(folder + "a.wav", "jazz") + row.arg(folder + "b.wav", "folk") +
                    row.arg(folder + "c.wav", "jazz"))
                .toStdString();
        };

        const Corpus whole{"data/a.wav", "data/b.wav", "data/c.wav"};
        whole.write(name, table("data/"));
        whole.write("README.md", "---\nlicense: mit\n---\n");
        QCOMPARE(labelsOf(whole.open()), "data/a.wav=jazz data/b.wav=folk data/c.wav=jazz");

        Corpus parted;
        for (const fs::path split : {"data/train", "data/test"}) {
            for (const char* clip : {"a.wav", "b.wav", "c.wav"}) {
                parted.add(split / clip);
            }
            parted.write(split / name, table(""));
        }
        const Dataset dataset = parted.open();
        QCOMPARE(itemsOf(dataset, "label_guessed"), "genre");
        QCOMPARE(dataset.problems.size(), 1U);
        QCOMPARE(dataset.roles.label, "genre");
        QCOMPARE(idsOf(dataset, Split::Validation), "data/test/a.wav data/test/b.wav data/test/c.wav");
    }

    void findsAFileAmongHundredsOfItsName()
    {
        Corpus corpus;
        std::string table = "path,label\naudio,lost\n";
        for (int clip = 0; clip < 300; ++clip) {
            corpus.add(fmt::format("all/{}/audio.wav", clip));
            table += fmt::format("{}{}/audio,{}\n", clip % 2 == 0 ? "/home/me/all/" : "", clip, clip % 2);
        }
        corpus.write("list.csv", table);
        const Dataset dataset = corpus.open();
        QCOMPARE(dataset.entries.size(), 300U);
        QCOMPARE(dataset.problems.size(), 1U);
        QCOMPARE(itemsOf(dataset, "ambiguous_file"), "audio");
    }
};

HEADROOM_TEST(KnownLayoutsTest)

} // namespace headroom

#include "KnownLayoutsTest.moc"
