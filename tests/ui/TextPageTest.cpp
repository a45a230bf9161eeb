#include "tests/support/Paths.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"
#include "tests/ui/CountingEngine.h"
#include "tests/ui/DataDesk.h"
#include "ui/state/Strings.h"
#include "ui/widgets/PageHeader.h"

namespace headroom::test {
namespace {

constexpr std::string_view Messages = "topic\tmessage\tsender\tchannel\n"
                                      "birds\tthe brown river waits\tann\tpost\n"
                                      "birds\t<b>the garden</b> &amp; a train\tbo\tpost\n"
                                      "work\tचिड़िया गा रही है\tcy\tmail\n"
                                      "work\tالطيور تغني في الحديقة.\tdi\tmail\n"
                                      "birds\tthe chorus over the river and the garden today\ted\tpost\n"
                                      "work\tcall\tflo\tmail\n";

/// The pieces of a pane that are written in this way, with a space between them.
QString writtenIn(const QTextEdit& pane, const std::function<bool(const QTextCharFormat&)>& test)
{
    QStringList pieces;
    for (const QTextLayout::FormatRange& range : pane.document()->begin().textFormats()) {
        if (test(range.format)) {
            pieces << pane.toPlainText().mid(range.start, range.length);
        }
    }
    return pieces.join(u' ').remove(u'\u2060');
}

} // namespace

/// Texts, pairs and transcripts on the Data page.
class TextPageTest : public QObject, DataDesk {
    Q_OBJECT

    void openWith(const Options& options)
    {
        m_draft->setOptions(options);
        QVERIFY(waitFor([&] { return m_draft->dataState() != Draft::DataState::Loading; }));
        QVERIFY2(isReady(), qPrintable(m_draft->dataError()));
        QTRY_VERIFY(isSettled() && !rows().contains(QString()));
    }

    void openMessages(Options options = {})
    {
        options.set("data", m_folder->write("messages.tsv", Messages).string());
        options.set("input_column", "message");
        options.set("label_column", "topic");
        openWith(options);
    }

    void openPairs()
    {
        m_folder->write("train.en", "the river\na brown chorus today\nthe garden waits\n");
        m_folder->write("train.de", "der Fluss\nEin brauner Chor\nder Garten wartet\n");
        openWith({{"data", m_folder->path().string()}, {"input_column", "en"}, {"label_column", "de"}});
    }

    QTextEdit& pane(const QString& name) const { return child<QTextEdit>(*m_page, name); }
    QString written(const QString& name) const { return pane(name).toPlainText().trimmed(); }
    QString spoken(const QString& name) const { return child(*m_page, name).accessibleName(); }
    QString facts() const { return child<PageHeader>(*m_page, "dataHeader").subtitle(); }

    std::unique_ptr<CountingEngine> m_engine;
    std::unique_ptr<ScratchFolder> m_folder;

private Q_SLOTS:
    void init()
    {
        m_engine = std::make_unique<CountingEngine>();
        m_folder = std::make_unique<ScratchFolder>();
        showPage(*m_engine);
    }

    void cleanup() { closePage(); }

    void textsAreListedWithNothingOfSound()
    {
        openMessages();
        QCOMPARE(rows().front(), "the brown river waits");
        QCOMPARE(rows(1).mid(1, 2), (QStringList{"birds", "work"}));
        QVERIFY2(facts().startsWith("6 texts · 2 classes · /"), qPrintable(facts()));
        QCOMPARE(child<QLineEdit>(*m_page, "clipSearch").placeholderText(), "Search 6 texts");
        QVERIFY(isUsable(*m_page, "classList"));
        for (const char* name : {"clipGrid", "showGrid", "showCharts", "clipPlot", "nextClip", "checkSounds",
                                 "switchNameForm", "severalLabels", "swapColumns", "targetText", "targetTokens"}) {
            QVERIFY2(!child(*m_page, name).isVisible(), name);
        }
        for (const QLabel* label : m_page->findChildren<QLabel*>()) {
            QVERIFY2(!label->isVisible() || !label->text().contains(QRegularExpression("clip|sound|kHz")),
                     qPrintable(label->text()));
        }
        QCOMPARE(m_page->size(), SmallestPage);
    }

