#include "tests/support/ExpectError.h"
#include "tests/support/FileContent.h"
#include "tests/support/Suite.h"
#include "tests/unit/data/TextExamples.h"

namespace headroom {

using namespace test;

class AlignedFilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void knowsTheUsualSuffixes_data()
    {
        QTest::addColumn<QString>("input");
        QTest::addColumn<QString>("target");
        QTest::newRow("languages") << "a.en" << "a.de";
        QTest::newRow("as text") << "a.eng.txt" << "a.deu.txt";
        QTest::newRow("by name alone") << "en.txt" << "de.txt";
        QTest::newRow("with scripts") << "a.eng_Latn" << "a.deu_Latn";
        QTest::newRow("src") << "a.src" << "a.tgt";
        QTest::newRow("source") << "a.source" << "a.target";
    }

    void knowsTheUsualSuffixes()
    {
        QFETCH(const QString, input);
        QFETCH(const QString, target);
        const Corpus corpus;
        corpus.write(input.toStdString(), "yes\nyes\nno\nno\n");
        const std::string file = corpus.write(target.toStdString(), "ja\nja\nnein\nnein").string();
        for (const Dataset& dataset : {corpus.open(), corpus.open({{"data", file}})}) {
            QCOMPARE(dataset.task, TaskKind::TextToText);
            QCOMPARE(examplesOf(dataset), "yes>ja|yes>ja|no>nein|no>nein");
            QCOMPARE(dataset.inputLanguage.empty(), input.contains(".s"));
        }
    }

    void anySuffixMayBeNamed()
    {
        const Corpus corpus;
        corpus.write("train.hard", "We utilise it.\nIt commenced.\n");
        corpus.write("train.easy", "We use it.\nIt began.\n");
        const Dataset dataset = corpus.open({{"input_column", "hard"}, {"label_column", ".easy"}});
        QCOMPARE(examplesOf(dataset), "We utilise it.>We use it.|It commenced.>It began.");
    }

    void editsHoldInBothDirections()
    {
        for (const auto& [one, other] : {std::pair("en", "de"), std::pair("de", "fr"), std::pair("src", "tgt")}) {
            const Corpus corpus;
            corpus.write(fmt::format("a.{}", one), "one\ntwo\n");
            corpus.write(fmt::format("a.{}", other), "uno\ndos\n");
            const Options edits{{"exclude", corpus.open().entries.front().id}};
            QCOMPARE(examplesOf(corpus.open(edits)), "two>dos");
            QCOMPARE(examplesOf(corpus.open(edits.overriddenBy({{"input_column", other}}))), "dos>two");
        }
    }

    void linesStayInStep()
    {
        const Corpus corpus;
        corpus.write("a.en", "\xEF\xBB\xBFone\r\n\r\nthree\tand\r\nfour\r\nfive\rmore\r\n\"six\r\n");
        corpus.write("a.de", "eins\nzwei\ndrei\n\nf\u00fcnf\u2028mehr\nsechs");
        const Dataset dataset = corpus.open();
        QCOMPARE(examplesOf(dataset), "one>eins|three\tand>drei|five more>f\u00fcnf\u2028mehr|\"six>sechs");
        QCOMPARE(itemsOf(dataset, "empty_input"), "a.en#2");
        QCOMPARE(itemsOf(dataset, "empty_target"), "a.en#4");

        corpus.write("a.de", "eins\nzwei\n");
        EXPECT_ERROR(BadInput, "a.en has 6 lines and a.de has 2", corpus.open());
    }

    void readsMulti30k()
    {
        REQUIRE_REAL_DATA(folder, "multi30k");
        const Dataset dataset = Corpus().open({{"data", folder.string()}});
        QCOMPARE(partsOf(dataset), "text2text en>de");
        QCOMPARE(splitsOf(dataset), "train=8000 validation=1014");
        QCOMPARE(itemsOf(dataset, "direction_guessed"), "en");
        QVERIFY2(dataset.problems.size() <= 3, qPrintable(problemsOf(dataset)));
        QCOMPARE(dataset.entries.at(7'365).id, "train.en#7366");
        QVERIFY(dataset.textsOf(7'365).target.find('\t') != std::string::npos);
        QVERIFY(contentOf(folder / "val.de").ends_with('\n' + dataset.textsOf(9'013).target + '\n'));

        const Options fewer{{"data", folder.string()}, {"max_train_samples", 100}, {"max_eval_samples", 10}};
        QCOMPARE(splitsOf(Corpus().open(fewer)), "train=100 unused=8904 validation=10");
        QCOMPARE(Corpus().open({{"data", folder.string()}}, DataUse::Evaluation).rowsOf(Split::Validation).size(),
                 1'014U);
        QCOMPARE(splitsOf(Corpus().open({{"data", folder.string()}, {"take", 50}})), "train=50 validation=50");
    }

    void choosesAmongTatoebasPairs()
    {
        REQUIRE_REAL_DATA(folder, "tatoeba");
        const auto open = [&](const Options& options) {
            return Corpus().open(Options{{"data", folder.string()}}.overriddenBy(options));
        };
        EXPECT_ERROR(BadInput, "ben, deu, eng, hin and tam. Choose", requireTrainable(open({})));
        for (const Options& options :
             {Options{{"input_column", "eng"}, {"label_column", "hin"}}, Options{{"label_column", "hi"}},
              Options{{"subset", "hin-eng"}}, Options{{"source_lang", "eng_Latn"}, {"target_lang", "hin_Deva"}},
              Options{{"data", (folder / "tatoeba.hin-eng.hin").string()}}}) {
            const Dataset dataset = open(options);
            QCOMPARE(partsOf(dataset), "text2text eng>hin");
            QCOMPARE(dataset.targetLanguage, "hin");
            QCOMPARE(dataset.entries.size(), 1'000U);
            QCOMPARE(dataset.entries.back().id, "tatoeba.hin-eng.eng#1000");
            requireTrainable(dataset);
        }
        QCOMPARE(partsOf(open({{"input_column", "tam"}})), "text2text tam>eng");
        EXPECT_ERROR(BadInput, "pair tam with hin", open({{"input_column", "tam"}, {"label_column", "hin"}}));
        EXPECT_ERROR(BadInput, "only tatoeba.ben-eng, ", open({{"subset", "fra"}}));
    }

    void aNameThatEndsInAFullStopIsNoSide()
    {
        const Corpus corpus;
        corpus.write("a.", "");
        corpus.write("a.notes", "");
        corpus.write("b.en", "yes\nno\n");
        corpus.write("b.de", "ja\nnein\n");
        QCOMPARE(corpus.open().columns, (std::vector<std::string>{"de", "en"}));
    }
};

HEADROOM_TEST(AlignedFilesTest)

} // namespace headroom

#include "AlignedFilesTest.moc"
