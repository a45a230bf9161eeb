#include "tests/shards/ShardWriter.h"
#include "tests/support/Corpus.h"
#include "tests/support/FakeDatasetHub.h"
#include "tests/support/Suite.h"
#include "tests/ui/DataDesk.h"
#include "tests/ui/ScriptedEngine.h"
#include "ui/shell/MainWindow.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/PageHeader.h"

#include <QFileDialog>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

QUrl urlOf(const fs::path& path)
{
    return QUrl::fromLocalFile(toQString(path.string()));
}

} // namespace

/// The ways into the Data page: its dialogs, drops and arguments.
class SourcesPageTest : public QObject {
    Q_OBJECT

    QStringList shown(const QString& name, int column = 0) const
    {
        return titlesIn(child<QAbstractItemView>(*m_window, name), column);
    }

    QString facts() const { return child<PageHeader>(*m_window, "dataHeader").subtitle(); }
    void fill(const QString& name, const QString& text) const { child<QLineEdit>(*m_window, name).setText(text); }

    /// In the file dialog that is open. False, with nothing picked, if it would give anything else.
    [[nodiscard]] bool pickFile(const fs::path& path) const
    {
        auto* dialog = m_window->findChild<QFileDialog*>();
        if (dialog == nullptr) {
            return false;
        }
        dialog->setDirectory(toQString(path.parent_path().string()));
        child<QLineEdit>(*dialog, "fileNameEdit").setText(toQString(path.filename().string()));
        if (dialog->selectedFiles() != QStringList{toQString(path.string())}) {
            return false;
        }
        static_cast<QDialog*>(dialog)->accept();
        return true;
    }

    bool drop(const QList<QUrl>& urls) const { return dropOn(*m_window, urls); }

    ScriptedEngine m_engine;
    std::unique_ptr<FakeDatasetHub> m_hub; ///< owner/speech has the subsets hi, of 6 clips, and ta, of 8
    std::unique_ptr<MainWindow> m_window;

private Q_SLOTS:
    void init()
    {
        m_hub = std::make_unique<FakeDatasetHub>();
        const ShardStyle style{.classNames = {"man", "woman"}};
        m_hub->push("owner/speech", {{"README.md", "---\nconfigs:\n- config_name: hi\n  data_files: hi/*\n"
                                                   "- config_name: ta\n  data_files: ta/*\n---\n"},
                                     {"hi/train.parquet", shardBytes(soundRows(6), style)},
                                     {"ta/train.parquet", shardBytes(soundRows(8, 800, 100), style)}});
        m_window = std::make_unique<MainWindow>(m_engine);
        m_window->resize(1280, 720);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    }

    void cleanup()
    {
        m_window.reset();
        m_hub.reset();
    }

    void aHubNameOpensOnceItsSubsetIsChosen()
    {
        QVERIFY(click(*m_window, "openHub"));
        QVERIFY(!isUsable(*m_window, "confirmSources"));
        saveScreenshot(child(*m_window, "sourcesDialog"), "data-hub-dialog");
        QVERIFY(enter(*m_window, "sourcePath1", "speech"));
        QVERIFY(child<QLabel>(*m_window, "sourcesRefusal").text().contains("OWNER/NAME"));
        QVERIFY(enter(*m_window, "sourcePath1", "owner/speech"));
        QTRY_VERIFY(child<Banner>(*m_window, "dataBanner").detail().contains("hi and ta"));
        saveScreenshot(*m_window, "data-hub-subset");

        QVERIFY(click(*m_window, "bannerAction"));
        QVERIFY(enter(*m_window, "sourceSubset1", "ta"));
        QTRY_COMPARE(shown("clipGrid").size(), 8);
        QCOMPARE(shown("classList"), (QStringList{"All classes", "man", "woman"}));
        QVERIFY2(facts().endsWith("hf://datasets/owner/speech"), qPrintable(facts()));
        QTRY_VERIFY(child<QLabel>(*m_window, "clipFacts").text().contains("peak"));
    }

    void sourcesAreAddedChangedAndRemoved()
    {
        Corpus mine;
        mine.addMany("sounds", 5);
        m_window->open("https://huggingface.co/datasets/owner/speech/viewer/hi");
        QVERIFY(clickWhenUsable(*m_window, "editSources"));
        QCOMPARE(child<QLineEdit>(*m_window, "sourceSubset1").text(), "hi");
        fill("sourceLabel1", "Hindi");
        QVERIFY(click(*m_window, "addHubSource"));
        fill("sourcePath2", "hf.co/datasets/owner/speech/viewer/ta");
        fill("sourceLabel2", "Tamil");
        QVERIFY(click(*m_window, "addFolderSource"));
        QVERIFY(pickFile(mine / "sounds"));
        fill("sourceLabel3", "Mine");
        QVERIFY(enter(*m_window, "sourceTake2", "few"));
        QVERIFY(child<QLabel>(*m_window, "sourcesRefusal").text().startsWith("take must be"));
        saveScreenshot(child(*m_window, "sourcesDialog"), "data-sources-dialog");
        QVERIFY(enter(*m_window, "sourceTake2", "3"));
        QTRY_COMPARE(shown("clipGrid").size(), 6 + 3 + 5);
        QCOMPARE(shown("classList"), (QStringList{"All classes", "Hindi", "Mine", "Tamil"}));
        QVERIFY(facts().endsWith("3 sources"));
        saveScreenshot(*m_window, "data-sources");
        QCOMPARE(m_window->size(), QSize(1280, 720));

        // A source that fails leaves the data as it was, to go back to.
        QVERIFY(click(*m_window, "editSources"));
        QVERIFY(enter(*m_window, "sourcePath3", "/no/such/folder"));
        QTRY_VERIFY(child<Banner>(*m_window, "dataBanner").detail().contains("/no/such/folder"));
        QVERIFY(click(*m_window, "bannerAction"));

        QVERIFY(click(*m_window, "editSources"));
        QCOMPARE(child<QLineEdit>(*m_window, "sourcePath3").text(), toQString((mine / "sounds").string()));
        QVERIFY(click(*m_window, "removeSource1") && click(*m_window, "confirmSources"));
        QTRY_COMPARE(shown("classList"), (QStringList{"All classes", "Mine", "Tamil"}));
        QVERIFY(click(*m_window, "configureRun") && clickWhenUsable(*m_window, "copyCommand"));
        QVERIFY(QApplication::clipboard()->text().contains(R"("subset":"ta","label":"Tamil","take":3)"));
    }

