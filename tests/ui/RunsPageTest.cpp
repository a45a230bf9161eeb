#include "runs/RunNotes.h"
#include "tests/support/FileContent.h"
#include "tests/support/Suite.h"
#include "tests/ui/Driving.h"
#include "tests/ui/RunsDesk.h"
#include "tests/ui/ScriptedRun.h"
#include "ui/itemmodels/RunTableModel.h"
#include "ui/plots/RunPlot.h"
#include "ui/state/EditStore.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/KeyFigure.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QProcess>
#include <QTableView>

namespace fs = std::filesystem;

namespace headroom::test {
namespace {

using enum RunTableModel::Column;

void sortBy(const RunsDesk& desk, int column)
{
    QHeaderView* header = child<QTableView>(desk.window(), "runList").horizontalHeader();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {}, {header->sectionViewportPosition(column) + 20, 8});
}

/// Whether the text is on show, and nowhere as markup.
bool isShownAsItIs(const QWidget& root, const QString& text)
{
    QList<QLabel*> labels = root.findChildren<QLabel*>();
    labels.removeIf([&](const QLabel* label) { return !label->isVisible() || !label->text().contains(text); });
    return !labels.isEmpty() && std::ranges::count(labels, Qt::PlainText, &QLabel::textFormat) == labels.size();
}

} // namespace

