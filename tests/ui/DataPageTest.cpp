#include "ui/pages/data/DataPage.h"

#include "engine/TorchEngine.h"
#include "tests/support/Paths.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"
#include "tests/ui/DataDesk.h"
#include "tests/ui/FakeOutput.h"
#include "ui/pages/data/ClipCard.h"
#include "ui/plots/ClipPlot.h"
#include "ui/state/Draft.h"
#include "ui/state/Strings.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/PageHeader.h"

#include <QSignalSpy>

namespace headroom {
namespace {

using test::child;
using test::click;
using test::clickRow;
using test::isUsable;
using test::pick;
using test::pickFromMenu;
using test::SmallestPage;
using test::strongestIn;

} // namespace

class DataPageTest : public QObject, test::DataDesk {
    Q_OBJECT

    std::unique_ptr<Engine> m_engine;
    test::ScratchFolder m_tones; ///< high/ at 3 kHz and low/ at 500 Hz, each with SITE_TAKE.wav

private Q_SLOTS:
    void initTestCase()
    {
        m_engine = makeTorchEngine();
        for (int i = 0; i < 12; ++i) {
            const std::string name = fmt::format("{}_{}.wav", std::array{"east", "north", "west"}.at(i % 3), i);
            test::writeSound(m_tones / (i < 6 ? "high" : "low") / name,
                             {test::tone(i < 6 ? 3000 : 500, 1 + (i / 100.0))});
        }
    }

    void init() { showPage(*m_engine); }
    void cleanup() { closePage(); }

