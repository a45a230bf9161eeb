#include "tests/support/Suite.h"
#include "tests/ui/ResultsDesk.h"
#include "tests/ui/TaskScripts.h"
#include "ui/itemmodels/OutputModel.h"
#include "ui/itemmodels/ScoreRoles.h"
#include "ui/widgets/KeyFigure.h"

#include <QAbstractItemModelTester>
#include <QScrollBar>
#include <QTableView>
#include <QTextEdit>

#include <fstream>

namespace headroom::test {
namespace {

struct Desk : ResultsDesk {
    [[nodiscard]] bool open(const Script& script, std::int64_t steps = ScriptedRun::TotalSteps)
    {
        ScriptedRun(run, script).trainTo(steps).end(RunStatus::Finished);
        feed.open(run);
        return waitFor([this] { return isUsable(page, "outputs") && model().textsAt(0) != nullptr; });
    }

    QTableView& table() const { return child<QTableView>(page, "outputs"); }
    const OutputModel& model() const { return *page.findChild<OutputModel*>(); }
    QString cell(int row, int column) const { return model().index(row, column).data().toString(); }
    QString detail() const { return child<QTextEdit>(page, "outputDetail").toPlainText(); }

    /// Waits until the first row's input starts so.
    [[nodiscard]] bool startsWith(const QString& input) const
    {
        return waitFor([&] { return cell(0, OutputModel::InputColumn).startsWith(input); });
    }
};

} // namespace

/// The Results page, for models that write text.
class OutputsPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void marksTheDifferences_data()
    {
        QTest::addColumn<QString>("reference");
        QTest::addColumn<QString>("output");
        QTest::addColumn<bool>("normalized");
        QTest::addColumn<QString>("marked");
        QTest::newRow("edits") << "a b c d e" << "a x c e f g" << false << "b|d / x|f g";
        QTest::newRow("as written") << "YES it is" << "Yes it is." << false << "YES|is / Yes|is.";
        QTest::newRow("normalized") << "YES IT IS" << "Yes - it is." << true << " / ";
        QTest::newRow("hyphen") << "WELL KNOWN ROAD" << "well-known road" << true << " / ";
        QTest::newRow("half a word") << "WELL WORN ROAD" << "well-known road" << true << "WORN / well-known";
        QTest::newRow("both halves") << "A ROAD" << "a well-known road" << true << " / well-known";
        QTest::newRow("no spaces") << "我喜欢绿茶。" << "我喜欢红茶" << true << "绿 / 红";
        QTest::newRow("vowel signs") << "नदी ठंडी है" << "नदी ठंडा है" << true << "ठंडी / ठंडा";
        QTest::newRow("beyond 16 bits") << "😀 a\tb" << "😀\na c" << false << "b / c";
        QTest::newRow("nothing written") << "a b" << "" << false << "a b / ";
    }

    void marksTheDifferences()
    {
        QFETCH(const QString, reference);
        QFETCH(const QString, output);
        QFETCH(const bool, normalized);
        MarkedText expected{.text = reference};
        MarkedText written{.text = output};
        markDifferences(expected, written, normalized);
        QTEST(QString(expected.markedParts().join('|') + " / " + written.markedParts().join('|')), "marked");
    }

    void translationsComeWorstFirst()
    {
        Desk desk;
        const QAbstractItemModelTester tester(desk.table().model());
        QVERIFY(desk.open(translationScript()));
        QVERIFY(desk.says("step-80 · 1 of 8 exact · 1 cut off"));
        QVERIFY(desk.says("8 validation pairs"));
        QCOMPARE(child<KeyFigure>(desk.page, "bleu").value(), "37.5");
        QTRY_VERIFY(child<KeyFigure>(desk.page, "chrf").note().contains(u'–'));
        QCOMPARE(child<KeyFigure>(desk.page, "hit_limit").value(), "1");
        QVERIFY(!isUsable(desk.page, "accuracy") && !isUsable(desk.page, "wer"));
        QCOMPARE(titlesIn(child<QTableView>(desk.page, "checkpoints"), 2), QStringList({"59.5", "59.0", "59.0"}));

        QCOMPARE(desk.cell(0, OutputModel::InputColumn), "The kettle is whistling.");
        QCOMPARE(desk.model().index(0, OutputModel::ScoreColumn).data(BadgeRole), "cut off");
        QCOMPARE(desk.cell(7, OutputModel::ScoreColumn), "100.0");
        QVERIFY(desk.detail().contains("Der Kessel pfeift."));
        clickRow(desk.table(), 3);
        QVERIFY(desk.detail().contains(desk.cell(3, OutputModel::OutputColumn)));
        desk.saveScreenshots("results-pairs");

        pick(child<QComboBox>(desk.page, "outputOrder"), "Best first");
        QVERIFY(desk.startsWith("The ferry"));
        pick(child<QComboBox>(desk.page, "outputOrder"), "As in the data");
        QVERIFY(desk.startsWith("Two owls"));
        QCOMPARE(desk.model().index(0, OutputModel::ReferenceColumn).data(Qt::AccessibleDescriptionRole),
                 "Missed: sitzen | alten");
    }

