#include "tests/support/Paths.h"
#include "tests/support/Suite.h"
#include "tests/ui/CountingEngine.h"
#include "tests/ui/DataDesk.h"
#include "ui/itemmodels/ClipTableModel.h"
#include "ui/shell/MainWindow.h"
#include "ui/state/Strings.h"
#include "ui/widgets/PageHeader.h"

namespace headroom::test {

/// Published texts and speech in the whole window, at its smallest.
class RealTextPageTest : public QObject {
    Q_OBJECT

    void drop(const std::filesystem::path& path, const QString& facts)
    {
        QVERIFY(dropOn(*m_window, {QUrl::fromLocalFile(toQString(path.string()))}));
        const auto& header = child<PageHeader>(*m_window, "dataHeader");
        QTRY_VERIFY2_WITH_TIMEOUT(header.subtitle().startsWith(facts), qPrintable(header.subtitle()), 60'000);
        QTRY_VERIFY(!cell(0).isEmpty());
        QCOMPARE(m_window->size(), QSize(1280, 720));
    }

    QTableView& table() const { return child<QTableView>(*m_window, "clipTable"); }
    QString cell(int column) const { return table().model()->index(0, column).data().toString(); }
    QString written(const QString& name) const { return child<QTextEdit>(*m_window, name).toPlainText(); }

    void saveBothViews(const QString& name)
    {
        QVERIFY(waitFor([&] { return isUsable(*m_window, "showModelInput"); }));
        saveScreenshot(*m_window, name);
        QVERIFY(click(*m_window, "showModelInput"));
        saveScreenshot(*m_window, name + "-tokens");
    }

    CountingEngine m_engine;
    std::unique_ptr<MainWindow> m_window;

private Q_SLOTS:
    void init()
    {
        m_engine.usesPublished = true;
        m_window = std::make_unique<MainWindow>(m_engine);
        m_window->resize(1280, 720);
        m_window->show();
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    }

    void cleanup() { m_window.reset(); }

    void aFileWithoutAnExtension()
    {
        REQUIRE_REAL_DATA(sms, "sms-spam/SMSSpamCollection")
        drop(sms, "5,574 texts · 2 classes");
        clickRow(child<QAbstractItemView>(*m_window, "classList"), 2);
        QTRY_COMPARE(table().model()->rowCount(), 747);
        QTRY_COMPARE(written("inputText").simplified(), cell(0));
        saveBothViews("text-sms-spam");
    }

    void anObjectKeyedById()
    {
        REQUIRE_REAL_DATA(pubmedqa, "pubmedqa/ori_pqal.json")
        drop(pubmedqa, "1,000 ");
        saveScreenshot(*m_window, "text-unclear-columns");
        pick(child<QComboBox>(*m_window, "labelColumn"), "final_decision");
        pick(child<QComboBox>(*m_window, "inputColumn"), "CONTEXTS");
        QTRY_COMPARE(titlesIn(child<QAbstractItemView>(*m_window, "classList")).mid(1),
                     (QStringList{"maybe", "no", "yes"}));
        QTRY_VERIFY_WITH_TIMEOUT(child<QLabel>(*m_window, "inputLoss").text().endsWith("cut"), 60'000);
        saveBothViews("text-pubmedqa");
    }

    void bothFilesOfAPairAreOneSource()
    {
        REQUIRE_REAL_DATA(multi30k, "multi30k")
        const auto urlOf = [&](const char* name) { return QUrl::fromLocalFile(toQString((multi30k / name).string())); };
        QVERIFY(dropOn(*m_window, {urlOf("train.en"), urlOf("train.de")}));
        QTRY_COMPARE(child<PageHeader>(*m_window, "dataHeader").subtitle().section(" · ", 0, 1),
                     "8,000 pairs · en → de");
    }

    void pairs_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("facts");
        QTest::newRow("multi30k") << "multi30k" << "9,014 pairs · en → de";
        QTest::newRow("hindi") << "tatoeba/tatoeba.hin-eng.hin" << "1,000 pairs";
        QTest::newRow("tamil") << "tatoeba/tatoeba.tam-eng.tam" << "307 pairs";
    }

    void pairs()
    {
        QFETCH(QString, path);
        QFETCH(QString, facts);
        const auto data = realData(path.toStdString());
        if (!data) {
            QSKIP("HEADROOM_TEST_DATA does not hold these pairs");
        }
        drop(*data, facts);
        QTRY_COMPARE(written("targetText"), cell(1));
        saveBothViews(QString("text-") + QTest::currentDataTag());
    }

    void aClipTooLongForItsModelSaysSo()
    {
        REQUIRE_REAL_DATA(fleurs, "fleurs")
        drop(fleurs, "50 clips");
        table().sortByColumn(ClipTableModel::LengthColumn, Qt::DescendingOrder);
        QTRY_VERIFY(cell(ClipTableModel::LengthColumn).startsWith(u'4'));
        clickRow(table(), 0);
        QVERIFY(clickWhenUsable(*m_window, "showModelInput"));
        QTRY_VERIFY(child<QLabel>(*m_window, "clipNote").text().endsWith("Left out, as it is longer than 30.0 s."));
        saveScreenshot(*m_window, "text-fleurs-too-long");
        QCOMPARE(m_window->size(), QSize(1280, 720));
    }

    void speech_data()
    {
        QTest::addColumn<QString>("facts");
        QTest::newRow("an4") << "446 clips · transcribed";
        QTest::newRow("fleurs") << "50 clips · transcribed";
    }

    void speech()
    {
        QFETCH(QString, facts);
        const auto data = realData(QTest::currentDataTag());
        if (!data) {
            QSKIP("HEADROOM_TEST_DATA does not hold this speech");
        }
        drop(*data, facts);
        QTRY_VERIFY(child<QLabel>(*m_window, "clipFacts").text().contains("peak") && !cell(1).isEmpty());
        QTRY_COMPARE(written("targetText"), cell(1));
        saveBothViews(QString("text-") + QTest::currentDataTag());
    }
};

HEADROOM_TEST(RealTextPageTest)

} // namespace headroom::test

#include "RealTextPageTest.moc"
