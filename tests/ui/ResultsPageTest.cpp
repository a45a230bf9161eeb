#include "ui/pages/results/ResultsPage.h"

#include "tests/support/Paths.h"
#include "tests/support/Suite.h"
#include "tests/ui/Driving.h"
#include "tests/ui/ScriptedEngine.h"
#include "tests/ui/ScriptedRun.h"
#include "ui/itemmodels/ScoreRoles.h"
#include "ui/state/Draft.h"
#include "ui/state/RunFeed.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/KeyFigure.h"

#include <qcustomplot.h>

#include <QAbstractItemModelTester>
#include <QSignalSpy>
#include <QTableView>

#include <fstream>
#include <list>

namespace fs = std::filesystem;

namespace headroom {
namespace {

using test::child;
using test::click;
using test::isUsable;
using test::ScriptedRun;

/// A 1280x720 window, less the rail and the status bar.
constexpr QSize SmallestPage(1208, 692);

struct Desk {
    test::ScratchFolder scratch;
    fs::path run = scratch / "ast-esc10-fold5";
    RunFeed feed;
    test::ScriptedEngine engine;
    Draft draft{engine};
    ResultsPage page{feed, draft, engine};
    std::list<QAbstractItemModelTester> testers;

    Desk()
    {
        for (const char* name : {"checkpoints", "mistakes", "classScores", "confusionMatrix", "labelScores"}) {
            testers.emplace_back(table(name).model());
        }
        page.resize(SmallestPage);
        page.show();
    }

    [[nodiscard]] bool open(const QString& awaited = "confusionMatrix")
    {
        feed.open(run);
        return QTest::qWaitFor([&] { return isUsable(page, "export") && isUsable(page, awaited); });
    }

    [[nodiscard]] bool openFinished(const test::Script& script = {})
    {
        ScriptedRun(run, script).trainTo(ScriptedRun::TotalSteps).end(RunStatus::Finished);
        return open(script.evaluated ? "confusionMatrix" : "checkpoints");
    }

    QTableView& table(const QString& name) const { return child<QTableView>(page, name); }

    /// Its cells, and the first one's badge, between bars.
    QString row(const QString& name, int number) const
    {
        const QAbstractItemModel* model = table(name).model();
        QStringList cells;
        for (int column = 0; column < model->columnCount(); ++column) {
            const QModelIndex cell = model->index(number, column);
            cells.append((cell.data().toString() + ' ' + cell.data(BadgeRole).toString()).trimmed());
        }
        return cells.join('|');
    }

    void clickCell(const QString& name, int number, int column = 0) const
    {
        const QTableView& view = table(name);
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                          view.visualRect(view.model()->index(number, column)).center());
    }

    bool says(const QString& text) const
    {
        return std::ranges::any_of(page.findChildren<QLabel*>(),
                                   [&](const QLabel* label) { return label->isVisible() && label->text() == text; });
    }

    QString exportText() const { return child<QPushButton>(page, "export").text(); }
    const Banner& banner() const { return child<Banner>(page, "exportBanner"); }

    [[nodiscard]] bool exportTo(const fs::path& target) const
    {
        return click(page, "export") && test::enter(page, "exportFolder", QString::fromStdString(target));
    }

    void saveScreenshots(const QString& name)
    {
        test::saveScreenshot(page, name + "-small");
        page.resize(1368, 872);
        test::saveScreenshot(page, name);
    }
};

std::string weightsIn(const fs::path& folder)
{
    std::string text;
    std::ifstream(folder / "model.safetensors") >> text;
    return text;
}

} // namespace

class ResultsPageTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void offersToConfigureWithoutARun()
    {
        const Desk desk;
        const QSignalSpy configure(&desk.page, &ResultsPage::configureRequested);
        QVERIFY(!isUsable(desk.page, "export"));
        QVERIFY(click(desk.page, "configureRun"));
        QCOMPARE(configure.count(), 1);
    }

    void aTextClassifierHasTheSameReportInItsOwnWords()
    {
        Desk desk;
        QVERIFY(
            desk.openFinished({.classes = {"billing", "delivery", "refund"}, .task = TaskKind::TextClassification}));
        const QAbstractItemModel* mistakes = desk.table("mistakes").model();
        QCOMPARE(mistakes->headerData(1, Qt::Horizontal), "Read as");
        QCOMPARE(mistakes->headerData(2, Qt::Horizontal), "Texts");
        QVERIFY(isUsable(desk.page, "roc_auc") && !isUsable(desk.page, "bleu"));
        QVERIFY(std::ranges::none_of(desk.page.findChildren<QLabel*>(), [](const QLabel* label) {
            return label->isVisible() && label->text().contains("clip", Qt::CaseInsensitive);
        }));
        desk.saveScreenshots("results-text-classes");
    }

    void showsTheBestCheckpointFirst()
    {
        Desk desk;
        QVERIFY(desk.openFinished());
        QVERIFY(desk.row("checkpoints", 0).startsWith("step-80 best|93.8%|"));
        QVERIFY(desk.row("checkpoints", 1).startsWith("step-100 last|92.5%|"));
        QCOMPARE(desk.exportText(), "Export step-80…");
        QVERIFY(desk.says("75 of 80 right"));
        QCOMPARE(child<KeyFigure>(desk.page, "roc_auc").value(), "0.965");
        QCOMPARE(desk.row("confusionMatrix", 6), "||||||6|2||");
        QCOMPARE(desk.row("mistakes", 0), "Helicopter|Chainsaw|2");
        QCOMPARE(desk.row("classScores", 6), "Helicopter|8|100.0%|75.0%|85.7%");
        QVERIFY(desk.row("classScores", 10).startsWith("Macro average|80|"));

        auto& plot = child<QCustomPlot>(desk.page, "validationPlot");
        QCOMPARE(plot.findChild<QCPGraph*>("scores")->dataCount(), 11);
        QCOMPARE(plot.findChild<QCPGraph*>("kept")->dataCount(), 3);
        QCOMPARE(plot.findChild<QCPGraph*>("deleted")->dataCount(), 7);

        desk.clickCell("mistakes", 0);
        QCOMPARE(desk.page.size(), SmallestPage);
        desk.saveScreenshots("results");
        QVERIFY(click(desk.page, "inPercent"));
        QCOMPARE(desk.row("confusionMatrix", 6), "||||||75|25||");
    }

    void showsThresholdsInPlaceOfTheMatrixForSeveralLabels()
    {
        Desk desk;
        ScriptedRun(desk.run, {.multiLabel = true}).trainTo(ScriptedRun::TotalSteps).end(RunStatus::Finished);
        QVERIFY(desk.open("labelScores"));
        QVERIFY(!isUsable(desk.page, "confusionMatrix") && !isUsable(desk.page, "accuracy"));
        QVERIFY(isUsable(desk.page, "thresholdCaveat"));
        QVERIFY(desk.says("step-80 · every label right in 75 of 80 clips"));
        // Eight of its ten clips are found, and the other two tie with all the rest: 0.8 + 0.2 * 10 / 80.
        QCOMPARE(desk.row("labelScores", 6), "Helicopter|10|0.200|100.0%|80.0%|88.9%|0.825");
        const QString map = child<KeyFigure>(desk.page, "map").value();
        QVERIFY(desk.row("labelScores", 10).startsWith("Macro average|80||") &&
                desk.row("labelScores", 10).endsWith(map));
        QVERIFY(desk.row("checkpoints", 0).startsWith("step-80 best|" + map));
        QCOMPARE(desk.page.size(), SmallestPage);
        desk.saveScreenshots("results-labels");
    }

    void aChoiceInOneTableShowsInTheOthers()
    {
        Desk desk;
        QVERIFY(desk.openFinished());
        QTableView& matrix = desk.table("confusionMatrix");
        desk.clickCell("mistakes", 0);
        QCOMPARE(matrix.currentIndex(), matrix.model()->index(6, 7));
        QCOMPARE(desk.table("classScores").currentIndex().row(), 6);

        QTest::keyClick(&matrix, Qt::Key_Up);
        QVERIFY(!desk.table("mistakes").selectionModel()->hasSelection());
        QCOMPARE(desk.table("classScores").currentIndex().row(), 5);

        desk.clickCell("confusionMatrix", 1, 2);
        QCOMPARE(desk.row("mistakes", desk.table("mistakes").currentIndex().row()), "Rain|Sea waves|1");
    }

    void aLiveRunMovesTheChoiceUntilTheUserMakesOne()
    {
        Desk desk;
        ScriptedRun run(desk.run);
        desk.feed.open(run.path());
        QTRY_VERIFY(desk.says("No checkpoint yet"));
        run.trainTo(10);
        QTRY_COMPARE(desk.row("checkpoints", 0).section('|', 0, 0), "step-10 best, last");
        run.trainTo(70);
        QTRY_COMPARE(desk.exportText(), "Export step-60…");

        QTest::keyClick(&desk.table("checkpoints"), Qt::Key_Down);
        QCOMPARE(desk.exportText(), "Export step-70…");
        QTRY_VERIFY(desk.says("73 of 80 right"));
        run.trainTo(80);
        QTRY_VERIFY(desk.row("checkpoints", 0).startsWith("step-80"));
        QCOMPARE(desk.exportText(), "Export step-70…");

        run.trainTo(100);
        QTRY_COMPARE(desk.exportText(), "Export step-80…");
    }

    void tellsUndefinedFromUnscored()
    {
        Desk desk;
        ScriptedRun(desk.run).trainTo(11).save({{"accuracy", 1}, {"f1", {}}, {"loss", 0.5}}).trainTo(12).save();
        QVERIFY(desk.open("checkpoints"));
        QCOMPARE(desk.row("checkpoints", 0), "step-11 best|100.0%|undefined|0.500");
        QCOMPARE(desk.row("checkpoints", 1), "step-12 last|–|–|–");
        QTRY_VERIFY(desk.says("The predictions of step-11 cannot be read"));
        desk.clickCell("checkpoints", 1);
        QTRY_VERIFY(desk.says("step-12 was not evaluated"));
    }

    void aRunWithoutEvaluationCanStillBeExported()
    {
        Desk desk;
        QVERIFY(desk.openFinished({.evaluated = false}));
        QTRY_VERIFY(desk.says("This run had no evaluation"));
        QVERIFY(desk.row("checkpoints", 0).startsWith("step-100 last|"));
        QCOMPARE(desk.exportText(), "Export step-100…");
        QVERIFY(!isUsable(desk.page, "validationPlot"));
        test::saveScreenshot(desk.page, "results-unevaluated");
    }

    void everyCellCanBeReached_data()
    {
        QTest::addColumn<int>("classes");
        QTest::newRow("3") << 3;
        QTest::newRow("50") << 50;
        QTest::newRow("200") << 200;
    }

    void everyCellCanBeReached()
    {
        QFETCH(const int, classes);
        test::Script script{.classes = {"<b>x</b>", "A name that is much too long to fit beside the matrix"}};
        while (std::ssize(script.classes) < classes) {
            script.classes.push_back(fmt::format("Species {}", script.classes.size()));
        }
        Desk desk;
        QVERIFY(desk.openFinished(script));
        QTableView& matrix = desk.table("confusionMatrix");
        QVERIFY(matrix.model()->index(0, 0).data(Qt::ToolTipRole).toString().contains("&lt;b&gt;x"));
        QCOMPARE(desk.page.size(), SmallestPage);
        desk.saveScreenshots(QString("results-%1").arg(classes));

        desk.clickCell("confusionMatrix", 0);
        QTest::keyClick(&matrix, Qt::Key_End, Qt::ControlModifier);
        QCOMPARE(matrix.currentIndex(), matrix.model()->index(classes - 1, classes - 1));
        QVERIFY(matrix.viewport()->rect().contains(matrix.visualRect(matrix.currentIndex())));
    }

    void exportsAndAsksBeforeReplacing()
    {
        Desk desk;
        QVERIFY(desk.openFinished());
        const fs::path target = desk.scratch / "model";
        QVERIFY(desk.exportTo(target));
        QTRY_COMPARE(desk.banner().title(), "Exported step-80");
        QVERIFY(desk.banner().detail().endsWith("/model"));
        QCOMPARE(weightsIn(target), "weights-80");
        test::saveScreenshot(desk.page, "results-exported");

        desk.clickCell("checkpoints", 1);
        QVERIFY(desk.exportTo(target));
        QTRY_COMPARE(desk.banner().title(), "There is a model there already");
        QCOMPARE(weightsIn(target), "weights-80");
        QVERIFY(click(desk.page, "bannerAction"));
        QTRY_COMPARE(desk.banner().title(), "Exported step-100");
        QCOMPARE(weightsIn(target), "weights-100");
    }

    void neverOffersToReplaceOtherFiles()
    {
        Desk desk;
        QVERIFY(desk.openFinished());
        const fs::path notes = desk.scratch.write("thesis/notes.txt", "mine");
        QVERIFY(desk.exportTo(notes.parent_path()));
        QTRY_COMPARE(desk.banner().title(), "step-80 was not exported");
        QVERIFY(!isUsable(desk.page, "bannerAction"));
        QVERIFY(fs::exists(notes));
        QVERIFY(isUsable(desk.page, "export"));
    }

    void theDialogSuggestsAFolderAndCanBeCancelled()
    {
        Desk desk;
        QVERIFY(desk.openFinished());
        QVERIFY(click(desk.page, "export"));
        auto& folder = child<QLineEdit>(desk.page, "exportFolder");
        QCOMPARE(folder.text(), "~/ast-esc10-fold5-step-80");
        test::saveScreenshot(*folder.window(), "results-dialog");
        folder.clear();
        QVERIFY(!isUsable(desk.page, "confirmExport"));
        QVERIFY(click(desk.page, "cancelExport"));
        QVERIFY(!desk.banner().isVisible());
    }
};

HEADROOM_TEST(ResultsPageTest)

} // namespace headroom

#include "ResultsPageTest.moc"
