#include "tests/support/ExpectError.h"
#include "tests/support/Suite.h"
#include "tests/unit/data/TextExamples.h"

namespace headroom {

using namespace test;

class TextTablesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsClassesHoweverTheyAreSaved_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        const auto add = [](const char* kind, const QString& name, QString text) {
            QTest::newRow(kind) << name << text.replace('\'', '"');
        };
        add("csv", "t.csv", "id,text,label\n1,'good, really',1\n2,so bad,0\n3,very fine,1\n4,no; never,0\n");
        add("title", "t.csv", "Reviews\n\nText,Label\r\n'good, really',1\r\nso bad,0\r\nvery fine,1\r\nno; never,0");
        add("strange names", "t.csv", "v1,v2\n1,'good, really'\n0,so bad\n1,very fine\n0,no; never\n");
        add("names that are also languages", "t.csv",
            "to,source,text,label\nAl,web,'good, really',1\nBo,app,so bad,0\nCy,fax,very fine,1\nDi,sms,no; never,0\n");
        add("no header", "t.tsv", "good, really\t1\nso bad\t0\nvery fine\t1\nno; never\t0\n");
        add("no extension", "reviews", "1\tgood, really\n0\tso bad\n1\tvery fine\n0\tno; never\n");
        add("lines", "t.jsonl",
            "{'text':'good, really','target':1}\n{'text':'so bad','target':0}\n{'text':['very','fine'],'target':1}\n"
            "{'text':['no;','never'],'target':0}");
        add("columns", "t.json", "{'said':['good, really','so bad','very fine','no; never'],'liked':[1,0,1,0]}");
        add("keyed by id", "t.json",
            "{'d':{'text':'good, really','label':1},'c':{'text':'so bad','label':0},'b':{'text':'very fine','label':1},"
            "'a':{'text':'no; never','label':0}}");
    }

    void readsClassesHoweverTheyAreSaved()
    {
        QFETCH(const QString, name);
        QFETCH(const QString, text);
        const Corpus corpus;
        corpus.write("LICENSE", std::string(9'000, 'x'));
        const std::string file = corpus.write(name.toStdString(), text.toStdString()).string();
        for (const Dataset& dataset : {corpus.open(), corpus.open({{"data", file}})}) {
            QCOMPARE(dataset.task, TaskKind::TextClassification);
            QCOMPARE(examplesOf(dataset), "good, really>1|so bad>0|very fine>1|no; never>0");
            QCOMPARE(dataset.entries.front().textBytes, 12);
            QCOMPARE(dataset.audioSeconds(), 0.0);
            requireTrainable(dataset);
        }
    }

    void findsTheColumnsOfPairs_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("parts");
        QTest::newRow("languages") << "id\tde\ten\n7\tGeh.\tGo on.\n8\tJa doch.\tOh yes.\n" << "en>de";
        QTest::newRow("sides") << "target\tsource\nGeh.\tGo on.\nJa doch.\tOh yes.\n" << "source>target";
        QTest::newRow("summaries") << "summary\tarticle\nGeh.\tGo on.\nJa doch.\tOh yes.\n" << "article>summary";
        QTest::newRow("no header") << "Go on.\tGeh.\nOh yes.\tJa doch.\n" << "column1>column2";
    }

    void findsTheColumnsOfPairs()
    {
        QFETCH(const QString, text);
        QFETCH(const QString, parts);
        const Corpus corpus;
        corpus.write("t.tsv", text.toStdString());
        const Dataset dataset = corpus.open();
        QCOMPARE(partsOf(dataset), "text2text " + parts);
        QCOMPARE(examplesOf(dataset), "Go on.>Geh.|Oh yes.>Ja doch.");
        QVERIFY(dataset.classes.empty());
    }

    void nestedKeysGoByNameOrLanguage()
    {
        const Corpus corpus;
        corpus.write("t.jsonl", R"({"id": "1", "translation": {"de": "Hund", "en": "dog"}})");
        QCOMPARE(examplesOf(corpus.open()), "dog>Hund");
        QCOMPARE(itemsOf(corpus.open(), "direction_guessed"), "translation.en");
        for (const Options& options : {Options{{"input_column", "de"}}, Options{{"label_column", "translation.en"}},
                                       Options{{"source_lang", "deu_Latn"}}, Options{{"target_lang", "eng"}}}) {
            const Dataset dataset = corpus.open(options);
            QCOMPARE(examplesOf(dataset), "Hund>dog");
            QCOMPARE(dataset.inputLanguage + dataset.targetLanguage, "deen");
            QCOMPARE(dataset.problemCount("direction_guessed"), 0);
        }
        EXPECT_ERROR(BadInput, "one of id, translation.de and translation.en", corpus.open({{"input_column", "fr"}}));
        EXPECT_ERROR(BadInput, "are both", corpus.open({{"input_column", "de"}, {"label_column", "de"}}));
    }

    void aHeaderMayHaveNamesOfSeveralWords()
    {
        const Corpus corpus;
        corpus.write("t.csv",
                     "Plain form,Short form\n" + numberedLines("this is the long way to say {0},say it so {0}", 3));
        QCOMPARE(partsOf(corpus.open()), "text2text Plain form>Short form");
    }

    void classesMayHaveLongNames()
    {
        const Corpus corpus;
        corpus.write("a.txt", "where it came from");
        corpus.write("t.csv",
                     "from,text,category\n" + numberedLines("a.txt,complaint {0},loans or cards of the kind {1}", 4));
        QCOMPARE(corpus.open().classes.size(), 2U);
    }

    void asksWhereItCannotGuess()
    {
        const Corpus corpus;
        corpus.write("t.csv", "premise,hypothesis,label\nit rains,it is wet,yes\nit snows,it is hot,no\n");
        EXPECT_ERROR(BadInput, "among premise, hypothesis and label", requireTrainable(corpus.open()));
        EXPECT_ERROR(BadInput, "input_column", corpus.open({}, DataUse::Evaluation));
        QCOMPARE(examplesOf(corpus.open({{"input_column", "hypothesis, 1"}})),
                 "it is wet it rains>yes|it is hot it snows>no");
    }

    void saysWhichTextsAreNotRead()
    {
        const Corpus corpus;
        corpus.write("t.csv", "question,sentence,label\n" + numberedLines("is it {0},it is {0},{1}", 4));
        QVERIFY(problemsOf(corpus.open()).contains("as in question,sentence"));
        QCOMPARE(corpus.open({{"input_column", "sentence"}}).problemCount("input_guessed"), 0);
    }

    void notEveryNumberIsAClass()
    {
        const Corpus corpus;
        corpus.write("t.csv", "question,answer\n" + numberedLines("what is ten times {0},{0}0", 20));
        QCOMPARE(partsOf(corpus.open()), "text2text question>answer");
        corpus.write("t.csv", "question,answer\n" + numberedLines("is {0} an odd number,{1}", 20));
        QCOMPARE(partsOf(corpus.open()), "text-classification question>answer");

        corpus.write("t.csv", "text,label\n" + numberedLines("film {0},{0}.25", 20));
        QCOMPARE(itemsOf(corpus.open(), "measured_label"), "label");
        corpus.write("t.csv", "text,label\n" + numberedLines("film {0},{0}.0", 20));
        QCOMPARE(corpus.open().problemCount("measured_label"), 0);
    }

    void secretTestLabelsAreNoClass()
    {
        const Corpus corpus;
        corpus.write("train.csv", "text,label\n" + numberedLines("seen {0},{1}", 10));
        corpus.write("test.csv", "text,label\n" + numberedLines("secret {0},-1", 3));
        QCOMPARE(joined(corpus.open().classes), "0 1");
        QCOMPARE(splitsOf(corpus.open()), "train=8 validation=2");

        corpus.write("train.csv", "text,label\n" + numberedLines("seen {0},-{1}", 10));
        QCOMPARE(splitsOf(corpus.open()), "test=3 train=10");
    }

    void aTableOfTextsIsNotTakenForSound()
    {
        const Corpus corpus;
        corpus.write("t.csv", "filename,content,category\n" + numberedLines("{0}.txt,some news {0},c{1}", 4));
        QCOMPARE(partsOf(corpus.open()), "text-classification content>category");
        corpus.write("t.csv", "text\nwell, yes\nwell, no\n");
        EXPECT_ERROR(BadInput, "Put quotes around", corpus.open());
    }

    void aNamedTaskWins()
    {
        const Corpus corpus;
        corpus.write("t.csv", "text,label\ngood film,pos\nbad film,neg\n");
        const Dataset written = corpus.open({{"task", "text2text"}});
        QCOMPARE(written.textsOf(1), (Texts{.input = "bad film", .target = "neg"}));
        QVERIFY(written.classes.empty());
        QCOMPARE(examplesOf(corpus.open({{"task", "text2text"}, {"classes", "neg"}})), "bad film>neg");
        EXPECT_ERROR(BadInput, "which the task speech-recognition needs",
                     corpus.open({{"task", "speech-recognition"}}));
        EXPECT_ERROR(BadInput, "gives no texts", Corpus{"a/1.wav", "b/1.wav"}.open({{"task", "text2text"}}));

        corpus.write("t.csv", "text\ngood film\nbad film\n");
        EXPECT_ERROR(BadInput, "No labels were found", requireTrainable(corpus.open()));
        EXPECT_ERROR(BadInput, "No outputs were found", requireTrainable(corpus.open({{"task", "text2text"}})));
    }

    void aListOfMissingSoundsIsNoText()
    {
        const Corpus corpus;
        for (const char* text : {"take,sentence\na.wav,good day to you\n", "file,text\na,good day to you\n"}) {
            corpus.write("t.csv", text);
            EXPECT_ERROR(BadInput, "no such sound file", corpus.open());
        }
        corpus.write("t.csv", "id,label\nx1,dog\nx2,cat\n");
        EXPECT_ERROR(BadInput, "sound files, they are missing", requireTrainable(corpus.open()));
    }

    void aTableMayLieAmongSounds()
    {
        const Corpus corpus{"song.wav"};
        const std::string file = corpus.write("t.csv", "text,label\ngood film,pos\nbad film,neg\n").string();
        QCOMPARE(examplesOf(corpus.open({{"data", file}})), "good film>pos|bad film>neg");
    }

    void quotesAreTextWhereSomeAreStray()
    {
        const Corpus corpus;
        corpus.write("t.tsv", "text\tlabel\n\"Stay\ta\n\"Go\"\tb\nnow\"\ta\n");
        QCOMPARE(examplesOf(corpus.open()), "\"Stay>a|\"Go\">b|now\">a");
        corpus.write("t.tsv", "text\tlabel\n\"Say \"\"go\"\"\"\ta\n\"two\nlines\"\tb\n");
        QCOMPARE(examplesOf(corpus.open()), "Say \"go\">a|two\nlines>b");
    }

    void aStrayByteSpoilsNothingElse()
    {
        const Corpus corpus;
        corpus.write("t.csv", "text,label\nsch\u00f6n,a\ncaf\xE9 \u0939,b\n");
        const Dataset dataset = corpus.open();
        QCOMPARE(examplesOf(dataset), "sch\u00f6n>a|caf\u00e9 \u0939>b");
        QVERIFY(problemsOf(dataset).contains("not UTF-8 in 1 line, first in line 3"));
    }

    void joinsTheTablesOfSplits()
    {
        const Corpus corpus;
        corpus.write("train.csv", "text,label\n" + numberedLines("seen {0},c{1}", 10));
        corpus.write("dev.csv", "label,text\nc0,held one\nc1,held two\n");
        corpus.write("test.csv", "text\n" + numberedLines("secret {0}", 40));
        corpus.write("stats.json", R"({"rows": 52})");
        const Dataset dataset = corpus.open();
        QCOMPARE(splitsOf(dataset), "train=10 validation=2");
        QCOMPARE(idsOf(dataset, Split::Validation), "dev.csv#2 dev.csv#3");
        QCOMPARE(itemsOf(dataset, "table_ignored"), "stats.json");
        QCOMPARE(dataset.problemCount("empty_label"), 6);
        QVERIFY(problemsOf(dataset).contains("There are 34 more like it"));
    }

    void aListIsSeveralLabels()
    {
        const Corpus corpus;
        corpus.write("t.jsonl", "{\"text\":\"one\",\"labels\":[\"a\",\"b\"]}\n{\"text\":\"two\",\"labels\":[\"b\"]}");
        const Dataset dataset = corpus.open();
        QVERIFY(dataset.multiLabel);
        QCOMPARE(dataset.entries.front().labels(), (std::vector{0, 1}));
    }

    void readsClassFolders()
    {
        const Corpus corpus;
        corpus.write("README.txt", "About");
        corpus.write("train/urls.txt", "where from");
        corpus.write("train/pos/no.txt", "Good.\r\nVery.\r\n");
        corpus.write("train/neg/a#1.txt", "Bad.");
        corpus.write("train/neg/b.txt", " \n");
        corpus.write("test/neg/c.txt", "Worse.");
        const Dataset dataset = corpus.open();
        QCOMPARE(examplesOf(dataset), "Worse.>neg|Bad.>neg|Good.\nVery.>pos");
        QCOMPARE(splitsOf(dataset), "test=1 train=2");
        QCOMPARE(itemsOf(dataset, "empty_input"), "train/neg/b.txt#1");
        QCOMPARE(corpus.open({{"exclude", "train/neg/a#1.txt"}}).entries.size(), 2U);
    }

    void aFileOfLinesMayBeOneClass()
    {
        const Corpus corpus;
        const auto source = [&](const char* label, const char* text) {
            return Json{{"path", corpus.write(std::string(label) + ".txt", text).string()}, {"label", label}};
        };
        const Json data = Json::array({source("pos", "Good, yes.\n\nFine.\n"), source("neg", "Bad.\nNo.\n")});
        QCOMPARE(examplesOf(corpus.open({{"data", data}})), "Good, yes.>pos|Bad.>neg|Fine.>pos|No.>neg");
    }

    void readsSmsSpam()
    {
        REQUIRE_REAL_DATA(folder, "sms-spam");
        for (const auto& data : {folder, folder / "SMSSpamCollection"}) {
            const Dataset dataset = Corpus().open({{"data", data.string()}});
            QCOMPARE(partsOf(dataset), "text-classification column2>column1");
            QCOMPARE(dataset.entries.size(), 5'574U);
            QCOMPARE(std::ranges::count(dataset.entries, 1, &Entry::label), 747);
            QCOMPARE(dataset.problems.size(), 2U);
            QVERIFY(dataset.textsOf(588).input.starts_with('"'));
        }
        const Options numbers{{"data", folder.string()}, {"input_column", "2"}, {"label_column", "1"}};
        QCOMPARE(joined(Corpus().open(numbers).classes), "ham spam");
    }

    void readsPubMedQa()
    {
        REQUIRE_REAL_DATA(file, "pubmedqa/ori_pqal.json");
        EXPECT_ERROR(BadInput, "QUESTION, CONTEXTS", requireTrainable(Corpus().open({{"data", file.string()}})));
        const Dataset dataset = Corpus().open({{"data", file.string()},
                                               {"input_column", "QUESTION,CONTEXTS"},
                                               {"label_column", "final_decision"},
                                               {"classes", "yes,no"}});
        QCOMPARE(partsOf(dataset), "text-classification QUESTION,CONTEXTS>final_decision");
        QCOMPARE(splitsOf(dataset), "train=712 validation=178");
        QCOMPARE(problemsOf(dataset), "");
        const QString input = QString::fromStdString(dataset.textsOf(0).input);
        QVERIFY(input.contains("death? Programmed") && input.contains("animals; however") &&
                input.contains("plants. The"));
    }
};

HEADROOM_TEST(TextTablesTest)

} // namespace headroom

#include "TextTablesTest.moc"