    void theDemoOpensWithOneClick()
    {
        QVERIFY(!isUsable(*m_page, "configureRun"));
        test::saveScreenshot(*m_page, "data-empty");
        QVERIFY(click(*m_page, "openDemo"));
        QTRY_VERIFY_WITH_TIMEOUT(strongestIn(plot()) >= 0, 60'000);
        QVERIFY(child<PageHeader>(*m_page, "dataHeader").subtitle().contains("synthetic"));
        QCOMPARE(m_page->size(), SmallestPage);
        test::saveScreenshot(*m_page, "data-demo");

        const QSignalSpy requests(m_page.get(), &DataPage::configureRequested);
        QVERIFY(click(*m_page, "configureRun"));
        QCOMPARE(requests.count(), 1);
    }

    void loadingCanBeCancelled()
    {
        m_draft->openData(toQString(m_tones.path().string()));
        QVERIFY(!isUsable(*m_page, "openDemo"));
        QVERIFY(click(*m_page, "cancelLoading"));
        QCOMPARE(m_draft->dataState(), Draft::DataState::Empty);
        QVERIFY(isUsable(*m_page, "openDemo"));
    }

    void aFolderWithoutSoundIsExplained()
    {
        const test::ScratchFolder empty;
        open(m_tones.path());
        m_draft->openData(toQString(empty.path().string()));
        QTRY_VERIFY(isUsable(*m_page, "dataBanner"));
        QVERIFY(child<Banner>(*m_page, "dataBanner").detail().contains(toQString(empty.path().string())));
        QVERIFY(isUsable(*m_page, "openFolder"));
        test::saveScreenshot(*m_page, "data-error");
    }

    void clipsAreFoundAndShown()
    {
        open(m_tones.path());
        QCOMPARE(text("clipName"), "east_0.wav");
        QCOMPARE(strongestIn(plot()), 3.0);
        QVERIFY(!isUsable(*m_page, "previousClip"));

        clickRow(view("classList"), 2);
        QTRY_COMPARE(view("clipGrid").model()->rowCount(), 6);
        QTRY_COMPARE(strongestIn(plot()), 0.5);
        QVERIFY(click(*m_page, "nextClip"));
        QCOMPARE(text("clipName"), "east_9.wav");

        QVERIFY(click(*m_page, "showList"));
        pick(choice("clipSort"), "Sort: Length");
        QTRY_COMPARE(rows().at(1), "north_7.wav");
        QCOMPARE(text("clipName"), "east_9.wav");
        clickRow(view("clipTable"), 5);
        QCOMPARE(text("clipName"), "west_11.wav");

        QVERIFY(test::enter(*m_page, "clipSearch", "NORTH"));
        QTRY_COMPARE(view("clipTable").model()->rowCount(), 2);
        QVERIFY(test::enter(*m_page, "clipSearch", "south"));
        QTRY_VERIFY(isUsable(*m_page, "noMatch"));
    }

    void theLastClipChosenIsTheOneShown()
    {
        open(m_tones.path());
        for (const int row : {2, 1, 4, 3}) {
            clickRow(view("clipGrid"), row);
        }
        QTRY_VERIFY(text("clipFacts").contains("peak"));
        QCOMPARE(text("clipName"), "east_9.wav");
        QCOMPARE(plot().view().upper, 1.09);
    }

    void thePlotZoomsPansAndSeeks()
    {
        open(m_tones.path());
        const QPoint middle = plot().axisRect(1)->center();
        QTest::mouseClick(&plot(), Qt::LeftButton, {}, middle);
        QCOMPARE(text("playPosition"), "0.50");

        QVERIFY(click(*m_page, "zoomIn"));
        QCOMPARE(plot().view().size(), 0.5);
        QTRY_COMPARE(strongestIn(plot(), 1), 3.0);
        QTest::mousePress(&plot(), Qt::LeftButton, {}, middle);
        QTest::mouseMove(&plot(), middle + QPoint(300, 0));
        QTest::mouseRelease(&plot(), Qt::LeftButton, {}, middle + QPoint(300, 0));
        QCOMPARE(plot().view().lower, 0.0);
        QCOMPARE(text("playPosition"), "0.50");

        pick(choice("frequencyRange"), "0–4 kHz");
        QTRY_COMPARE(plot().axisRect(1)->axis(QCPAxis::atLeft)->range().upper, 4.0);
        QCOMPARE(plot().view().size(), 0.5);

        QVERIFY(click(*m_page, "zoomAll"));
        QWheelEvent wheel(middle, plot().mapToGlobal(middle), {}, {0, 120}, {}, {}, Qt::NoScrollPhase, false);
        QVERIFY(!plot().isZoomed());
        QApplication::sendEvent(&plot(), &wheel);
        QVERIFY(plot().isZoomed());
    }

    void theModelsViewFollowsTheOptions()
    {
        const test::ScratchFolder folder;
        for (const char* name : {"a/1.wav", "a/2.wav", "b/3.wav", "b/4.wav"}) {
            test::writeSound(folder / name, {test::tone(500, 2, 44'100), test::tone(4000 + name[2], 2, 44'100)});
        }
        m_draft->setOptions({{"channel", 0}, {"max_seconds", 1}});
        open(folder.path());
        QTRY_VERIFY(isUsable(*m_page, "showModelInput"));
        QVERIFY(click(*m_page, "showModelInput"));
        QTRY_COMPARE(plot().view().upper, 1.0);
        QVERIFY(text("clipNote").contains("Cut to 1.0 s"));

        const std::vector<double> bands =
            FeatureExtractor(m_draft->outline().value_or(RunOutline{}).recipe).bandFrequencies();
        const auto pitch = [&] { return bands.at(std::lround(strongestIn(plot()))); };
        QVERIFY(std::abs(pitch() - 500) < 50);
        m_draft->setOption("channel", 1);
        QTRY_VERIFY(strongestIn(plot()) >= 0 && std::abs(pitch() - 4050) < 200);

        m_draft->setOption("model", "facebook/wav2vec2-base-960h");
        QTRY_VERIFY(text("clipNote").contains("samples themselves"));
        QTRY_COMPARE(plot().yAxis->range().upper, 2.0); // a sine of unit variance peaks at 1.41
        QVERIFY(std::abs(strongestIn(plot()) - 4.05) < 0.05);
    }

    void problemsListTheirItems()
    {
        const test::ScratchFolder folder;
        std::filesystem::copy(m_tones.path(), folder.path(), std::filesystem::copy_options::recursive);
        folder.write("low/<b>bad.wav", "not sound");
        folder.write("low/worse.wav", "");
        open(folder.path());
        chooseProblem("2 files cannot be read");
        QCOMPARE(view("problemItems").model()->index(0, 0).data().toString(), "low/<b>bad.wav");
        test::saveScreenshot(*m_page, "data-problems");
        QVERIFY(click(*m_page, "closeFocus"));
        QTRY_COMPARE(rows().size(), 12);
        QTRY_VERIFY(!isUsable(*m_page, "checkSounds"));

        std::filesystem::remove(folder / "high/east_3.wav");
        QVERIFY(click(*m_page, "nextClip"));
        QTRY_VERIFY(isUsable(*m_page, "clipMessage"));
        QVERIFY(click(*m_page, "nextClip"));
        QTRY_VERIFY(isUsable(*m_page, "clipPlot"));
    }

    void clicksCorrectTheLayout()
    {
        open(m_tones.path());
        QVERIFY(click(*m_page, "namePart1"));
        pickFromMenu(2);
        QTRY_COMPARE(choice("heldOut").currentText(), "Fold west");
        QCOMPARE(choice("foldColumn").currentText(), "Part 1");
        QCOMPARE(view("layoutPreview").model()->index(0, 2).data().toString(), "east");

        pick(choice("heldOut"), "Several folds…");
        clickRow(view("foldList"), 0);
        QTest::keyClick(&view("foldList"), Qt::Key_Space);
        QTRY_COMPARE(choice("heldOut").currentText(), "Folds east, west");
        QTest::keyClick(&view("foldList"), Qt::Key_Escape);
        QCOMPARE(child(*m_page, "splitBars").accessibleName(), "Train 4, Validation 8");

        pick(choice("labelColumn"), "Part 1");
        QTRY_COMPARE(view("classList").model()->rowCount(), 4);
        QCOMPARE(choice("foldColumn").currentText(), "None");
        pick(choice("heldOut"), "Nothing");
        QTRY_COMPARE(child(*m_page, "splitBars").accessibleName(), "Train 12");
    }

    void aBadPatternCanBeUndone()
    {
        open(m_tones.path());
        QVERIFY(click(*m_page, "switchNameForm"));
        QVERIFY(test::enter(*m_page, "namePattern", "^(?<label>east|west)"));
        QTRY_COMPARE(text("layoutStatus"), "8 of 12 match");

        QVERIFY(test::enter(*m_page, "namePattern", "^(?<label>east"));
        QTRY_COMPARE(m_draft->dataState(), Draft::DataState::Failed); // a slow reading has a banner too
        QTRY_VERIFY(isUsable(*m_page, "bannerAction"));
        QVERIFY(!isUsable(*m_page, "configureRun"));
        QCOMPARE(m_page->size(), SmallestPage);
        test::saveScreenshot(*m_page, "data-bad-pattern");
        QVERIFY(click(*m_page, "bannerAction"));
        QCOMPARE(child<QLineEdit>(*m_page, "namePattern").text(), "^(?<label>east|west)");
        QVERIFY(isReady());
    }

    void spacePlaysWhereThereIsADevice()
    {
        open(m_tones.path());
        auto owned = std::make_unique<test::FakeOutput>();
        test::FakeOutput& output = *owned;
        ClipCard card(*m_draft, std::move(owned));
        card.show();
        QVERIFY(QTest::qWaitForWindowActive(&card));
        card.showEntry(m_draft->dataset(), 0);
        QTRY_VERIFY(isUsable(card, "play"));

        child(card, "clipPlot").setFocus();
        QTest::keyClick(&child(card, "clipPlot"), Qt::Key_Space);
        QCOMPARE(output.playing.value_or(Waveform{}).seconds(), 1.0);
        output.played = 0.4;
        QTRY_COMPARE(child<QLabel>(card, "playPosition").text(), "0.40");
        QTest::keyClick(&child(card, "volume"), Qt::Key_Home);
        QCOMPARE(output.volume, 0.0);
        QVERIFY(click(card, "play"));
        QVERIFY(!output.playing);

        output.available = false;
        Q_EMIT output.availabilityChanged();
        QVERIFY(!isUsable(card, "play") && isUsable(card, "noAudioDevice"));
    }

    void tabVisitsNamedControlsInReadingOrder()
    {
        open(m_tones.path());
        const QStringList landmarks{"configureRun", "classList",     "clipSearch", "clipGrid",    "excludeClips",
                                    "clipPlot",     "nextClip",      "zoomIn",     "labelColumn", "heldOut",
                                    "namePart1",    "severalLabels", "openData"};
        QCOMPARE(tabOrder(landmarks), landmarks);
    }

    void esc10IsReadWithItsFolds()
    {
        REQUIRE_REAL_DATA(esc10, "esc10")
        open(esc10);
        QCOMPARE(child(*m_page, "splitBars").accessibleName(), "Train 320, Validation 80");
        QCOMPARE(choice("heldOut").currentText(), "Fold 5");
        QCOMPARE(view("classList").model()->rowCount(), 11);
    }
};

HEADROOM_TEST(DataPageTest)

} // namespace headroom

#include "DataPageTest.moc"
