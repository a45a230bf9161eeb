#include "system/Memory.h"
#include "tests/support/ExpectError.h"
#include "tests/support/FileContent.h"
#include "tests/support/Sanitized.h"
#include "tests/support/Suite.h"
#include "tests/unit/data/TextExamples.h"

#include <atomic>
#include <set>
#include <thread>

namespace headroom {

using namespace test;

class TextIndexTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aHoldoutKeepsRepeatsAndGroupsTogether()
    {
        const Corpus corpus;
        const std::string rows = numberedLines("word {0},Wort {0},", 100);
        corpus.write("t.csv", "en,de,group\n" + rows + rows + numberedLines("more {0},mehr {0},g{1}", 10));
        const Dataset dataset = corpus.open();
        std::map<std::string, std::set<Split>> sides;
        for (std::int64_t row = 0; row < std::ssize(dataset.entries); ++row) {
            const Entry& entry = dataset.entries[row];
            sides[entry.group.empty() ? dataset.textsOf(row).input : entry.group].insert(entry.split);
        }
        QCOMPARE(sides.size(), 102U);
        QVERIFY(std::ranges::all_of(sides, [](const auto& each) { return each.second.size() == 1; }));
        QVERIFY(std::abs(std::ssize(dataset.rowsOf(Split::Validation)) - 42) <= 1);
        QCOMPARE(dataset.problemCount("repeated_text"), 1);
        QCOMPARE(dataset.problemCount("text_in_both_splits"), 0);
    }

    void repeatsInTheUsersSplitMakeFewProblems()
    {
        const Corpus corpus;
        corpus.write("train.csv", "text,label\n" + numberedLines("row {0},c{1}", 500) + "row 0,c1\n");
        corpus.write("test.csv", "text,label\n" + numberedLines("row {0},c{1}", 300));
        const Dataset dataset = corpus.open();
        QCOMPARE(dataset.problems.size(), 3U);
        QVERIFY(problemsOf(dataset).contains("300 texts held out is also trained on"));
        QVERIFY(problemsOf(dataset).contains("test.csv#2, train.csv#2 and train.csv#502 are the same text, but their "
                                             "labels differ: c0 and c1"));
        QVERIFY(!problemsOf(dataset).contains("clip"));
    }

    void holdsOutAFoldOrOtherData()
    {
        const Corpus corpus;
        const std::string data =
            corpus.write("a/t.csv", "en,de,fold\n" + numberedLines("one {0},eins,{1}", 4)).string();
        QCOMPARE(idsOf(corpus.open({{"data", data}, {"eval_fold", "0"}}), Split::Validation), "t.csv#2 t.csv#4");
        EXPECT_ERROR(BadInput, "No pair is left",
                     requireTrainable(corpus.open({{"data", data}, {"eval_fold", "0,1"}})));

        corpus.write("b/x.de", "zwei\n");
        corpus.write("b/x.en", "two\n");
        const Dataset dataset = corpus.open({{"data", data}, {"eval_data", (corpus / "b").string()}});
        QCOMPARE(idsOf(dataset, Split::Validation), "../b/x.en#1");
        QCOMPARE(dataset.textsOf(4), (Texts{.input = "two", .target = "zwei"}));
        QCOMPARE(dataset.problemCount("direction_guessed"), 1);
    }

    void joinsSourcesThatNameTheirColumnsDifferently()
    {
        const Corpus corpus;
        const Json first = corpus.write("a.csv", "en,de\none,eins\n").string();
        const Json second{{"path", corpus.write("b.csv", "eng,fra,n\ntwo,deux,2\n").string()}, {"label_column", "fra"}};
        const Dataset dataset = corpus.open({{"data", Json::array({first, second})}});
        QCOMPARE(examplesOf(dataset), "one>eins|two>deux");
        QCOMPARE(dataset.inputLanguage + '>' + dataset.targetLanguage, "en>");
        const Json third = corpus.write("c.csv", "text\nthree\n").string();
        EXPECT_ERROR(BadInput, "No outputs were found in", corpus.open({{"data", Json::array({first, third})}}));
    }

    void editsNameLines()
    {
        const Corpus corpus;
        corpus.write("t.csv", "text,label\none,a\n\ntwo,b\nthree,b\n");
        const Options edits{{"exclude", "t.csv#4,t.csv#9"}, {"relabel", "t.csv#5=c"}};
        for (const TaskKind task : {TaskKind::TextClassification, TaskKind::TextToText}) {
            const Dataset dataset = corpus.open(withTask(edits, task));
            QCOMPARE(examplesOf(dataset), "one>a|three>c");
            QCOMPARE(itemsOf(dataset, "stale_edit"), "t.csv#9");
        }
    }

    void threadsShareTheTexts()
    {
        constexpr int Count = 20'000;
        const Corpus corpus;
        corpus.write("a.en", numberedLines("the dog {0}", Count));
        corpus.write("a.de", numberedLines("der Hund {0}", Count));
        const Dataset dataset = corpus.open();
        std::atomic<int> right = 0;
        const auto readAll = [&] {
            for (int row = 0; row < Count; ++row) {
                right += dataset.textsOf(row).target == fmt::format("der Hund {}", row) ? 1 : 0;
            }
        };
        {
            const std::jthread other(readAll);
            readAll();
        }
        QCOMPARE(right.load(), 2 * Count);
    }

