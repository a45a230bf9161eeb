#include "system/Folders.h"
#include "tests/support/Corpus.h"
#include "tests/support/Suite.h"
#include "tests/ui/DataDesk.h"
#include "tests/ui/ScriptedEngine.h"
#include "ui/pages/configure/Wording.h"
#include "ui/widgets/Banner.h"

#include <QScrollBar>

#include <fstream>

namespace fs = std::filesystem;

namespace headroom::test {

/// Excluding, relabelling and merging on the Data page, and what is kept of it.
class DataEditsPageTest : public QObject, DataDesk {
    Q_OBJECT

    QString excluded() const { return joined(m_draft->options().list("exclude")); }
    fs::path keptFile() const { return fs::directory_iterator(dataFolder() / "edits")->path(); }

    /// As the next session would.
    void reopen()
    {
        closePage();
        showPage(m_engine);
        open(m_corpus->path());
    }

    ScriptedEngine m_engine;
    std::unique_ptr<Corpus> m_corpus; ///< cat/c0.wav to c5.wav, and dog/d0.wav to d5.wav

private Q_SLOTS:
    void init()
    {
        fs::remove_all(dataFolder() / "edits");
        m_corpus = std::make_unique<Corpus>();
        for (int i = 0; i < 6; ++i) {
            m_corpus->add(fmt::format("cat/c{}.wav", i));
            m_corpus->add(fmt::format("dog/d{}.wav", i));
        }
        showPage(m_engine);
    }

    void cleanup()
    {
        closePage();
        fs::remove_all(dataFolder() / "edits");
    }

    void clipsAreExcludedByButtonKeyAndMenu()
    {
        open(m_corpus->path());
        clickRow(view("clipGrid"), 1);
        clickRow(view("clipGrid"), 3, Qt::ControlModifier);
        QCOMPARE(child<QPushButton>(*m_page, "excludeClips").text(), "Exclude 2");
        QVERIFY(click(*m_page, "excludeClips"));
        QCOMPARE(excluded(), "cat/c1.wav cat/c3.wav");
        QTRY_COMPARE(text("clipName"), "c4.wav");

        press("clipGrid", Qt::Key_Delete);
        QTRY_COMPARE(text("clipName"), "c5.wav");
        QWidget* viewport = view("clipGrid").viewport();
        QContextMenuEvent rightClick(QContextMenuEvent::Mouse, {20, 20}, viewport->mapToGlobal(QPoint(20, 20)));
        QApplication::sendEvent(viewport, &rightClick);
        pickFromMenu(1);
        QTRY_VERIFY(isSettled());
        QCOMPARE(rows().mid(0, 3), (QStringList{"c0.wav", "c2.wav", "d0.wav"}));
        QCOMPARE(m_draft->dataset()->entries.size(), 8U);
        QVERIFY(commandText(m_draft->options()).contains("--exclude cat/c1.wav,cat/c3.wav,cat/c4.wav,cat/c5.wav"));

        press("clipGrid", Qt::Key_Z, Qt::ControlModifier);
        QTRY_VERIFY(rows().contains("c5.wav"));
        QCOMPARE(excluded(), "cat/c1.wav cat/c3.wav cat/c4.wav");
    }

    void clipsAreRelabelled()
    {
        open(m_corpus->path());
        QVERIFY(click(*m_page, "showList"));
        clickRow(view("clipTable"), 0);
        clickRow(view("clipTable"), 2, Qt::ShiftModifier);
        QVERIFY(click(*m_page, "relabelClips"));
        saveScreenshot(*QApplication::activePopupWidget(), "data-label-picker");
        clickRow(view("labelChoices"), 1);
        QTRY_COMPARE(rows(1).count("dog"), 9);
        QCOMPARE(child<QPushButton>(*m_page, "excludeClips").text(), "Exclude 3");

        clickRow(view("clipTable"), 4);
        press("clipTable", Qt::Key_F2);
        QVERIFY(enter(*m_page, "newLabel", " fox "));
        QTRY_COMPARE(rows(1).at(4), "fox");
        QVERIFY(text("clipFacts").startsWith("fox"));
        QCOMPARE(titlesIn(view("classList")), (QStringList{"All classes", "cat", "dog", "fox"}));
    }