    void searchFindsAnyTextAndMarkupStaysText()
    {
        Desk desk;
        QVERIFY(desk.open(translationScript()));
        QVERIFY(enter(desk.page, "outputSearch", "<B>Y"));
        QVERIFY(desk.startsWith("Write"));
        QCOMPARE(desk.model().rowCount(), 1);
        QVERIFY(desk.says("1 match"));
        QVERIFY(desk.detail().contains("Schreib <b>x</b> hierher."));

        QVERIFY(enter(desk.page, "outputSearch", "zebra"));
        QVERIFY(waitFor([&] { return desk.says("Nothing matches"); }));
        saveScreenshot(desk.page, "results-no-match");
        QVERIFY(enter(desk.page, "outputSearch", ""));
        QVERIFY(desk.startsWith("The kettle"));
        QVERIFY(isUsable(desk.page, "outputs"));
    }

    void transcriptsIgnoreCaseAndPunctuation()
    {
        Desk desk;
        QVERIFY(desk.open(transcriptionScript()));
        QVERIFY(desk.says("2 of 5 exact") && desk.says("Case and punctuation do not count"));
        QCOMPARE(titlesIn(desk.table(), OutputModel::ScoreColumn),
                 QStringList({"200.0%", "50.0%", "25.0%", "0.0%", "0.0%"}));
        QCOMPARE(desk.cell(1, OutputModel::InputColumn), "val/ana/door.wav");
        QCOMPARE(desk.model().textsAt(1)->back().markedParts(), QStringList({"a", "please."}));
        QCOMPARE(child<KeyFigure>(desk.page, "wer").value(), "10.0%");
        clickRow(desk.table(), 1);
        desk.saveScreenshots("results-speech");

        QVERIFY(click(desk.page, "export"));
        QVERIFY(desk.says("and its tokenizer") && desk.says("To transcribe a clip: headroom predict"));
        saveScreenshot(child(desk.page, "exportDialog"), "export-speech");
    }

    void rowsAreAsTallAsTheirTextsNeed_data()
    {
        QTest::addColumn<int>("words");
        QTest::addColumn<bool>("cutOff");
        QTest::addColumn<int>("lines");
        QTest::newRow("short") << 1 << false << 1;
        QTest::newRow("with a badge") << 1 << true << 2;
        QTest::newRow("long") << 200 << false << 3;
    }

    void rowsAreAsTallAsTheirTextsNeed()
    {
        QFETCH(const int, words);
        QFETCH(const bool, cutOff);
        QFETCH(const int, lines);
        Script script{.task = TaskKind::TextToText};
        script.outputs = {{.row = 0, .input = "a house", .reference = "ein Haus", .output = "ein Haus"},
                          {.row = 1,
                           .input = "a dog",
                           .reference = "ein Hund",
                           .output = QString("ein ").repeated(words).toStdString(),
                           .hitLimit = cutOff}};
        script.outputs.resize(8, script.outputs.front()); // in view together only if they are short
        Desk desk;
        QVERIFY(desk.open(script, 10));
        QTRY_COMPARE(desk.table().rowHeight(0), 14 + (18 * lines));
        QTRY_COMPARE(desk.table().verticalScrollBar()->maximum(),
                     std::max((8 * desk.table().rowHeight(0)) - desk.table().viewport()->height(), 0));
    }

    void aLongListHoldsOnlyTheTextsAroundThoseInView()
    {
        constexpr int Count = 100'000;
        Script script{.task = TaskKind::TextToText};
        for (int row = 0; row < Count; ++row) {
            script.outputs.push_back(
                {.row = row, .input = std::to_string(row), .reference = "ein Haus", .output = "ein Hund"});
        }
        Desk desk;
        QVERIFY(desk.open(script, 10));
        QCOMPARE(desk.model().rowCount(), Count);
        QVERIFY(desk.model().textsAt(200) == nullptr);
        QTest::keyClick(&desk.table(), Qt::Key_End, Qt::ControlModifier);
        QVERIFY(waitFor([&] { return desk.detail().contains("99999"); }));
        QVERIFY(desk.model().textsAt(0) == nullptr);
    }

    void damagedOutputsAreExplainedAndTheModelStillExports()
    {
        Desk desk;
        QVERIFY(desk.open(translationScript()));
        std::ofstream(RunFolder(desk.run).checkpointFolder(100) / TrainingStateFolder / PredictionsFile, std::ios::app)
            << "{}\n";
        clickRow(child<QTableView>(desk.page, "checkpoints"), 1);
        QVERIFY(waitFor([&] { return desk.says("are damaged"); }));
        QVERIFY(!isUsable(desk.page, "outputs") && isUsable(desk.page, "export"));
    }
};

HEADROOM_TEST(OutputsPageTest)

} // namespace headroom::test

#include "OutputsPageTest.moc"