    void parquetOpensByDialogAndSeveralByDrop()
    {
        const ScratchFolder folder;
        const ShardStyle style{.classNames = {"cat", "dog"}};
        const fs::path one = folder.write("one.parquet", shardBytes(soundRows(4), style));
        const fs::path two = folder.write("two.parquet", shardBytes(soundRows(6, 800, 50), style));
        QVERIFY(click(*m_window, "openTable"));
        QVERIFY(pickFile(one));
        QTRY_COMPARE(shown("clipGrid").size(), 4);
        QVERIFY(drop({urlOf(one), urlOf(two)}));
        QTRY_COMPARE(shown("clipGrid").size(), 10);

        QVERIFY(!drop({QUrl("https://example.org/one.parquet")}));
        QVERIFY(drop({QUrl("https://huggingface.co/datasets/owner/speech/viewer/ta")}));
        QTRY_COMPARE(shown("clipGrid").size(), 8);
    }

    void aJsonTableIsNotTakenForOptions_data()
    {
        QTest::addColumn<QString>("content");
        const QString first = R"({"path": "a.wav", "label": "cat"})";
        const QString second = R"({"path": "b.wav", "label": "dog"})";
        QTest::newRow("a list") << QString("[%1, %2]").arg(first, second);
        QTest::newRow("lines") << QString("%1\n%2\n").arg(first, second);
        QTest::newRow("by id") << QString(R"({"1": %1, "2": %2})").arg(first, second);
        QTest::newRow("under data") << QString(R"({"data": [%1, %2]})").arg(first, second);
    }

    void aJsonTableIsNotTakenForOptions()
    {
        QFETCH(const QString, content);
        const Corpus corpus{"a.wav", "b.wav"};
        QVERIFY(drop({urlOf(corpus.write("clips.json", content.toStdString()))}));
        QTRY_COMPARE(shown("clipGrid", 1), (QStringList{"cat", "dog"}));
    }

    void aRunFileMayListSources()
    {
        const Corpus corpus{"a/1.wav", "a/2.wav", "b/3.wav", "b/4.wav"};
        QVERIFY(drop({urlOf(
            corpus.write("job.json", R"({"data": [{"path": "a", "label": "x"}, {"path": "b", "label": "y"}]})"))}));
        QTRY_VERIFY(isUsable(*m_window, "start"));
        QCOMPARE(shown("classList"), (QStringList{"All classes", "x", "y"}));
    }

    void aLargeFolderShowsItsFirstClipsWhileTheRestIsRead()
    {
        Corpus corpus;
        corpus.addMany("cat", 200);
        corpus.addMany("dog", 200);
        // The whole needs a second source, whose server waits; the first clips do not.
        QSemaphore allowed;
        m_hub->tamper([&allowed](const Request&, Reply&) {
            allowed.acquire();
            allowed.release();
        });
        const QSemaphoreReleaser atTheLatest(allowed);
        const Json job{{"data", "."}, {"eval_data", "hf://datasets/owner/speech@main/hi"}};
        m_window->open(toQString(corpus.write("job.json", toText(job)).string()));
        QTRY_COMPARE(shown("clipGrid").size(), 300);
        QVERIFY(click(*m_window, "page-data"));
        QVERIFY(isUsable(*m_window, "bannerAction") && !isUsable(*m_window, "excludeClips"));
        clickRow(child<QAbstractItemView>(*m_window, "clipGrid"), 4);
        const QString chosen = child<QLabel>(*m_window, "clipName").text();
        QTRY_VERIFY(child<QLabel>(*m_window, "clipFacts").text().contains("peak"));
        saveScreenshot(*m_window, "data-first-rows");
        QCOMPARE(m_window->size(), QSize(1280, 720));

        allowed.release();
        QTRY_COMPARE(shown("clipGrid").size(), 406);
        QCOMPARE(child<QLabel>(*m_window, "clipName").text(), chosen);
        QVERIFY(!isUsable(*m_window, "dataBanner") && isUsable(*m_window, "excludeClips"));
        m_hub->tamper({});
    }
};

HEADROOM_TEST(SourcesPageTest)

} // namespace headroom::test

#include "SourcesPageTest.moc"