    void anEditKeepsThePlace_data()
    {
        QTest::addColumn<QString>("button");
        QTest::addColumn<QString>("name");
        QTest::newRow("grid") << "showGrid" << "clipGrid";
        QTest::newRow("list") << "showList" << "clipTable";
    }

    void anEditKeepsThePlace()
    {
        QFETCH(const QString, button);
        QFETCH(const QString, name);
        m_corpus->addMany("dog", 90);
        open(m_corpus->path());
        QVERIFY(click(*m_page, button));
        clickRow(view("classList"), 2);
        QTRY_COMPARE(rows().size(), 96);
        clickRow(view(name), 50);
        view(name).scrollTo(view(name).currentIndex(), QAbstractItemView::PositionAtCenter);
        const int scrolled = view(name).verticalScrollBar()->value();
        QVERIFY(scrolled > 0);

        QVERIFY(click(*m_page, "excludeClips"));
        QTRY_VERIFY(isSettled());
        QVERIFY(click(*m_page, "relabelClips"));
        clickRow(view("labelChoices"), 0);
        QTRY_VERIFY(isSettled());
        QCOMPARE(rows().size(), 94);
        QCOMPARE(text("clipName"), "52.wav");
        QCOMPARE(view(name).verticalScrollBar()->value(), scrolled);
        QCOMPARE(view("classList").currentIndex().row(), 2);
    }

    void spellingsAreMergedAndEditsUndone()
    {
        m_corpus->addMany("Dog ", 2);
        open(m_corpus->path());
        chooseProblem("1 label has two spellings");
        QTRY_COMPARE(rows().size(), 8);
        QVERIFY(click(*m_page, "focusMain"));
        QTRY_COMPARE(titlesIn(view("classList")), (QStringList{"All classes", "cat", "dog"}));
        QTRY_COMPARE(rows().size(), 14);
        QVERIFY(click(*m_page, "excludeClips"));

        QVERIFY(click(*m_page, "showEdits"));
        QCOMPARE(titlesIn(view("editList")), (QStringList{"Dog ", "Dog /0.wav"}));
        saveScreenshot(*m_page, "data-edits");
        press("editList", Qt::Key_Delete);
        QTRY_COMPARE(view("classList").model()->rowCount(), 4);
        QCOMPARE(text("focusTitle"), "1 edit");
        QVERIFY(click(*m_page, "focusMain"));
        QTRY_COMPARE(rows().size(), 14);
        QVERIFY(isUsable(*m_page, "clipGrid") && !isUsable(*m_page, "showEdits"));
        QVERIFY(!m_draft->options().isSet("exclude") && !m_draft->options().isSet("rename_classes"));
    }

    void editsAreThereNextTimeAndTheDataIsUntouched()
    {
        const auto files = [&] { return std::distance(fs::recursive_directory_iterator(m_corpus->path()), {}); };
        const auto before = files();
        open(m_corpus->path());
        QVERIFY(click(*m_page, "excludeClips"));
        m_draft->setEdits(
            {.excluded = {"cat/c0.wav"}, .relabelled = {{"dog/d0.wav", "cat"}}, .renamed = {{"dog", "hound"}}});
        const DataEdits made = *m_draft->edits();
        reopen();
        QVERIFY(*m_draft->edits() == made);
        QCOMPARE(rows(1).count("hound"), 5);
        QCOMPARE(files(), before);
        QCOMPARE(readJsonFile(keptFile()).at("format_version").get<int>(), 1);

        const Corpus other{"cat/c0.wav", "dog/d0.wav"};
        open(other.path());
        QCOMPARE(m_draft->edits()->count(), 0);
        open(m_corpus->path() / "cat" / "..");
        QVERIFY(*m_draft->edits() == made);
    }

