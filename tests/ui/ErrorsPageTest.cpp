#include "data/OpenDataset.h"
#include "runs/Sweep.h"
#include "tests/support/Sounds.h"
#include "tests/support/Suite.h"
#include "tests/support/WrittenRun.h"
#include "tests/ui/ResultsDesk.h"
#include "ui/state/Player.h"

#include <QAbstractItemModelTester>
#include <QPushButton>
#include <QTextEdit>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

constexpr auto Classes = std::to_array<std::string_view>({"<b>x", "=1+1", "cat"});

/// Three classes in two folds of two clips. CLASS/FOLD-N.wav is a tone of 1 + N kHz.
struct Desk : ResultsDesk {
    fs::path data = scratch / "calls";
    Options options{{"data", data.string()}, {"name_pattern", "^(?<fold>\\d)-"}, {"eval_fold", "1"}};

    Desk()
    {
        for (int clip = 0; clip < 12; ++clip) {
            const int number = clip % 2;
            writeSound(data / fmt::format("{}/{}-{}.wav", Classes.at(clip / 4), 1 + (clip / 2 % 2), number),
                       {tone(1000 * (1 + number), 0.5 + (clip / 100.0))});
        }
    }

    /// It takes the last class's clips for the first class, at 70% and, in fold 1 most surely, the second clip at 90%.
    void write(const fs::path& folder) const
    {
        const Dataset dataset = openDataset(options, DataUse::Training, {});
        const auto classes = static_cast<int>(dataset.classes.size());
        WrittenRun(folder, dataset, options)
            .classify(10, 0.5,
                      [classes](const Entry& entry) {
                          const bool isSurest = entry.id.ends_with("1-1.wav") || entry.id.ends_with("#4.000-5.000");
                          return entry.label == classes - 1 ? favouring(0, isSurest ? 0.9F : 0.7F, classes)
                                                            : favouring(entry.label, 0.8F, classes);
                      })
            .end();
    }

    [[nodiscard]] bool openMistakes()
    {
        return open("showMistakes") && click(page, "showMistakes") &&
               waitFor([&] { return says("the most confident first") && isUsable(page, "relabelExample"); });
    }

    [[nodiscard]] bool openData(const fs::path& source)
    {
        draft.openData(QString::fromStdString(source));
        return waitFor(
            [&] { return draft.dataState() == Draft::DataState::Ready && isUsable(page, "relabelExample"); });
    }

    QString first() const { return row("examples", 0); }
    QString name(int number = 0) const { return row("examples", number).section('|', 0, 0); }
    DataEdits kept() const { return EditStore().recall(firstSourceOf(options)); }
    double loudestKilohertz() const { return std::round(strongestIn(child<ClipPlot>(page, "examplePlot"))); }
};

} // namespace