    void textsAreSearchedAndSorted()
    {
        openMessages();
        QVERIFY(enter(*m_page, "clipSearch", "GARDEN river"));
        QTRY_COMPARE(rows(), QStringList{"the chorus over the river and the garden today"});
        QVERIFY(enter(*m_page, "clipSearch", "train")); // the word, and not the split
        QTRY_COMPARE(rows(), QStringList{"<b>the garden</b> &amp; a train"});
        child<QLineEdit>(*m_page, "clipSearch").setText("चि\u095Cिया"); // its letter in one piece, not two
        QTRY_COMPARE(rows(1), QStringList{"work"});
        QVERIFY(enter(*m_page, "clipSearch", "messages"));
        QTRY_VERIFY(isUsable(*m_page, "noMatch"));

        QVERIFY(enter(*m_page, "clipSearch", ""));
        pick(choice("clipSort"), "Sort: Length");
        QTRY_COMPARE(rows(3), (QStringList{"4", "17", "21", "23", "31", "46"})); // characters, not bytes
    }

    void aTextIsShownAsItIsWritten()
    {
        openMessages();
        clickRow(view("clipTable"), 1);
        QTRY_COMPARE(written("inputText"), "<b>the garden</b> &amp; a train");
        const QString tip = view("clipTable").currentIndex().data(Qt::ToolTipRole).toString();
        QVERIFY(QTextDocumentFragment::fromHtml(tip).toPlainText().startsWith("<b>the garden</b> &amp; a train"));

        clickRow(view("clipTable"), 3);
        QTRY_COMPARE(written("inputText"), "الطيور تغني في الحديقة.");
        QVERIFY(pane("inputText").cursorRect().left() > pane("inputText").width() / 2);
        saveScreenshot(*m_page, "text-right-to-left");

        // A change of options that leaves the text alone leaves the selection too.
        QTest::keyClick(&pane("inputText"), Qt::Key_A, Qt::ControlModifier);
        m_draft->setOption("max_length", 4);
        QTRY_VERIFY(text("inputLoss").contains("cut"));
        QCOMPARE(pane("inputText").textCursor().selectedText(), "الطيور تغني في الحديقة.");
        QVERIFY(click(*m_page, "showModelInput"));
        saveScreenshot(*m_page, "text-right-to-left-tokens");
    }

    void tokensShowWhatIsCut()
    {
        openMessages({{"max_length", 7}});
        clickRow(view("clipTable"), 4);
        QTRY_COMPARE(text("inputSize"), "11 tokens · 46 characters");
        QCOMPARE(text("inputLoss"), "4 cut");
        QVERIFY(click(*m_page, "showModelInput"));
        QCOMPARE(written("inputText"), "[CLS] the chorus over the river and the garden today [SEP]");
        QCOMPARE(writtenIn(pane("inputText"), &QTextCharFormat::fontStrikeOut), "and the garden today");
        QCOMPARE(spoken("inputTokens").section("; ", 1), "50% cut at a limit of 7");
        saveScreenshot(*m_page, "text-tokens");

        m_draft->setOption("max_length", 100);
        QTRY_COMPARE(writtenIn(pane("inputText"), &QTextCharFormat::fontStrikeOut), "");
        QCOMPARE(spoken("inputTokens").section("; ", 1), "none cut at a limit of 100");
    }

    void theCountSaysWhereItStands()
    {
        m_engine->stalls = true;
        openMessages();
        QVERIFY(isUsable(*m_page, "tokensProgress"));
        QVERIFY(!isUsable(*m_page, "showModelInput"));
        QTRY_COMPARE(text("inputSize"), "21 characters");
        saveScreenshot(*m_page, "text-counting");

        m_engine->standsIn = true;
        m_engine->stalls = false;
        QTRY_VERIFY(isUsable(*m_page, "inputTokens"));
        QVERIFY(isUsable(*m_page, "standInNote"));
        saveScreenshot(*m_page, "text-stand-in");

        m_draft->setOption("model", "refused");
        QTRY_COMPARE(text("tokensMessage"), "There is no model named refused.");
        QVERIFY(isUsable(*m_page, "tokensMessage") && !isUsable(*m_page, "tokensProgress"));
        QVERIFY(!isUsable(*m_page, "standInNote"));
        saveScreenshot(*m_page, "text-refused");
    }