    void textsDoNotStayInMemory()
    {
        constexpr std::int64_t Rows = 2'000;
        constexpr std::int64_t RowBytes = 20'000;
        const Corpus corpus;
        corpus.write("t.csv", "text,label\n" + numberedLines("{0} " + std::string(RowBytes, 'x') + ",{1}", Rows));
        releaseFreeMemory();
        const std::int64_t before = residentBytes();
        const Dataset dataset = corpus.open();
        const std::int64_t growth = residentBytes() - before;
        QCOMPARE(dataset.textsOf(Rows - 1).input, "1999 " + std::string(RowBytes, 'x'));
        REQUIRE_TRUE_RESIDENT_SET();
        QCOMPARE_LT(growth, Rows * RowBytes / 8);
    }

    void aRunResumesWithoutItsSource()
    {
        const ScratchFolder run;
        const std::filesystem::path index = run / "index.jsonl";
        {
            const Corpus corpus;
            corpus.write("train.csv", "en,de\none,eins\n");
            corpus.write("val.csv", "en,de\ntwo,zwei\n");
            corpus.write("test.csv", "en,de\nthree,drei\n");
            freezeIndex(corpus.open(), index);
        }
        const Dataset thawed = thawIndex(index, {{"data", "/gone"}});
        QCOMPARE(partsOf(thawed), "text2text en>de");
        QCOMPARE(examplesOf(thawed), ">|one>eins|two>zwei");
        QCOMPARE(thawed.profile().texts->items.size(), 2U);
        QCOMPARE(thawed.profile().texts->items.back().bytes, 7);
        QCOMPARE(thawed.targetLanguage, "de");
        requireTrainable(thawed);

        run.write("index.texts", "short");
        EXPECT_ERROR(BadInput, "index.texts is damaged", thawIndex(index, {}));
    }

    void aRunKeepsItsTranscripts()
    {
        const Corpus corpus{"a.wav"};
        corpus.write("a.txt", "Good day.");
        const ScratchFolder run;
        freezeIndex(corpus.open(), run / "index.jsonl");
        corpus.write("a.txt", "Changed.");
        const Dataset thawed = thawIndex(run / "index.jsonl", {});
        QCOMPARE(thawed.task, TaskKind::SpeechRecognition);
        QCOMPARE(examplesOf(thawed), ">Good day.");
        QVERIFY(std::holds_alternative<Waveform>(thawed.read(0, {}).input));
    }

    void anIndexOfSoundIsStoredAsItAlwaysWas()
    {
        const Corpus corpus{"5.wav"};
        const std::string stored =
            QString("{'format_version':1,'title':'t','source':'%1','root':'%1','layout':'table','split_method':'by "
                    "fold','synthetic':false,'input_column':'file','label_column':'label','group_column':'',"
                    "'fold_column':'fold','name_pattern':'','eval_fold':['5'],'classes':['cat','dog'],"
                    "'multi_label':true,'background_label':'cat','sources':['t'],'shards':[],'entries':1}\n"
                    "{'id':'5.wav#8','block':0,'label':0,'use':'validation','split':'test','group':'g','fold':'5',"
                    "'sample_rate':16000,'channels':1,'frames':80,'portion':'window','start':8,'other_labels':[1]}\n")
                .replace('\'', '"')
                .arg(corpus.path().c_str())
                .toStdString();
        const Dataset thawed = thawIndex(corpus.write("old.jsonl", stored), {});
        QCOMPARE(thawed.task, TaskKind::AudioClassification);
        QVERIFY(!thawed.texts);
        freezeIndex(thawed, corpus / "new.jsonl");
        QCOMPARE(contentOf(corpus / "new.jsonl"), stored);
        QVERIFY(!std::filesystem::exists(corpus / "new.texts"));
    }

    void inputsToPredictForKeepTheirOrder()
    {
        const Corpus corpus{"a.wav"};
        corpus.write("more/10.txt", "five\n");
        corpus.write("more/9.txt", "four");
        corpus.write("blank.txt", "\n");
        const PredictionInputs inputs{.paths = {corpus.write("lines", "two,\t\"2\r\n\r\nthree\r\n"), corpus / "a.wav",
                                                corpus / "absent.txt", corpus / "blank.txt", corpus / "more"},
                                      .texts = {"one\n1", " "}};
        const Dataset dataset = openTextInputs(inputs, TaskKind::TextToText, {});
        QCOMPARE(examplesOf(dataset), "one\n1>|two,\t\"2>|three>|four>|five>");
        QCOMPARE(dataset.rowsOf(Split::Validation).size(), 5U);
        QCOMPARE(dataset.entries.at(2).id, (corpus / "lines#3").string());
        QCOMPARE(itemsOf(dataset, "unreadable").remove(corpus.path().c_str()),
                 "--text#2 /a.wav /absent.txt /blank.txt");
    }
};

HEADROOM_TEST(TextIndexTest)

} // namespace headroom

#include "TextIndexTest.moc"