    void aRunFilesEditsDoNotReplaceThoseKept()
    {
        open(m_corpus->path());
        QVERIFY(click(*m_page, "excludeClips"));
        m_draft->setOptions({{"data", m_corpus->path().string()}, {"exclude", "dog/d5.wav"}});
        QTRY_VERIFY(isSettled());
        clickRow(view("clipGrid"), 2);
        QVERIFY(click(*m_page, "excludeClips"));
        reopen();
        QCOMPARE(excluded(), "cat/c0.wav cat/c2.wav");
    }

    void anEditThatLeavesNothingIsTakenBack()
    {
        open(m_corpus->path());
        press("clipGrid", Qt::Key_A, Qt::ControlModifier);
        press("clipGrid", Qt::Key_Delete);
        QTRY_VERIFY(child<Banner>(*m_page, "dataBanner").detail().contains("excluded"));
        QVERIFY(click(*m_page, "bannerAction"));
        QTRY_COMPARE(rows().size(), 12);
        QVERIFY(!m_draft->canUndoEdit());
        reopen();
        QVERIFY(!isUsable(*m_page, "editBanner"));

        // Left as it is, such an edit must not lock the data away.
        press("clipGrid", Qt::Key_A, Qt::ControlModifier);
        press("clipGrid", Qt::Key_Delete);
        reopen();
        QCOMPARE(rows().size(), 12);
        QVERIFY(child<Banner>(*m_page, "editBanner").detail().contains("excluded"));
    }

    void editsThatCannotBeReadOrKeptAreReported()
    {
        open(m_corpus->path());
        QVERIFY(click(*m_page, "excludeClips"));
        reopen();
        const fs::path file = keptFile();
        std::ofstream(file) << R"({"format_version": 2})";
        reopen();
        QVERIFY(child<Banner>(*m_page, "editBanner").detail().contains("format_version"));
        QVERIFY(click(*m_page, "excludeClips"));
        reopen();
        QCOMPARE(excluded(), "cat/c0.wav");
        QVERIFY(fs::exists(fs::path(file).replace_extension(".unread.json")));

        fs::remove_all(file.parent_path());
        std::ofstream(file.parent_path()) << "in the way";
        QVERIFY(click(*m_page, "excludeClips"));
        QTRY_VERIFY(child<Banner>(*m_page, "editBanner").title().contains("could not be kept"));
        QTRY_COMPARE(rows().size(), 10);
    }

    void anEditOfALostClipCanBeDropped()
    {
        open(m_corpus->path());
        QVERIFY(click(*m_page, "excludeClips"));
        QTRY_VERIFY(isSettled());
        fs::remove(*m_corpus / "cat/c0.wav");
        reopen();
        chooseProblem("1 edit has no effect");
        QVERIFY(click(*m_page, "focusMain"));
        QCOMPARE(m_draft->edits()->count(), 0);
    }

    void aClipCanHaveSeveralLabels()
    {
        const Corpus corpus{"a.wav", "b.wav", "c.wav", "d.wav"};
        corpus.write("metadata.csv", "file,label\na.wav,cat;dog\nb.wav,dog\nc.wav,cat\nd.wav,dog;cat\n");
        open(corpus.path());
        QCOMPARE(rows(1).front(), "cat;dog");
        child(*m_page, "severalLabels").setFocus();
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Space);
        QTRY_COMPARE(rows(1), (QStringList{"cat + dog", "dog", "cat", "cat + dog"}));
        clickRow(view("classList"), 2);
        QTRY_COMPARE(rows(), (QStringList{"a.wav", "b.wav", "d.wav"}));

        clickRow(view("clipGrid"), 1);
        QVERIFY(click(*m_page, "relabelClips"));
        saveScreenshot(*QApplication::activePopupWidget(), "data-labels-picker");
        QVERIFY(enter(*m_page, "newLabel", "hen, rooster"));
        QTRY_COMPARE(rows(1).at(1), "dog + hen, rooster");
    }
};

HEADROOM_TEST(DataEditsPageTest)

} // namespace headroom::test

#include "DataEditsPageTest.moc"