    void columnsAreChosenByClicks()
    {
        openMessages();
        pick(choice("labelColumn"), "channel");
        QTRY_COMPARE(titlesIn(view("classList")), (QStringList{"All classes", "mail", "post"}));
        pick(choice("inputColumn"), "sender");
        QTRY_COMPARE(rows().front(), "ann");
        QCOMPARE(titlesIn(view("layoutPreview")).front(), "ann");
        QTRY_COMPARE(written("inputText"), "ann");

        pick(choice("inputColumn"), "Several columns…");
        QCOMPARE(titlesIn(view("inputList")).mid(0, 3), (QStringList{"sender", "topic", "message"}));
        view("inputList").setCurrentIndex(view("inputList").model()->index(2, 0));
        QTest::keyClick(&view("inputList"), Qt::Key_Space);
        QApplication::activePopupWidget()->close();
        QTRY_COMPARE(rows().front(), "ann the brown river waits");
        QCOMPARE(m_draft->options().text("input_column"), "sender,message");
        QCOMPARE(choice("inputColumn").currentText(), "sender + message");
    }

    void theTaskIsChosenByAClick()
    {
        openMessages();
        QCOMPARE(choice("task").currentText(), "Text classification");
        pick(choice("task"), "Text to text");
        QTRY_VERIFY(facts().startsWith("6 pairs"));
        QVERIFY(!isUsable(*m_page, "classList"));
        QTRY_COMPARE(written("targetText"), "birds");

        pick(choice("task"), "Speech recognition");
        QTRY_VERIFY(isUsable(*m_page, "dataBanner") && m_draft->dataState() == Draft::DataState::Failed);
        QVERIFY(click(child(*m_page, "dataBanner"), "bannerAction"));
        QCOMPARE(choice("task").currentText(), "Text to text");

        open("demo"); // with no task left over
        QCOMPARE(choice("task").currentText(), "Audio classification");
        QVERIFY(isUsable(*m_page, "clipGrid") && !isUsable(*m_page, "tokens") && !isUsable(*m_page, "inputColumn"));
    }

    void aPairChangesDirection()
    {
        openPairs();
        QVERIFY2(facts().startsWith("3 pairs · en → de"), qPrintable(facts()));
        QCOMPARE(rows(1).front(), "der Fluss");
        QVERIFY(!isUsable(*m_page, "relabelClips"));
        QVERIFY(clickWhenUsable(*m_page, "showModelInput"));
        const auto isAdded = [](const QTextCharFormat& format) {
            return format.foreground() == theme::color(ColorRole::Accent);
        };
        QTRY_COMPARE(writtenIn(pane("inputText"), isAdded).remove(u' ').remove(u'▁'), "say:</s>");
        QCOMPARE(writtenIn(pane("targetText"), isAdded), "</s>");
        QVERIFY(click(*m_page, "showOriginal"));

        QVERIFY(click(*m_page, "swapColumns"));
        QTRY_COMPARE(rows().front(), "der Fluss");
        QTRY_COMPARE(written("targetText"), "the river");
        QVERIFY(facts().contains("de → en"));

        pick(choice("labelColumn"), "de"); // which is the input
        QTRY_COMPARE(rows().front(), "the river");
        pick(choice("clipSort"), "Sort: Target");
        QTRY_COMPARE(rows(1), (QStringList{"der Fluss", "der Garten wartet", "Ein brauner Chor"}));
        QVERIFY(enter(*m_page, "clipSearch", "garten"));
        QTRY_COMPARE(rows(), QStringList{"the garden waits"});
    }

    void aGuessedDirectionIsTurnedFromItsProblem()
    {
        m_folder->write("train.en", "one\ntwo\nthree\n");
        m_folder->write("train.de", "eins\nzwei\ndrei\n");
        openWith({{"data", m_folder->path().string()}});
        chooseProblem("Check the direction");
        QVERIFY(click(*m_page, "focusMain"));
        QTRY_COMPARE(rows(), (QStringList{"eins", "zwei", "drei"}));
    }