/// The Results page's lists of a classifier's examples, and the edits that are made there.
class ErrorsPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aCellListsItsClipsToSeeAndHear()
    {
        Desk desk;
        const QAbstractItemModelTester tester(desk.table("examples").model());
        desk.write(desk.run);
        QVERIFY(desk.open("examplePlot"));
        QVERIFY(desk.says("cat heard as <b>x") && desk.says("2 clips"));
        QTRY_COMPARE(desk.first(), "1-1.wav|cat|<b>x|90.0%");
        QCOMPARE(desk.text("exampleName"), "cat/1-1.wav");
        QCOMPARE(desk.text("exampleProbabilities"), "<b>x 90.0% · cat 5.0%");
        QCOMPARE(desk.loudestKilohertz(), 2);
        const Player& player = *child(desk.page, "examplePlot").parent()->parent()->findChild<Player*>();
        QCOMPARE(std::lround(100 * player.duration()), 59);
        QCOMPARE(desk.markup(), QStringList());
        QCOMPARE(desk.page.size(), SmallestPage);
        desk.saveScreenshots("results-cell");

        QVERIFY(click(desk.page, "nextClip"));
        QTRY_COMPARE(desk.loudestKilohertz(), 1);
        QVERIFY(!isUsable(desk.page, "nextClip"));
        desk.clickCell("confusionMatrix", 1, 1);
        QTRY_COMPARE(desk.first(), "1-0.wav|=1+1|=1+1|80.0%");
        desk.clickCell("confusionMatrix", 0, 1);
        QTRY_VERIFY(desk.says("Nothing in this cell"));
    }

    void clipsThatHaveMovedAreStillListed()
    {
        Desk desk;
        desk.write(desk.run);
        fs::rename(desk.data, desk.scratch / "elsewhere");
        QVERIFY(desk.openMistakes());
        QCOMPARE(desk.name(), "1-1.wav");
        QTRY_VERIFY(desk.says("The run's data has gone"));
        desk.saveScreenshots("results-moved");
    }

    void editsAreKeptForDataThatIsNotOpen()
    {
        Desk desk;
        desk.write(desk.run);
        QVERIFY(desk.openMistakes());
        QVERIFY(click(desk.page, "relabelExample"));
        clickRow(child<QAbstractItemView>(desk.page, "labelChoices"), 0);
        QCOMPARE(desk.first(), "1-1.wav → <b>x|cat|<b>x|90.0%");
        desk.clickCell("examples", 1);
        QVERIFY(click(desk.page, "excludeExample"));
        QCOMPARE(desk.name(1), "1-0.wav excluded");
        QCOMPARE(child<QPushButton>(desk.page, "draftNextRun").text(), "Set up a run with 2 new edits");
        const DataEdits both{.excluded = {"cat/1-0.wav"}, .relabelled = {{"cat/1-1.wav", "<b>x"}}};
        QTRY_VERIFY(desk.kept() == both);
        QCOMPARE(desk.markup(), QStringList());
        desk.saveScreenshots("results-mistakes");

        // The Data page recalls them, and an undo then reaches its draft.
        QVERIFY(desk.openData(desk.data));
        QVERIFY(*desk.draft.edits() == both);
        QVERIFY(click(desk.page, "undoExampleEdit"));
        QCOMPARE(desk.name(1), "1-0.wav");
        QVERIFY(desk.draft.edits()->excluded.empty());
        QVERIFY(click(desk.page, "undoExampleEdit"));
        QTRY_COMPARE(desk.kept().count(), 0);
        QVERIFY(!isUsable(desk.page, "undoExampleEdit"));
    }

    void aRunThatTakesADeletedOnesFolderHasNothingOfIt()
    {
        Desk desk;
        desk.write(desk.run);
        QVERIFY(desk.openMistakes());
        const Options first = desk.options;
        desk.feed.close();
        fs::remove_all(desk.run);
        fs::copy(desk.data, desk.scratch / "other", fs::copy_options::recursive);
        desk.options.set("data", (desk.scratch / "other").string());
        desk.write(desk.run);

        QVERIFY(desk.openMistakes());
        QVERIFY(waitFor([&] { return isUsable(desk.page, "excludeExample"); }) && click(desk.page, "excludeExample"));
        QTRY_COMPARE(desk.kept().count(), 1);
        QCOMPARE(EditStore().recall(firstSourceOf(first)).count(), 0);
    }

    void editsGoToTheDraftOnlyWhileItHasTheRunsData()
    {
        Desk desk;
        desk.write(desk.run);
        QVERIFY(desk.openMistakes());
        fs::create_directory_symlink(desk.data, desk.scratch / "link");
        QVERIFY(desk.openData(desk.scratch / "link"));
        desk.page.activateWindow();
        desk.table("examples").setFocus();
        QTRY_VERIFY(desk.table("examples").hasFocus());
        QTest::keyClick(&desk.table("examples"), Qt::Key_Delete);
        QCOMPARE(desk.draft.options().list("exclude"), std::vector<std::string>{"cat/1-1.wav"});
        QCOMPARE(child<QPushButton>(desk.page, "excludeExample").text(), "Include");
        QCOMPARE(desk.kept().count(), 1); // at once, though by another store
        desk.draft.undoEdit();
        QCOMPARE(desk.name(), "1-1.wav");
        QCOMPARE(desk.kept().count(), 0);

        fs::copy(desk.data, desk.scratch / "other", fs::copy_options::recursive);
        QVERIFY(desk.openData(desk.scratch / "other"));
        QVERIFY(click(desk.page, "excludeExample"));
        QTRY_COMPARE(desk.kept().count(), 1);
        QCOMPARE(desk.draft.edits()->count(), 0);
    }

    void labelsAreOfferedAsTheNextRunNamesThem()
    {
        Desk desk;
        // The run had a class renamed and a clip relabelled. Since then, the class was renamed again.
        DataEdits edits{.relabelled = {{"=1+1/1-1.wav", "kitten"}}, .renamed = {{"cat", "kitten"}}};
        desk.options = withEdits(desk.options, edits);
        desk.write(desk.run);
        edits.rename("kitten", "lion");
        EditStore().record(firstSourceOf(desk.options), {}, edits);
        QVERIFY(desk.openMistakes());
        QCOMPARE(desk.text("exampleName"), "=1+1/1-1.wav");
        QCOMPARE(desk.first(), "1-1.wav|kitten|<b>x|90.0%");
        QVERIFY(click(desk.page, "relabelExample"));
        QCOMPARE(titlesIn(child<QAbstractItemView>(desk.page, "labelChoices")), (QStringList{"<b>x", "=1+1", "lion"}));
        QVERIFY(enter(desk.page, "newLabel", "<b>y</b>"));
        QCOMPARE(desk.name(), "1-1.wav → <b>y</b>");
        QTRY_COMPARE(desk.kept().relabelled.at("=1+1/1-1.wav"), "<b>y</b>");
        QVERIFY(click(desk.page, "undoExampleEdit"));
        QTRY_VERIFY(desk.kept() == edits);
    }

    void theNextRunHasTheRunsOwnEditsAndTheNewOnes()
    {
        Desk desk;
        // As from a terminal: the store knows nothing of these.
        desk.options = withEdits(desk.options, {.excluded = {"cat/2-0.wav"}, .renamed = {{"=1+1", "bat"}}});
        desk.write(desk.run);
        QVERIFY(desk.openMistakes());
        QVERIFY(!isUsable(desk.page, "draftNextRun"));
        QVERIFY(click(desk.page, "relabelExample"));
        clickRow(child<QAbstractItemView>(desk.page, "labelChoices"), 1);
        QVERIFY(click(desk.page, "draftNextRun"));
        QTRY_VERIFY(desk.draft.dataset());
        const Dataset& next = *desk.draft.dataset();
        QCOMPARE(next.classes, (std::vector<std::string>{"<b>x", "bat", "cat"}));
        QCOMPARE(next.classCounts(Split::Validation), (std::vector<std::int64_t>{2, 3, 1}));
        QCOMPARE(next.entries.size(), 11U);
        QTRY_COMPARE(desk.name(), "1-1.wav → bat");
    }

    void aWindowIsHeardAndEditedAlone()
    {
        Desk desk;
        Waveform night = tone(1000, 6);
        std::ranges::copy(tone(3000, 1).samples, night.samples.begin() + (4 * 16'000L));
        for (const std::string name : {"1-night", "2-night"}) {
            writeSound(desk.scratch / "nights" / (name + ".wav"), {night});
            desk.scratch.write("nights/" + name + ".txt", "1\t2\towl\n4\t5\twren\n");
            night.samples.front() = 0.25F; // or the two would be taken for copies
        }
        desk.options = desk.options.overriddenBy(
            {{"data", (desk.scratch / "nights").string()}, {"max_seconds", 1}, {"hop_seconds", 1}});
        desk.write(desk.run);
        QVERIFY(desk.openMistakes());
        QCOMPARE(desk.name(), "1-night.wav at 4 s");
        QTRY_COMPARE(desk.loudestKilohertz(), 3);
        QVERIFY(click(desk.page, "excludeExample"));
        QTRY_COMPARE(desk.kept().count(), 1);
        QCOMPARE(openDataset(withEdits(desk.options, desk.kept()), DataUse::Training, {}).excluded,
                 std::vector<std::string>{"1-night.wav#4.000-5.000"});
    }

    void aTextWithSeveralLabelsIsReadAndRelabelled()
    {
        Desk desk;
        const fs::path table = desk.scratch.write("tickets.csv", "text,label,fold\n"
                                                                 "<b>Late</b> again and no word of it,delivery,1\n"
                                                                 "Charged twice for one order,billing;refund,1\n"
                                                                 "Where is my parcel today,delivery,2\n"
                                                                 "Please pay me back at once,billing;refund,2\n");
        desk.options = {{"data", table.string()}, {"multi_label", true}, {"eval_fold", "1"}};
        const Dataset dataset = openDataset(desk.options, DataUse::Training, {});
        WrittenRun(desk.run, dataset, desk.options)
            .classify(10, 0.5,
                      [](const Entry& entry) { return std::vector{entry.label == 0 ? 0.9F : 0.1F, 0.6F, 0.95F}; })
            .end();
        QVERIFY(desk.openMistakes());
        QVERIFY(!isUsable(desk.page, "showConfusion"));
        QCOMPARE(desk.first(), "<b>Late</b> again and no word of it|delivery|also refund|95.0%");
        QCOMPARE(desk.row("examples", 1), "Charged twice for one order|billing + refund|also delivery|60.0%");
        QTRY_COMPARE(child<QTextEdit>(desk.page, "exampleText").toPlainText(), "<b>Late</b> again and no word of it");

        QVERIFY(click(desk.page, "relabelExample"));
        QVERIFY(enter(desk.page, "newLabel", "refund"));
        QVERIFY(desk.name().endsWith("→ delivery + refund"));
        QTRY_COMPARE(desk.kept().count(), 1);
        const Dataset next = openDataset(withEdits(desk.options, desk.kept()), DataUse::Training, {});
        QCOMPARE(next.entries.front().labels(), (std::vector{1, 2}));
        QCOMPARE(desk.markup(), QStringList());
        desk.saveScreenshots("results-text-mistakes");
    }

    void suspectsComeFromEveryFold()
    {
        Desk desk;
        for (const int fold : {1, 2}) {
            desk.run = desk.scratch / fmt::format("fold-{}", fold);
            desk.options.set("eval_fold", std::to_string(fold));
            desk.write(desk.run);
            writeSweepPlace(desk.run, {.id = desk.data.string(), .index = fold, .runs = 3, .folds = 3});
        }
        QVERIFY(desk.open());
        QVERIFY(click(desk.page, "showSuspects"));
        QTRY_VERIFY(desk.says("12 held-out clips, from 2 of 3 folds"));
        QTRY_COMPARE(desk.first(), "1-1.wav|cat|<b>x|5.0%");
        QCOMPARE(desk.row("examples", 2), "2-0.wav|cat|<b>x|15.0%");
        QTRY_COMPARE(desk.loudestKilohertz(), 2);
        QVERIFY(clickWhenUsable(desk.page, "excludeExample"));
        QTRY_VERIFY(desk.kept().excluded.contains("cat/1-1.wav"));
        desk.saveScreenshots("results-suspects");
    }
};

HEADROOM_TEST(ErrorsPageTest)

} // namespace headroom::test

#include "ErrorsPageTest.moc"