/// Listing, comparing and following runs, in the real window.
class RunsPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void runsAreListedSortedSearchedAndOpened()
    {
        RunsDesk desk;
        QVERIFY(desk.openRuns(0));
        QVERIFY(waitFor([&] { return isUsable(desk.window(), "configureFirstRun"); }));
        saveScreenshot(desk.window(), "runs-empty");
        desk.train({{"learning_rate", 9e-3}});
        desk.train({{"seed", 13}, {"learning_rate", 1e-3}});
        ScriptedRun(desk.home / "elsewhere").trainTo(100).end(RunStatus::Finished);
        desk.home.write(desk.train() / "summary.json", "{");

        sortBy(desk, Name);
        QVERIFY(desk.shows("runList", Name, "elsewhere|quick-1|quick-2|quick-3"));
        QVERIFY(desk.shows("runList", State, "Finished|Finished|Failed|Unreadable"));
        sortBy(desk, Best);
        QVERIFY(desk.shows("runList", Best, "|76.0% accuracy|84.0% accuracy|93.8% accuracy"));
        saveScreenshot(desk.window(), "runs-list");

        QVERIFY(enter(desk.window(), "searchRuns", "FAILED"));
        QVERIFY(desk.shows("runList", Name, "quick-2"));
        QCOMPARE(desk.text("chosenNote"), "Training diverged.");
        QVERIFY(enter(desk.window(), "searchRuns", "nothing"));
        QVERIFY(!isUsable(desk.window(), "deleteRun"));
        QVERIFY(enter(desk.window(), "searchRuns", "elsew"));
        QVERIFY(click(desk.window(), "showInResults"));
        QVERIFY(waitFor([&] { return isShownAsItIs(desk.window(), "elsewhere"); }));
        QVERIFY(!isUsable(desk.window(), "runList"));
    }

    void tickedRunsAreOverlaidBesideTheOptionsThatDiffer()
    {
        RunsDesk desk;
        desk.train({{"learning_rate", 1e-3}});
        desk.train({{"learning_rate", 9e-3}, {"batch_size", 64}});
        desk.train({{"seed", 7}});
        QVERIFY(desk.openRuns(3));
        sortBy(desk, Name);
        desk.clickCell("runList", 0, true);
        desk.clickCell("runList", 1, true);
        QVERIFY(desk.shows("differences", 0, "quick-1|quick-2"));
        QCOMPARE(desk.model("differences").columnCount(), 3);
        const int rate = desk.model("differences").headerData(1, Qt::Horizontal) == "learning_rate" ? 1 : 2;
        QVERIFY(desk.shows("differences", rate, "0.001|0.009"));
        QVERIFY(waitFor([&] {
            return peakOf(desk.graph("comparePlot", "raw0")) > 0 && peakOf(desk.graph("comparePlot", "raw1")) > 0;
        }));
        saveScreenshot(desk.window(), "runs-compare");

        auto& choice = child<QComboBox>(desk.window(), "overlayChoice");
        QCOMPARE(choice.findText("VRAM"), -1);
        choice.setCurrentText("Learning rate");
        QCOMPARE(peakOf(desk.graph("comparePlot", "run1")), 9e-3);
        choice.setCurrentText("RAM");
        QCOMPARE(peakOf(desk.graph("comparePlot", "run0")), 500.0 * (1 << 20));
        choice.setCurrentText("Validation accuracy");
        QCOMPARE(peakOf(desk.graph("comparePlot", "run1")), 0.79 * (1 - std::exp(-4)));
        saveScreenshot(desk.window(), "runs-compare-accuracy");

        auto& list = child<QTableView>(desk.window(), "runList");
        list.setCurrentIndex(list.model()->index(0, Disk));
        QVERIFY(waitFor([&] { return list.currentIndex().column() == Name; }));
        QTest::keyClick(&list, Qt::Key_Space);
        QVERIFY(desk.shows("differences", 0, "quick-2"));
        QCOMPARE(choice.currentText(), "Validation accuracy");
    }

    void aSpikeOfOneStepStaysInViewWhilePanning()
    {
        RunsDesk desk;
        writeLongRun(20'000);
        QVERIFY(desk.openRuns(1));
        for (const char* name : {"comparePlot", "runPlot"}) {
            const char* curve = std::string_view(name) == "runPlot" ? "loss" : "raw0";
            QVERIFY(waitFor([&] { return peakOf(desk.graph(name, curve)) == 9; }));
            QVERIFY(desk.graph(name, curve)->dataCount() < 2000);
            auto& plot = child<RunPlot>(desk.window(), name);
            QTest::keyClick(&plot, Qt::Key_Plus);
            const double start = plot.visibleRange().lower;
            QTest::keyClick(&plot, Qt::Key_Left, Qt::ShiftModifier);
            QVERIFY(plot.visibleRange().lower < start);
            QCOMPARE(peakOf(desk.graph(name, curve)), 9.0);
            QVERIFY(!isUsable(desk.window(), "showInMonitor") || click(desk.window(), "showInMonitor"));
        }
    }

    void hostileNamesAndLabelsStayText()
    {
        const QString name = "=1+1 <b>x</b> a/b";
        const std::string label = "=1+1 <b>'$(exit 3)`x`</b>";
        RunsDesk desk;
        const fs::path run = desk.train({{"background_label", label}, {"learning_rate", 2e-3}});
        QVERIFY(desk.openRuns(1));
        MainWindow& window = desk.window();
        QVERIFY(click(window, "renameRun"));
        child<QPlainTextEdit>(window, "runNote").setPlainText("<img src=x> kept");
        saveScreenshot(child(window, "notesDialog"), "runs-notes");
        QVERIFY(enter(window, "runName", name));
        QVERIFY(desk.shows("runList", Name, name));
        QVERIFY(readRunNotes(run) == (RunNotes{.name = name.toStdString(), .note = "<img src=x> kept"}));
        QVERIFY(isShownAsItIs(window, "<img src=x> kept"));
        for (const char* view : {"runList", "differences"}) {
            QVERIFY(desk.column(view, 0, Qt::ToolTipRole).at(0).contains("&lt;b&gt;x"));
        }

        QVERIFY(click(window, "showInMonitor"));
        QVERIFY(waitFor([&] { return isShownAsItIs(window, name) && isUsable(window, "savePlots"); }));
        window.findChild<QAction*>("csv")->trigger();
        auto& dialog = child<QFileDialog>(window, "savePlotsDialog");
        QVERIFY(dialog.selectedFiles().at(0).endsWith("/quick-1.csv"));
        Q_EMIT dialog.fileSelected(QString::fromStdString(desk.home / "curves.csv"));
        dialog.close();
        QVERIFY(waitFor([&] { return fs::exists(desk.home / "curves.csv"); }));
        QCOMPARE(contentOf(desk.home / "curves.csv").find_first_of("=<"), std::string::npos);

        QVERIFY(click(window, "page-runs") && click(window, "cloneRun"));
        QVERIFY(clickWhenUsable(window, "copyCommand"));
        QProcess shell;
        shell.start("sh", {"-c", R"(headroom() { printf '%s\n' "$@"; }; )" + QApplication::clipboard()->text()});
        QVERIFY(shell.waitForFinished());
        const QByteArray words = shell.readAllStandardOutput();
        QVERIFY2(words.contains("--background_label\n" + label + "\n"), words.constData());
        QVERIFY(words.contains("--learning_rate\n0.002\n") && !words.contains("quick-1"));
    }

    void aCloneHasTheEditsThatWereMadeSince()
    {
        RunsDesk desk;
        const fs::path run = desk.train();
        EditStore().record(firstSourceOf(RunFolder(run).options()), {}, {.excluded = {"a.wav"}});
        QVERIFY(desk.openRuns(1) && click(desk.window(), "cloneRun"));
        QTRY_COMPARE(child<Banner>(desk.window(), "windowBanner").title(), "The data has been edited since that run");
    }

    void deletingAsksAndGoesToTheTrash()
    {
        RunsDesk desk;
        const fs::path run = desk.train();
        desk.home.write(run / "checkpoints/step-1/model.safetensors", std::string(3 << 20, 'x'));
        const fs::path foreign = desk.home.write(run / "mine.txt", "x");
        QVERIFY(desk.openRuns(1));
        MainWindow& window = desk.window();
        QVERIFY(click(window, "showInMonitor") && click(window, "page-runs"));
        QVERIFY(click(window, "deleteRun"));
        QVERIFY2(desk.text("explanation").contains(QRegularExpression("holds 3(\\.0)? MiB")),
                 qPrintable(desk.text("explanation")));
        saveScreenshot(child(window, "deleteDialog"), "runs-delete");
        QVERIFY(click(window, "confirm"));
        QVERIFY(waitFor([&] { return child<Banner>(window, "runsBanner").detail().contains("holds mine.txt"); }));

        fs::remove(foreign);
        QVERIFY(click(window, "deleteRun") && click(window, "cancel"));
        QVERIFY(click(window, "deleteRun") && click(window, "confirm"));
        QVERIFY(desk.shows("runList", Name, ""));
        QVERIFY(!fs::exists(run));
        QVERIFY(fs::exists(desk.home / "share/Trash/files/quick-1/run.json"));
        QVERIFY(waitFor([&] { return !isUsable(window, "runsBanner"); }));
        QVERIFY(click(window, "page-monitor"));
        QVERIFY(isShownAsItIs(window, "No run to follow yet"));
    }

    void aTerminalsRunIsFollowedAndResumedOnceItDies()
    {
        RunsDesk desk;
        QVERIFY(desk.openRuns(0));
        MainWindow& window = desk.window();
        auto run = std::make_unique<ScriptedRun>(desk.home / "<b>theirs");
        run->trainTo(3);
        QVERIFY(desk.shows("runList", State, "Running"));
        QVERIFY(!isUsable(window, "deleteRun") && !isUsable(window, "resumeRun"));
        run->trainTo(5);
        QVERIFY(waitFor([&] { return desk.text("runStatus").startsWith("<b>theirs · training, step 5 of 100"); }));
        QVERIFY(desk.text("runStatus").endsWith("in another program"));
        QVERIFY(click(window, "page-monitor"));
        QVERIFY(waitFor([&] { return child<KeyFigure>(window, "stepFigure").value() == "5"; }));
        QVERIFY(isShownAsItIs(window, "<b>theirs"));

        run.reset();
        QVERIFY(waitFor([&] { return desk.text("runStatus") == "No active run · <b>theirs interrupted"; }));
        QVERIFY(waitFor([&] { return isUsable(window, "resume"); }));
        QVERIFY(click(window, "page-runs"));
        QVERIFY(desk.shows("runList", State, "Interrupted"));
        QVERIFY(click(window, "resumeRun"));
        QVERIFY(waitFor([&] { return child<KeyFigure>(window, "stepFigure").value() == "100"; }));
        QVERIFY(click(window, "page-runs"));
        QVERIFY(desk.shows("runList", State, "Finished"));
    }
};

HEADROOM_TEST(RunsPageTest)

} // namespace headroom::test

#include "RunsPageTest.moc"
