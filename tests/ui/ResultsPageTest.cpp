#include "tests/support/Suite.h"
#include "tests/support/TextWeights.h"
#include "tests/ui/ResultsDesk.h"
#include "tests/ui/ScriptedRun.h"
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
using test::SmallestPage;

struct Desk : test::ResultsDesk {
    std::list<QAbstractItemModelTester> testers;

    Desk()
    {
        for (const QTableView* view : page.findChildren<QTableView*>()) {
            testers.emplace_back(view->model());
        }
    }

    [[nodiscard]] bool openFinished(const test::Script& script = {})
    {
        ScriptedRun(run, script).trainTo(ScriptedRun::TotalSteps).end(RunStatus::Finished);
        return open(script.evaluated ? "confusionMatrix" : "checkpoints");
    }

    QString exportText() const { return child<QPushButton>(page, "export").text(); }
    const Banner& banner() const { return child<Banner>(page, "exportBanner"); }

    [[nodiscard]] bool exportTo(const fs::path& target) const
    {
        return click(page, "export") && test::enter(page, "exportFolder", QString::fromStdString(target));
    }
};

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
        QTRY_COMPARE(child<KeyFigure>(desk.page, "accuracy").note(), "86.2–97.3%");
        QVERIFY(child<KeyFigure>(desk.page, "roc_auc").note().startsWith("0.9"));
        QCOMPARE(child<KeyFigure>(desk.page, "loss").note().trimmed(), "");
        QCOMPARE(desk.row("confusionMatrix", 6), "||||||6|2||");
        QCOMPARE(desk.row("mistakes", 0), "Helicopter|Chainsaw|2");
        QCOMPARE(desk.row("classScores", 6), "Helicopter|8|100.0%|75.0%|85.7%|0.875|0.775");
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
        QVERIFY(desk.open("classScores"));
        QVERIFY(!isUsable(desk.page, "confusionMatrix") && !isUsable(desk.page, "accuracy"));
        QVERIFY(isUsable(desk.page, "thresholdCaveat"));
        QVERIFY(desk.says("step-80 · every label right in 75 of 80 clips"));
        // Eight of its ten clips are found, and the other two tie with all the rest: 0.8 + 0.2 * 10 / 80.
        QCOMPARE(desk.row("classScores", 6), "Helicopter|10|0.200|100.0%|80.0%|88.9%|0.900|0.825");
        const QString map = child<KeyFigure>(desk.page, "map").value();
        QVERIFY(desk.row("classScores", 10).startsWith("Macro average|80||") &&
                desk.row("classScores", 10).endsWith(map));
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

    void theClassesSortAndShowTheirCurves()
    {
        Desk desk;
        QVERIFY(desk.openFinished());
        QVERIFY(click(desk.page, "showClasses"));
        QTableView& classes = desk.table("classScores");
        desk.clickHeading("classScores", 3);
        QVERIFY(desk.row("classScores", 0).startsWith("Helicopter|8|100.0%|75.0%"));
        QCOMPARE(classes.model()->index(0, 3).data(Qt::ToolTipRole), "95% interval: 40.9–92.9%, from 8 clips");
        QVERIFY(desk.says("area 0.875 · Helicopter") && desk.says("area 0.775 · Helicopter"));
        const auto points = [&](const char* plot) {
            QList<QPointF> all;
            for (const QCPCurveData& point : *child(desk.page, plot).findChild<QCPCurve*>("chosen")->data()) {
                all.append({point.key, std::round(100 * point.value) / 100});
            }
            return all;
        };
        QCOMPARE(points("rocCurve"), (QList<QPointF>{{0, 0}, {0, 0.75}, {1, 1}}));
        QCOMPARE(points("precisionCurve"), (QList<QPointF>{{0, 1}, {0.75, 1}, {0.75, 0.1}, {1, 0.1}}));
        desk.saveScreenshots("results-classes");

        QTest::keyClick(&classes, Qt::Key_1, Qt::AltModifier);
        QTest::keyClick(&classes, Qt::Key_1, Qt::AltModifier);
        QVERIFY(desk.row("classScores", 0).startsWith("Sea waves|"));
        QVERIFY(desk.row("classScores", 10).startsWith("Macro average|"));
        desk.clickCell("classScores", 10);
        QVERIFY(desk.says("area 0.965 · Macro average"));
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
        // While a run goes on, the page may rest for longer than QTRY waits.
        QVERIFY(test::waitFor([&] { return desk.row("checkpoints", 0).startsWith("step-80"); }));
        QCOMPARE(desk.exportText(), "Export step-70…");

        run.trainTo(100);
        QVERIFY(test::waitFor([&] { return desk.exportText() == "Export step-80…"; }));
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
        QCOMPARE(test::textOfWeights(target), "weights-80");
        test::saveScreenshot(desk.page, "results-exported");

        desk.clickCell("checkpoints", 1);
        QVERIFY(desk.exportTo(target));
        QTRY_COMPARE(desk.banner().title(), "There is a model there already");
        QCOMPARE(test::textOfWeights(target), "weights-80");
        QVERIFY(click(desk.page, "bannerAction"));
        QTRY_COMPARE(desk.banner().title(), "Exported step-100");
        QCOMPARE(test::textOfWeights(target), "weights-100");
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