    void textsAreExcludedAndRelabelled()
    {
        openMessages();
        press("clipTable", Qt::Key_Delete);
        QTRY_VERIFY(isSettled() && facts().startsWith("5 texts"));
        QTRY_COMPARE(written("inputText"), "<b>the garden</b> &amp; a train");

        press("clipTable", Qt::Key_F2);
        QVERIFY(enter(*m_page, "newLabel", "travel"));
        QTRY_COMPARE(rows(1).front(), "travel");
        QVERIFY(text("textFacts").startsWith("travel"));

        for (int edit = 0; edit < 2; ++edit) {
            press("clipTable", Qt::Key_Z, Qt::ControlModifier);
        }
        QTRY_COMPARE(rows(1).mid(0, 3), (QStringList{"birds", "birds", "work"}));
    }

    void oneOfEachRepeatedTextIsKept()
    {
        const auto table = m_folder->write("table.csv", "text,label\nhi,a\nho,b\nhi,a\nho,b\nhi,a\nhum,b\n,a\n,b\n");
        openWith({{"data", table.string()}, {"eval_fraction", 0}});
        QCOMPARE(text("layoutStatus"), "6 texts read, and some left out");
        chooseProblem("5 inputs have copies");
        QVERIFY(problems().contains("Some rows have no input"));
        QVERIFY(click(*m_page, "focusMain"));
        QTRY_COMPARE(rows(), (QStringList{"hi", "ho", "hum"}));
    }

    void aLanguageIsChosenAmongSeveralPairs()
    {
        for (const std::string_view file : {"a.en", "a.de", "b.en", "b.fr"}) {
            m_folder->write(file, fmt::format("one of {0}\ntwo of {0}\n", file));
        }
        openWith({{"data", m_folder->path().string()}});
        QCOMPARE(text("layoutStatus"), "The columns are not clear: choose them");
        QCOMPARE(choice("inputColumn").currentIndex(), -1);
        pick(choice("inputColumn"), "fr");
        QTRY_COMPARE(rows(1).front(), "one of b.en");
        QCOMPARE(text("layoutStatus"), "2 pairs read");
    }

    void severalLabelsCanBeTurnedOffAgain()
    {
        const auto table = m_folder->write("table.csv", "text,label\nhi,a;b\nho,b\nhum,a\n");
        openWith({{"data", table.string()}, {"multi_label", true}});
        QCOMPARE(rows(1).front(), "a + b");
        auto& several = child<QCheckBox>(*m_page, "severalLabels");
        QVERIFY(several.isVisible());
        several.setFocus();
        QTest::keyClick(&several, Qt::Key_Space);
        QTRY_COMPARE(rows(1).front(), "a;b");
    }

    void speechKeepsItsSoundAndGainsItsWords()
    {
        const std::array words{"yes", "the river waits in the garden today", "go on", "no"};
        for (std::size_t i = 0; i < words.size(); ++i) {
            writeSound(*m_folder / fmt::format("{}.wav", i), {tone(500, 1 + (static_cast<double>(i) / 10))});
            m_folder->write(fmt::format("{}.txt", i), words.at(i));
        }
        openWith({{"data", m_folder->path().string()}, {"max_length", 12}});
        QTRY_COMPARE(rows(1), QStringList(words.begin(), words.end()));
        QVERIFY(enter(*m_page, "clipSearch", "river"));
        QTRY_COMPARE(written("targetText"), words[1]);
        QTRY_COMPARE(strongestIn(plot()), 0.5);
        QTRY_VERIFY2(text("targetLoss").endsWith("left out"), qPrintable(text("targetLoss")));
        QCOMPARE(spoken("targetTokens").section("; ", 1), "25% left out at a limit of 12");
        QVERIFY(isUsable(*m_page, "showGrid") && isUsable(*m_page, "showCharts") && !isUsable(*m_page, "classList"));
        QCOMPARE(m_page->size(), SmallestPage);
    }

    void tabVisitsNamedControlsInReadingOrder()
    {
        openPairs();
        QTRY_VERIFY(isUsable(*m_page, "showModelInput"));
        const QStringList landmarks{"configureRun", "clipSearch",  "clipTable", "excludeClips",
                                    "inputText",    "targetText",  "task",      "inputColumn",
                                    "swapColumns",  "labelColumn", "heldOut",   "openData"};
        QCOMPARE(tabOrder(landmarks), landmarks);
    }
};

HEADROOM_TEST(TextPageTest)

} // namespace headroom::test

#include "TextPageTest.moc"
